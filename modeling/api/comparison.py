"""Did the complex model beat the simple one? Runs are held against each other on the same unseen games."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from modeling.analysis.claims import Claim, embedding_claims
from modeling.analysis.markets import OUTSIDE_LABELS, implied_probability
from modeling.api import abilities
from modeling.api.workspaces import season_span
from modeling.errors import CourtspaceError
from modeling.evaluation import diagnostics
from modeling.evaluation.calibration import calibration_slope, reliability
from modeling.evaluation.interactions import detectable_sizes, gains, power_curves
from modeling.evaluation.leaderboard import (
    FEWEST_GAMES,
    RANKED_BY,
    first_seed_scores,
    in_common,
    leaderboard,
    ranking_metric,
)
from modeling.models.games.networks.spec import EMBEDDING, ONE_HOT
from modeling.runs.catalogue import by_season, current_runs, label, pooled, recipe
from modeling.runs.registry import MODELS, in_order_of
from modeling.store import league
from modeling.store.runs import Run, list_runs, load_table
from modeling.store.workspace import Workspace

__all__ = [
    "COHORTS",
    "FEWEST_GAMES",
    "GROUPINGS",
    "RANKED_BY",
    "Claim",
    "HeadToHead",
    "common_scores",
    "compare",
    "differing_settings",
    "embedding_verdicts",
    "game_groups",
    "game_order",
    "interaction_gains",
    "leaderboards",
    "network_pairs",
    "outside_scores",
    "power_study",
]

COHORTS = {"lineup": ("holdout", "playoffs", "preseason"), "game": ("regular", "playoffs")}  # the usual one first
GROUPINGS = ("month", "team", "matchup")
WIDE_COVERAGE = 0.9  # an outside source that covers this share of the games joins the leaderboard unasked
Scores = dict[str, pd.DataFrame]  # by label: a row for each game


def outside_scores(workspace: Workspace, seasons: Sequence[str], cohort: str) -> Scores:
    """Betting lines and imported forecasts, scored as if they were game models."""
    numbers = league.outside_forecasts(workspace, seasons)
    return {
        OUTSIDE_LABELS.get(kind, kind): first_seed_scores(
            rows.assign(seed=0, probability=implied_probability(rows)), cohort
        )
        for kind, rows in numbers[numbers.game_type == cohort].groupby("kind")
    }


def _poolable(chosen: Sequence[Run]) -> list[Run]:
    """A name belongs to one season's run, so over several seasons runs go by their recipes."""
    if len({run.season for run in chosen}) == 1:
        return list(chosen)
    return [replace(run, name="") for run in chosen]


@dataclass(frozen=True)
class _Entrants:
    """All that could be on one leaderboard, read from the workspace once."""

    runs: list[Run]
    cohort: str
    own: Scores  # of the labels that are trained in every season, on the games that all of them predict
    outside: Scores

    @classmethod
    def load(cls, workspace: Workspace, chosen: Sequence[Run], cohort: str) -> "_Entrants":
        runs, seasons = _poolable(chosen), sorted({run.season for run in chosen})
        tables = defaultdict(list)
        for run in runs:
            tables[label(run)].append(first_seed_scores(load_table(workspace, run.run_id, "game_scores"), cohort))
        own = in_common({name: pd.concat(some) for name, some in tables.items() if len(some) == len(seasons)})
        if own and MODELS[runs[0].model].family == "game":
            return cls(runs, cohort, own, outside_scores(workspace, seasons, cohort))
        return cls(runs, cohort, own, outside={})

    def scores(self, also: Sequence[str] = ()) -> Scores:
        if not self.own:
            return {}
        games = next(iter(self.own.values())).index
        joining = {
            name: rows
            for name, rows in self.outside.items()
            if name in also or games.isin(rows.index).mean() >= WIDE_COVERAGE
        }
        return in_common(self.own | joining)

    def leaderboard(self, reference: str | None = None, also: Sequence[str] = ()) -> pd.DataFrame:
        scores = self.scores(also)
        if not scores:
            return pd.DataFrame()
        family = MODELS[self.runs[0].model].family
        latest = {label(run): run for run in sorted(self.runs, key=lambda run: run.season)}
        if reference is None or reference not in scores:
            reference = _usual_reference(family, latest, scores)
        about = pd.DataFrame(
            {"label": name, "model": run.model, "preset": run.preset, "run_id": run.run_id, "seconds": run.seconds}
            for name, run in latest.items()
        )
        board = leaderboard(scores, family, reference).merge(about, "left")
        if family == "game":
            board["calibration"] = [calibration_slope(scores[name]) for name in board.label]
        return board.assign(model=board.model.fillna(board.label), cohort=self.cohort, reference=reference)


def _usual_reference(family: str, runs: dict[str, Run], scores: Scores) -> str:
    """The label of the simple model that the rest must beat, or else the first label."""
    for model in in_order_of(lambda spec: spec.reference_rank, family):
        for name, run in runs.items():
            if run.model == model and name in scores:
                return name
    return next(iter(scores))


def common_scores(workspace: Workspace, chosen: Sequence[Run], cohort: str, also: Sequence[str] = ()) -> Scores:
    """By label, the games that all predict. Over several seasons, only labels trained in each of them count.

    Lines and outside forecasts join game models when they cover most games, or are named in `also`.
    """
    return _Entrants.load(workspace, chosen, cohort).scores(also)


def compare(
    workspace: Workspace, chosen: Sequence[Run], cohort: str, reference: str | None = None, also: Sequence[str] = ()
) -> pd.DataFrame:
    """The leaderboard of some runs of one family, on their `common_scores`. It is empty if none predicts the cohort."""
    return _Entrants.load(workspace, chosen, cohort).leaderboard(reference, also)


