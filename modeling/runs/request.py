"""What to train, and about how long it will take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import Any

from modeling.models.specs import PRESETS
from modeling.runs.registry import MODELS, get_model
from modeling.schema.seasons import check_season
from modeling.schema.settings import Settings
from modeling.store.runs import Run

NBA_GAMES = 1310  # in the season that the registry's times are for, with its playoffs
START_SECONDS = 2  # of a worker process


@dataclass(frozen=True)
class Request:
    model: str
    season: str
    preset: str = "quick"
    changes: dict[str, Any] = field(default_factory=dict)  # to the preset's settings

    def __post_init__(self) -> None:
        check_season(self.season)
        object.__setattr__(self, "changes", changed_settings(self.model, self.preset, self.values))

    @cached_property
    def settings(self) -> Settings:
        return get_model(self.model).settings(self.preset, self.changes)

    @property
    def values(self) -> dict[str, Any]:
        return self.settings.model_dump(mode="json")

    @property
    def bases(self) -> list["Request"]:
        """The runs that this one builds on. Settings that it inherits from a base's are handed down to it."""
        requests = []
        for base in get_model(self.model).builds_on:
            inherited = isinstance(self.settings, type(base.quick))
            wanted = {name: self.values[name] for name in base.preset_values["quick"]} if inherited else {}
            preset = next((preset for preset in PRESETS if base.preset_values[preset] == wanted), "quick")
            requests.append(Request(base.name, self.season, preset, wanted))
        return requests

    @classmethod
    def repeating(cls, run: Run) -> "Request":
        known = get_model(run.model).preset_values[run.preset]
        return cls(run.model, run.season, run.preset, {k: v for k, v in run.settings.items() if k in known})


def changed_settings(model: str, preset: str, values: Mapping[str, Any]) -> dict[str, Any]:
    usual = get_model(model).preset_values[preset]
    return {name: value for name, value in values.items() if value != usual.get(name)}


def plan(
    models: Sequence[str], seasons: str | Sequence[str], preset: str = "quick", changes: dict[str, Any] | None = None
) -> list[Request]:
    """Requests for each model with the changes that apply to it, then for the studies that fill its pages."""
    seasons, changes = [seasons] if isinstance(seasons, str) else sorted(set(seasons)), changes or {}
    own = {name: changes.keys() & type(get_model(name).quick).model_fields for name in models}
    for key in changes.keys() - set().union(*own.values()) - {"device"}:
        get_model(models[0]).settings(preset, {key: changes[key]})  # says which settings there are
    studies = [
        name
        for name, spec in MODELS.items()
        if name not in models and any(companion.name in models for companion in spec.comes_with)
    ]
    requests = [Request(name, s, preset, {key: changes[key] for key in own[name]}) for name in own for s in seasons]
    return requests + [Request(study, s) for study in studies for s in seasons if preset == "quick" and not changes]


def is_current(run: Run) -> bool:
    """False once its data or its model has changed."""
    return not run.stale and run.model in MODELS and MODELS[run.model].run_version == run.model_version


def stale_requests(stored: Sequence[Run]) -> list[Request]:
    """What would bring every stale run up to date."""
    known = [run for run in stored if run.model in MODELS]
    requests = {repr(request): request for run in known if not is_current(run) if (request := Request.repeating(run))}
    for run in filter(is_current, known) if requests else ():
        requests.pop(repr(Request.repeating(run)), None)
    return sorted(requests.values(), key=lambda request: (list(MODELS).index(request.model), request.season))


def reference_seconds(request: Request, games: int = NBA_GAMES) -> float:
    """On two cores, going by the two presets' times."""
    model, effort = get_model(request.model), request.settings.effort
    (quick, full), (least, most) = model.seconds, (model.settings(preset).effort for preset in PRESETS)
    slope = (full - quick) / (most - least) if most > least else quick / least
    size = games / NBA_GAMES if model.reads else 1
    return max(quick + slope * (effort - least), quick / 2) * (0.3 + 0.7 * size)


def estimate_seconds(requests: Sequence[Request], stored: Sequence[Run], games: Mapping[str, int]) -> float:
    """Scaled by how this workspace's latest runs compared with the reference. What is stored costs nothing."""
    fresh = [run for run in stored if is_current(run) and run.season in games]
    done = {(run.model, run.season, run.preset, repr(run.settings)) for run in fresh}
    total = 0.0
    for request in requests:
        if (request.model, request.season, request.preset, repr(request.values)) not in done:
            like = [run for run in fresh if run.model == request.model][:5] or fresh[:10]
            paces = [run.seconds / reference_seconds(Request.repeating(run), games[run.season]) for run in like]
            total += reference_seconds(request, games[request.season]) * median([1, *paces])
    return total + START_SECONDS * bool(total)
