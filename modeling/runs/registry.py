"""Which models there are: Courtspace's own, and those that other installed packages offer.

No file lists them. A `spec.py` under `modeling/models` or `modeling/analysis` is found by its name, and another
package names its spec in an entry point of the group ``courtspace.models``.
"""

import warnings
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from modeling.errors import CourtspaceError
from modeling.models.specs import Spec

ENTRY_POINT_GROUP = "courtspace.models"
PACKAGE = Path(__file__).parents[1]


def _own_specs() -> Iterator[Spec]:
    for folder in ("models", "analysis"):
        for file in sorted((PACKAGE / folder).rglob("spec.py")):
            module = import_module(".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts))
            yield from (value for value in vars(module).values() if isinstance(value, Spec))


def _find_models() -> dict[str, Spec]:
    """By name, in order of position. Another package's broken model is left out with a warning, and stops nothing."""
    specs = {spec.name: spec for spec in _own_specs()}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            spec = entry.load()
            if not isinstance(spec, Spec):
                raise TypeError("it is not a Spec")
            if spec.name in specs:
                raise ValueError(f"another model is already called '{spec.name}'")
        except Exception as error:
            warnings.warn(f"Courtspace left out the model at {entry.value}: {error}", stacklevel=1)
        else:
            specs[spec.name] = spec
    return {spec.name: spec for spec in sorted(specs.values(), key=lambda spec: (spec.position, spec.name))}


MODELS = _find_models()


def trainable_models(family: str | None = None) -> list[str]:
    """The names of the models that an analyst can ask to have trained, in the order of menus."""
    return [name for name, spec in MODELS.items() if spec.trainable and family in (None, spec.family)]


def get_model(name: str) -> Spec:
    if name not in MODELS:
        raise CourtspaceError(f"There is no model '{name}'. Choose from: {', '.join(trainable_models())}.")
    return MODELS[name]


def in_order_of(rank: Callable[[Spec], int | None], family: str | None = None) -> list[str]:
    """The names of the models that have some rank, such as ``lambda spec: spec.default_rank``, lowest first."""
    ranks = {name: rank(spec) for name, spec in MODELS.items() if family in (None, spec.family)}
    ranked = {name: number for name, number in ranks.items() if number is not None}
    return sorted(ranked, key=ranked.__getitem__)


def versions() -> dict[str, int]:
    """Two installations give the same results if these agree."""
    return {name: spec.run_version for name, spec in MODELS.items()}
