"""Move one setting or constant at a time away from its settled value, and measure what that gains."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from unittest.mock import patch

import pandas as pd

from modeling.evaluation.leaderboard import gain, ranking_metric
from modeling.runs.registry import MODELS
from modeling.schema.seasons import shift_season
from modeling.schema.settings import Settings
from modeling.schema.tables import Tables
from modeling.store import inputs
from modeling.store.workspace import Workspace


@dataclass(frozen=True)
class Finding:
    """One line of the table. A gain is over the settled value, so a positive one is an improvement."""

    setting: str
    settled: str
    best: str
    gain: str
    tried: str


@dataclass(frozen=True)
class Named:
    """A value that is too long to print, such as a table of priors."""

    name: str
    value: object


@dataclass(frozen=True)
class Sweep:
    model: str
    score: Callable[[Settings], pd.DataFrame]  # a row for each validation game, with what the family's metric reads
    settings: dict[str, Sequence[float]] = field(default_factory=dict)  # the other values to try
    constants: dict[str, Sequence[float | Named]] = field(default_factory=dict)  # the same, by dotted name

    def run(self) -> Iterator[Finding]:
        model = MODELS[self.model]
        settled = self.score(model.quick)
        for name, values in self.settings.items():
            scores = {_text(value): self.score(model.settings("quick", {name: value})) for value in values}
            yield self._finding(name, getattr(model.quick, name), settled, scores)
        for name, values in self.constants.items():
            scores = {}
            for value in values:
                with patch(name, value.value if isinstance(value, Named) else value):
                    scores[_text(value)] = self.score(model.quick)
            yield self._finding(name.rpartition(".")[2], resolve_name(name), settled, scores)

    def _finding(self, name: str, value: object, settled: pd.DataFrame, scores: dict[str, pd.DataFrame]) -> Finding:
        family = MODELS[self.model].family
        spec = "+.4f" if family == "lineup" else "+.5f"
        gains = {label: gain(table, settled, ranking_metric(family)) for label, table in scores.items()}
        tried = ", ".join(f"{label}: {found.value:{spec}}" for label, found in gains.items())
        best = max(gains, key=lambda label: gains[label].value)
        found = gains[best]
        if found.value <= 0:
            return Finding(name, _text(value), "settled", "", tried)
        return Finding(
            name, _text(value), best, f"{found.value:{spec}} ({found.low:{spec}} to {found.high:{spec}})", tried
        )


def _text(value: object) -> str:
    match value:
        case Named():
            return value.name
        case int() | float():
            return f"{value:g}"
        case (only,):
            return _text(only)
    return "as written"


def load(workspace: Workspace, model: str, first: str, last: str) -> Tables:
    """What a model reads for the seasons from `first` to `last`."""
    entry = MODELS[model]
    with workspace.read() as db:
        return inputs.load(db, inputs.Inputs(entry.reads, shift_season(first, -entry.history), last))


def vague(priors: dict[str, tuple[float, float]]) -> Named:
    """Priors with ten times their spread, under which their means hardly matter."""
    return Named("vague", {name: (mean, 10 * spread) for name, (mean, spread) in priors.items()})