def leaderboards(workspace: Workspace, seasons: Sequence[str], cohort: str | None = None) -> list[pd.DataFrame]:
    """One for each family, pooled over the seasons; and one for each outside source that covers only some games."""
    stored, boards = list_runs(workspace), []
    for family, cohorts in COHORTS.items():
        chosen = [run for run in current_runs(stored, family=family) if run.season in seasons]
        entrants = _Entrants.load(workspace, chosen, cohort or cohorts[0])
        main = entrants.leaderboard()
        if main.empty:
            continue
        narrower = [entrants.leaderboard(also=[name]) for name in entrants.outside if name not in set(main.label)]
        span = season_span(run.season for run in chosen)
        boards += [board.assign(family=family, season=span) for board in (main, *narrower) if len(board)]
    if not boards:
        which = f"predicts the cohort '{cohort}'" if cohort else "is trained"
        references = " ".join(in_order_of(lambda spec: spec.reference_rank, family)[0] for family in COHORTS)
        raise CourtspaceError(
            f"No model {which} for {seasons[-1]}. Try `courtspace train {references} --season {seasons[-1]}`."
        )
    return boards


@dataclass(frozen=True)
class HeadToHead:
    """Two entries of a leaderboard, on the same games in the order in which they were played."""

    family: str
    first: pd.DataFrame
    second: pd.DataFrame

    @classmethod
    def of(cls, family: str, first: pd.DataFrame, second: pd.DataFrame, order: pd.Series) -> "HeadToHead":
        """From two of the `common_scores`, and the `game_order`."""
        games = order[order.isin(first.index)]
        return cls(family, first.loc[games], second.loc[games])

    def running_gain(self) -> pd.DataFrame:
        """The loss that the first has avoided after each game, inside its 95% band."""
        return diagnostics.cumulative_gain(self.first, self.second, ranking_metric(self.family))

    def calibration(self) -> list[pd.DataFrame]:
        """For the first and the second, what happened against what was predicted: margins, or home wins."""
        predicted, actual = ("predicted_margin", "margin") if self.family == "lineup" else ("probability", "home_won")
        return [reliability(games[predicted], games[actual]) for games in (self.first, self.second)]

    def gain_by_group(self, groups: pd.Series) -> pd.DataFrame:
        """Both scores and the paired gain within each of some `game_groups`."""
        scored = groups[groups.index.isin(self.first.index)]
        return diagnostics.by_group(self.first, self.second, ranking_metric(self.family), scored)


def game_order(workspace: Workspace) -> pd.Series:
    """Every game's id, in the order of play."""
    return league.final_scores(workspace).game_id


def game_groups(workspace: Workspace, grouping: str) -> pd.Series:
    """By game id, the groups of one of `GROUPINGS` that it belongs to."""
    games = league.final_scores(workspace).set_index("game_id")
    if grouping == "month":
        return games.game_date.dt.strftime("%B")
    if grouping == "team":
        names = league.teams(workspace).groupby("team_id").name.last()
        return pd.concat([games.home_team_id, games.away_team_id]).map(names)
    games[["lower_id", "higher_id"]] = np.sort(games[["home_team_id", "away_team_id"]].to_numpy())
    met_before = games.duplicated(["season", "lower_id", "higher_id"])
    return met_before.map({False: "First meeting that season", True: "Met before"})


def differing_settings(chosen: Sequence[Run], first: str, second: str) -> pd.DataFrame | None:
    """Between two labels of a leaderboard. None if either is a line or an outside forecast, which has no settings."""
    settings = {name: {"model": run.model} | run.settings for run in chosen for name in (label(run), recipe(run))}
    if first not in settings or second not in settings:
        return None
    return diagnostics.differing_settings(settings[first], settings[second])


def interaction_gains(workspace: Workspace, chosen: Sequence[Run]) -> pd.DataFrame:
    """The holdout gains that the power study measures, for the networks among some runs."""
    best = {run.model: run for run in reversed(_poolable(chosen))}
    by_label = common_scores(workspace, chosen, "holdout")
    scores = {model: by_label[label(run)] for model, run in best.items() if label(run) in by_label}
    rows = [
        (network, against, interval.value, interval.low, interval.high)
        for network, spec in MODELS.items()
        if spec.counterpart and network in scores and not abilities.is_additive(best[network])
        for against, interval in gains(scores[network], scores.get(spec.counterpart.name)).items()
    ]
    return pd.DataFrame(rows, columns=["network", "against", "value", "low", "high"])


def power_study(workspace: Workspace, study: Run, against: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each network's gain by the size of the planted effects, and the smallest size that it finds.

    The second table has a row for each network, and a column for each number of simulated seasons.
    """
    curves = power_curves(load_table(workspace, study.run_id, "power"))
    curves = curves[curves.against == against]
    return curves, detectable_sizes(curves).pivot(index="network", columns="seasons", values="size")


def network_pairs(stored: Sequence[Run]) -> tuple[Run, ...]:
    """The one-hot and the embedding run, in that order, of every season that has both."""
    one_hot, embedding = by_season(stored, ONE_HOT.name), by_season(stored, EMBEDDING.name)
    return tuple(run for season in one_hot if season in embedding for run in (one_hot[season], embedding[season]))


def embedding_verdicts(workspace: Workspace, pairs: Sequence[Run]) -> list[Claim]:
    """The case study's claims about team embeddings, tested on some `network_pairs`."""
    one_hot, embedding = pairs[::2], pairs[1::2]
    return embedding_claims(pooled(workspace, one_hot, "game_scores"), pooled(workspace, embedding, "game_scores"))
