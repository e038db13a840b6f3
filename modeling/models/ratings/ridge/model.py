"""The linear rungs: `mean`, `ridge` and `prior-ridge`."""

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.splits import Stage, split_season
from modeling.features.matchups import Rows, Sample, Vocabulary
from modeling.models.base import Artifacts
from modeling.models.ratings.linear import FREE, PER_100, LinearFit
from modeling.models.ratings.outputs import (
    COHORTS,
    Predicted,
    choose_winner,
    possessions_played,
    prediction_tables,
    unit_table,
)
from modeling.models.ratings.regression import Ridge
from modeling.models.ratings.ridge.spec import SETTLED_PENALTY, RidgeSettings
from modeling.schema.seasons import shift_season
from modeling.schema.settings import Settings
from modeling.training.task import Task


def fit_mean(task: Task[Settings]) -> Artifacts:
    sample = Sample.of_season(task.data, task.season)
    splits = split_season(sample.games, task.season)
    predicted = []
    for stage in (splits.holdout, splits.season):
        training = sample.rows(stage.train)
        known = Vocabulary(training.players)
        fit = LinearFit(known, np.zeros(FREE + len(known))).centred_on(training)
        predicted.append(predict_stage(sample, stage, fit, training.mean))
    return Artifacts(prediction_tables(sample, predicted))


def fit_ridge(task: Task[RidgeSettings]) -> Artifacts:
    return _protocol(Sample.of_season(task.data, task.season), task)


def fit_prior_ridge(task: Task[RidgeSettings]) -> Artifacts:
    sample = Sample.of_season(task.data, task.season)
    return _protocol(sample, task, last_season(task))


def last_season(task: Task) -> tuple[LinearFit, Rows]:
    """`ridge` on the regular season before the task's, and that season's scored rows."""
    season = shift_season(task.season, -1)
    games = task.data.lineup_games
    if not ((games.season == season) & (games.game_type == "regular")).any():
        raise CourtspaceError(f"This model starts from last season's ratings, so it needs play-by-play for {season}.")
    sample = Sample.of_season(task.data, season)
    regular = (sample.games.game_type == "regular").to_numpy()
    return fit_base(sample, regular, SETTLED_PENALTY), sample.rows(regular)


def fit_base(
    sample: Sample,
    games: np.ndarray,
    penalty: float,
    prior: pd.Series | None = None,
    with_covariance: bool = False,
) -> LinearFit:
    """Ridge learns from all possessions, and is re-centred on the scored ones, which have fewer free throws."""
    fit = Ridge.of(sample.rows(games, scored=False), prior).solve(penalty, with_covariance)
    return fit.centred_on(sample.rows(games))


def predict_stage(sample: Sample, stage: Stage, fit: LinearFit, training_mean: float) -> Predicted:
    rows = sample.rows(stage.test)
    base = fit.predict(rows)
    return Predicted(COHORTS[stage.name], stage.test, rows, base, np.zeros_like(base), fit.vocabulary, training_mean)


def _protocol(sample: Sample, task: Task[RidgeSettings], history: tuple[LinearFit, Rows] | None = None) -> Artifacts:
    splits, penalties = split_season(sample.games, task.season), task.settings.penalties
    prior = history[0].values if history else None
    result, penalty = Artifacts(), penalties[0]
    if len(penalties) > 1:
        trials = pd.concat([_try_penalties(sample, fold, penalties, prior) for fold in splits.folds])
        candidates = choose_winner(trials, ["penalty"])
        penalty = candidates.penalty[candidates.winner].item()
        result.tables |= {"trials": trials, "candidates": candidates}

    predicted = []
    for stage in (splits.holdout, splits.season):
        fit = fit_base(sample, stage.train, penalty, prior, with_covariance=stage is splits.season)
        result.weights[f"{stage.name}/base"] = fit.to_arrays()
        predicted.append(predict_stage(sample, stage, fit, sample.rows(stage.train).mean))
    if history:
        preseason = Stage("preseason", np.zeros_like(splits.season.train), splits.season.train)
        predicted.append(predict_stage(sample, preseason, history[0], history[1].mean))

    rows = sample.rows(splits.season.train, scored=False)
    scored = sample.rows(splits.season.train)
    result.tables |= prediction_tables(sample, predicted)
    result.tables["player_ratings"] = _ratings(fit, possessions_played(rows))
    result.tables["units"] = unit_table(scored, fit.predict(scored), np.zeros(len(scored)))
    result.summary = {"chosen": {"penalty": penalty}}
    return result


def _try_penalties(sample: Sample, fold: Stage, penalties: tuple[float, ...], prior: pd.Series | None) -> pd.DataFrame:
    ridge = Ridge.of(sample.rows(fold.train, scored=False), prior)
    training, validation = sample.rows(fold.train), sample.rows(fold.test)
    fits = [ridge.solve(penalty).centred_on(training) for penalty in penalties]
    mse = validation.mse(np.stack([fit.predict(validation) for fit in fits]))
    return pd.DataFrame({"fold": fold.name, "penalty": penalties, "mse": mse, "possessions": validation.weight.sum()})


def rating_errors(fit: LinearFit) -> pd.Series:
    assert fit.covariance is not None
    return pd.Series(PER_100 * np.sqrt(fit.covariance.diagonal()[FREE + 1 :]), fit.vocabulary.ids)


def _ratings(fit: LinearFit, possessions: pd.Series) -> pd.DataFrame:
    table = pd.DataFrame({"rating": PER_100 * fit.values, "rating_error": rating_errors(fit)})
    return table.join(possessions, how="inner").rename_axis("player_id").reset_index()
