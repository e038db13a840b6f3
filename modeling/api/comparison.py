"""Models held against each other, and what happened inside a run."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.analysis.markets import OUTSIDE_LABELS, implied_probability
from modeling.errors import CourtspaceError
from modeling.evaluation.calibration import calibration_slope
from modeling.evaluation.interactions import gains
from modeling.evaluation.leaderboard import canonical, in_common, leaderboard
from modeling.runs.catalogue import current_runs, label
from modeling.runs.registry import MODELS, in_order_of
from modeling.store import league
from modeling.store.runs import Run, list_runs, load_table
from modeling.store.workspace import Workspace

COHORTS = {"lineup": ("holdout", "playoffs", "preseason"), "game": ("regular", "playoffs")}
GROUPINGS = ("month", "team", "matchup")
WIDE = 0.9  # an outside source that covers this share of the games joins the leaderboard unasked


def outside_scores(workspace: Workspace, seasons: Sequence[str], cohort: str) -> dict[str, pd.DataFrame]:
    numbers = league.outside_forecasts(workspace, seasons)
    return {
        OUTSIDE_LABELS.get(kind, kind): canonical(rows.assign(seed=0, probability=implied_probability(rows)), cohort)
        for kind, rows in numbers[numbers.game_type == cohort].groupby("kind")
    }


def _poolable(chosen: Sequence[Run]) -> list[Run]:
    """A name belongs to one season's run, so over several seasons runs go by their recipes."""
    pooled = len({run.season for run in chosen}) > 1
    return [replace(run, name="") if pooled else run for run in chosen]


def common_scores(
    workspace: Workspace, chosen: Sequence[Run], cohort: str, also: Sequence[str] = ()
) -> dict[str, pd.DataFrame]:
    """By label, the games that all predict. Over several seasons, only labels trained in each of them count.

    Lines and outside forecasts join game models when they cover most games, or are named in `also`.
    """
    seasons, tables = {run.season for run in chosen}, defaultdict(list)
    for run in _poolable(chosen):
        tables[label(run)].append(canonical(load_table(workspace, run.run_id, "game_scores"), cohort))
    scores = in_common({name: pd.concat(some) for name, some in tables.items() if len(some) == len(seasons)})
    if scores and MODELS[chosen[0].model].family == "game":
        games = next(iter(scores.values())).index
        outside = outside_scores(workspace, sorted(seasons), cohort)
        scores |= {
            name: rows for name, rows in outside.items() if name in also or games.isin(rows.index).mean() >= WIDE
        }
    return in_common(scores)


def compare(
    workspace: Workspace, chosen: Sequence[Run], cohort: str, reference: str | None = None, also: Sequence[str] = ()
) -> pd.DataFrame:
    """The leaderboard of some runs of one family. It is empty if none predicts the cohort."""
    scores = common_scores(workspace, chosen, cohort, also)
    if not scores:
        return pd.DataFrame()
    family, latest = (
        MODELS[chosen[0].model].family,
        {label(run): run for run in sorted(_poolable(chosen), key=lambda run: run.season)},
    )
    if reference not in scores:
        simple = [
            name
            for model in in_order_of(lambda spec: spec.reference_rank, family)
            for name, run in latest.items()
            if run.model == model and name in scores
        ]
        reference = (simple or list(scores))[0]
    about = pd.DataFrame(
        {"label": name, "model": run.model, "preset": run.preset, "run_id": run.run_id, "seconds": run.seconds}
        for name, run in latest.items()
    )
    board = leaderboard(scores, family, str(reference)).merge(about, "left")
    if family == "game":
        board["calibration"] = [calibration_slope(scores[name]) for name in board.label]
    return board.assign(model=board.model.fillna(board.label), cohort=cohort, reference=reference)


def leaderboards(workspace: Workspace, seasons: Sequence[str], cohort: str | None = None) -> list[pd.DataFrame]:
    """One for each family, pooled over the seasons; and one for each outside source that covers only some games."""
    stored, boards = list_runs(workspace), []
    for family, cohorts in COHORTS.items():
        chosen = [run for run in current_runs(stored, family=family) if run.season in seasons]
        if len(board := compare(workspace, chosen, games := cohort or cohorts[0])):
            sources = outside_scores(workspace, seasons, games) if family == "game" else {}
            partial = [
                compare(workspace, chosen, games, also=[name]) for name in sources if name not in set(board.label)
            ]
            span = " to ".join(dict.fromkeys(function(run.season for run in chosen) for function in (min, max)))
            boards += [each.assign(family=family, season=span) for each in (board, *partial) if len(each)]
    if not boards:
        which = f"predicts the cohort '{cohort}'" if cohort else "is trained"
        raise CourtspaceError(
            f"No model {which} for {seasons[-1]}. Try `courtspace train ridge elo --season {seasons[-1]}`."
        )
    return boards


def game_groups(workspace: Workspace, grouping: str) -> pd.Series:
    """By game id, the groups of one of `GROUPINGS` that it belongs to."""
    games = league.results(workspace).set_index("game_id")
    if grouping == "month":
        return games.game_date.dt.strftime("%B")
    if grouping == "team":
        names = league.teams(workspace).groupby("team_id").name.last()
        return pd.concat([games.home_team_id, games.away_team_id]).map(names)
    games[["low", "high"]] = np.sort(games[["home_team_id", "away_team_id"]].to_numpy())
    return games.duplicated(["season", "low", "high"]).map({False: "First meeting that season", True: "Met before"})


def interaction_gains(workspace: Workspace, chosen: Sequence[Run]) -> pd.DataFrame:
    """The holdout gains that the power study measures, for the networks among some runs."""
    best = {run.model: label(run) for run in reversed(_poolable(chosen))}
    by_label = common_scores(workspace, chosen, "holdout")
    scores = {model: by_label[name] for model, name in best.items() if name in by_label}
    rows = [
        (network, against, interval.value, interval.low, interval.high)
        for network, spec in MODELS.items()
        if spec.counterpart and network in scores
        for against, interval in gains(scores[network], scores.get(spec.counterpart.name)).items()
    ]
    return pd.DataFrame(rows, columns=["network", "against", "value", "low", "high"])


def training_curves(workspace: Workspace, run: Run) -> tuple[dict[str, pd.DataFrame], str]:
    """Loss by epoch for the first seed and the chosen settings, and the name of that loss."""
    curves = load_table(workspace, run.run_id, "curves")
    curves = curves[curves.seed == run.summary["seeds"][0]].rename(columns={"epoch": "x"})
    if MODELS[run.model].family == "game":
        return {
            name.capitalize(): curves.assign(value=curves[f"{name}_loss"]) for name in ("training", "validation")
        }, "Log loss"
    chosen = run.summary["chosen"]
    curves = curves[(curves.learning_rate == chosen["learning_rate"]) & (curves.weight_decay == chosen["weight_decay"])]
    searched = curves.validation_loss.notna().any()
    curves = curves.assign(value=curves.validation_loss if searched else curves.training_loss).dropna(subset="value")
    if searched:
        curves["value"] -= curves.groupby("stage").value.transform("first")
    names = {"holdout": "Before the holdout", "season": "Whole season"}
    series = {names.get(stage, stage.replace("fold-", "Fold ")): rows for stage, rows in curves.groupby("stage")}
    return series, "Validation MSE, against the first epoch" if searched else "Training MSE"
