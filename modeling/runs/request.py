"""What to train."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from modeling.models.specs import PRESETS
from modeling.runs.registry import MODELS, get_model, trainable_models
from modeling.schema.seasons import check_season
from modeling.schema.settings import Settings
from modeling.store.runs import Run


@dataclass(frozen=True)
class Request:
    """One run that is wanted. Two requests are equal if they ask for the same settings, however they were written."""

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
        """The settings as they are stored."""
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

    def has_recipe_of(self, other: "Request") -> bool:
        """Whether the two differ in their season at most."""
        return (self.model, self.preset, self.changes) == (other.model, other.preset, other.changes)

    @classmethod
    def repeating(cls, run: Run) -> "Request":
        """The request that a stored run answered."""
        return cls(run.model, run.season, run.preset, own_settings(run))


def changed_settings(model: str, preset: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values` that differ from the preset's."""
    usual = get_model(model).preset_values[preset]
    return {name: value for name, value in values.items() if value != usual.get(name)}


def own_settings(run: Run) -> dict[str, Any]:
    """The settings that the analyst changed for a run, and that its model still has."""
    former = get_model(run.model).former_presets.get(run.model_version, {}).get(run.preset, {})
    kept = {name: value for name, value in run.settings.items() if name not in former or value != former[name]}
    return changed_settings(run.model, run.preset, _changes_for(run.model, kept))


def plan(
    models: Sequence[str], seasons: str | Sequence[str], preset: str = "quick", changes: dict[str, Any] | None = None
) -> list[Request]:
    """Requests for each model with the changes that apply to it, then for the studies that fill its pages."""
    seasons = [seasons] if isinstance(seasons, str) else sorted(set(seasons))
    changes = changes or {}
    by_model = {name: _changes_for(name, changes) for name in models}
    unused = changes.keys() - {key for own in by_model.values() for key in own} - {"device"}
    for key in unused:
        get_model(models[0]).settings(preset, {key: changes[key]})  # it raises, and says which settings there are
    requests = [Request(name, season, preset, own) for name, own in by_model.items() for season in seasons]
    if preset == "quick" and not changes:
        requests += [Request(study, season) for study in _companion_studies(models) for season in seasons]
    return requests


def _changes_for(model: str, changes: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in changes.items() if name in get_model(model).preset_values["quick"]}


def _companion_studies(models: Sequence[str]) -> list[str]:
    return [
        name
        for name, spec in MODELS.items()
        if name not in models and any(companion.name in models for companion in spec.comes_with)
    ]


def is_current(run: Run) -> bool:
    """False once its data or its model has changed, or its model is no longer installed."""
    return not run.stale and run.model in MODELS and MODELS[run.model].run_version == run.model_version


def stale_requests(stored: Sequence[Run]) -> list[Request]:
    """What would bring every stale run up to date, in the registry's order."""
    trainable = [run for run in stored if run.model in trainable_models()]
    stale = [Request.repeating(run) for run in trainable if not is_current(run)]
    if not stale:
        return []
    done = [Request.repeating(run) for run in trainable if is_current(run)]
    requests: list[Request] = []
    for request in stale:
        if request not in done and request not in requests:
            requests.append(request)
    return sorted(requests, key=lambda request: (list(MODELS).index(request.model), request.season))
