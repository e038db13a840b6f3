"""From a stored run back to its fitted model."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from modeling.errors import CourtspaceError
from modeling.models.base import Model, Study
from modeling.runs.registry import get_model
from modeling.runs.request import Request
from modeling.schema.tables import Arrays
from modeling.store import runs
from modeling.store.runs import Run
from modeling.store.workspace import Workspace
from modeling.training.imports import resolve

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


def model_class(name: str) -> type[Model[Any]] | type[Study[Any]]:
    """The class that a spec names. Ask it what the model can answer: ``issubclass(model_class(name), PlayerRater)``."""
    try:
        return resolve(get_model(name).model)
    except (ImportError, AttributeError) as error:
        raise CourtspaceError(f"The model {name} cannot be loaded from {get_model(name).model}: {error}.") from error


def load_model(workspace: Workspace, run: Run) -> Model[Any]:
    """The model as its run left it. It stands alone, since a model saves whatever it needs of those it builds on."""
    kind = model_class(run.model)
    if not issubclass(kind, Model):
        raise CourtspaceError(f"{run.model} is a study, so it has tables and no fitted model.")
    return kind(Request.repeating(run).settings).load(StoredArtifacts(workspace, run))


class StoredArtifacts:
    """A run's artifacts, each read from the workspace when it is asked for."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        self.workspace, self.run_id, self.summary = workspace, run.run_id, run.summary

    @cached_property
    def tables(self) -> Mapping[str, "pd.DataFrame"]:
        names = runs.table_names(self.workspace, self.run_id)
        return _ReadOnDemand(names, partial(runs.load_table, self.workspace, self.run_id))

    @cached_property
    def weights(self) -> Mapping[str, Arrays]:
        names = runs.weight_names(self.workspace, self.run_id)
        return _ReadOnDemand(names, lambda name: runs.load_weights(self.workspace, self.run_id, name)[name])


class _ReadOnDemand(Mapping[str, T], Generic[T]):
    def __init__(self, names: Sequence[str], read: Callable[[str], T]) -> None:
        self._names, self._read = names, read

    def __getitem__(self, name: str) -> T:
        if name not in self._names:
            raise KeyError(name)
        return self._read(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
