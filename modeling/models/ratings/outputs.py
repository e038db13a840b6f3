"""The tables that every lineup model's backtest stores, whatever the model's form."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.evaluation.splits import Stage
from modeling.features.matchups import Rows, Sample, Vocabulary, hash_fives
from modeling.models.ratings.linear import PER_100, LinearFit
from modeling.models.ratings.regression import additive_part
from modeling.schema.tables import Tables

COHORTS = {"holdout": "holdout", "season": "playoffs", "preseason": "preseason"}  # By stage, the games it predicts.
UNIT = [f"player_{slot}" for slot in range(1, 6)]  # The columns that name a five-man unit.


@dataclass(frozen=True)
class Predicted:
    """One fit's predictions for the scored rows of games that it has not seen.

    Attributes
    ----------
    cohort
        The name of those games, from `COHORTS`.
    games
        The games, as a mask over the sample's.
    rows
        Their scored matchups.
    base, residual
        The prediction's two parts, each shaped (rows,): one that is additive in the players, and the rest.
    known
        The players that the fit has seen.
    training_mean
        The mean points of its training possessions. Skill is measured against always predicting that.
    seed
        Of a network.
    setting
        The part of the residual that comes from the situation, and does not depend on who plays.
    """

    cohort: str
    games: np.ndarray
    rows: Rows
    base: np.ndarray
    residual: np.ndarray
    known: Vocabulary
    training_mean: float
    seed: int = 0
    setting: np.ndarray | float = 0

    @classmethod
    def of_linear_fit(cls, fit: LinearFit, sample: Sample, stage: Stage, training_mean: float) -> "Predicted":
        """A linear fit's predictions for a stage's test games. It has no residual."""
        rows = sample.rows(stage.test)
        points, no_residual = fit.predict(rows), np.zeros(len(rows))
        return cls(COHORTS[stage.name], stage.test, rows, points, no_residual, fit.vocabulary, training_mean)


def prediction_tables(sample: Sample, fits: Sequence[Predicted]) -> Tables:
    """The tables from which leaderboards and diagnostics are made.

    Returns
    -------
    possession_predictions
        A row for each scored possession of each cohort, from the first seed.
    game_scores
        A row for each game, cohort and seed, with sums over the game's scored possessions.
    new_units
        The fives that first played in the holdout, if it is among the cohorts.
    """
    tables, predictions, scores = {}, [], []
    for fit in fits:
        is_first_seed = fit.seed == fits[0].seed
        possessions = _possessions_with_predictions(sample, fit)
        scores.append(_game_scores(fit, possessions, with_additive_part=is_first_seed and bool(fit.residual.any())))
        if is_first_seed:
            stored = ["game_id", "possession_number", "cohort", "base", "residual", "prediction", "unseen_players"]
            predictions.append(possessions[stored])
        if is_first_seed and fit.cohort == "holdout":
            tables["new_units"] = _new_units(sample, fit)
    return tables | {"possession_predictions": pd.concat(predictions), "game_scores": pd.concat(scores)}


def _possessions_with_predictions(sample: Sample, fit: Predicted) -> pd.DataFrame:
    """The scored possessions of the fit's games, each with its `row` of the fit and what was predicted for that."""
    columns = ["game_id", "possession_number", "home_offense", "target", "matchup"]
    possessions = sample.possessions.loc[sample.within(fit.games), columns]
    row = np.searchsorted(fit.rows.matchup, possessions.matchup)
    return possessions.assign(
        row=row,
        cohort=fit.cohort,
        base=fit.base[row],
        residual=fit.residual[row],
        prediction=fit.base[row] + fit.residual[row],
        unseen_players=fit.known.is_unseen(fit.rows.players).sum(axis=1)[row],
    )


def _game_scores(fit: Predicted, possessions: pd.DataFrame, with_additive_part: bool) -> pd.DataFrame:
    """Errors and margins, summed by game. A margin is the home side's."""
    points, prediction, home_sign = possessions.target, possessions.prediction, possessions.home_offense
    error = prediction - points
    terms = {
        "possessions": 1,
        "squared_error": error**2,
        "absolute_error": error.abs(),
        "baseline_squared_error": (fit.training_mean - points) ** 2,
        "margin": points * home_sign,
        "predicted_margin": prediction * home_sign,
        "baseline_margin": fit.training_mean * home_sign,
        "squared_residual": possessions.residual**2,
        "with_unseen": (possessions.unseen_players > 0).astype(int),
    }
    if with_additive_part:
        # A residual can hide values of single players. What is left without those is the players' interactions.
        additive_by_row = fit.base + fit.setting + additive_part(fit.rows, fit.residual - fit.setting)
        additive = additive_by_row[possessions.row.to_numpy()]
        terms["squared_nonlinear"] = (prediction - additive) ** 2
        terms["additive_squared_error"] = (additive - points) ** 2
    by_game = pd.DataFrame(terms).groupby(possessions.game_id).sum().reset_index()
    unseen_in_cohort = np.unique(fit.rows.players[fit.known.is_unseen(fit.rows.players)])
    return by_game.assign(cohort=fit.cohort, seed=fit.seed, unseen_players=len(unseen_in_cohort))


def _new_units(sample: Sample, fit: Predicted) -> pd.DataFrame:
    """The fives of the fit's games that had never played together before those games."""
    first_predicted_game = fit.games.argmax()
    first_game_of_matchup = sample.possessions.game.to_numpy()[sample.first]
    earlier_fives = sample.matchups.players[first_game_of_matchup < first_predicted_game].reshape(-1, 5)
    units = unit_table(fit.rows, fit.base, fit.residual, fewest=2)
    played_before = pd.Index(hash_fives(units[UNIT].to_numpy())).isin(hash_fives(earlier_fives))
    return units[~played_before]


def possessions_played(rows: Rows) -> pd.Series:
    """By player id, the possessions that he was on the floor for, at both ends."""
    for_each_player = pd.Series(rows.weight.repeat(rows.players.shape[1]))
    return for_each_player.groupby(rows.players.ravel()).sum().rename("possessions")


def unit_table(rows: Rows, base: np.ndarray, residual: np.ndarray, fewest: int = 20) -> pd.DataFrame:
    """Each five's net rating per 100 possessions: as `observed`, and as a fit's `base` and `residual` have it.

    A five is listed if it played at both ends, and for at least `fewest` possessions in all. Its `weight` is in
    proportion to the precision of the observed rating.
    """
    points = pd.DataFrame({"observed": rows.target, "base": base, "residual": residual})
    totals = points.mul(rows.weight, axis=0).assign(possessions=rows.weight)
    on_offense = totals.groupby(list(rows.offense.T)).sum()
    on_defense = totals.groupby(list(rows.defense.T)).sum()
    on_offense, on_defense = on_offense.align(on_defense, join="inner")

    scored = on_offense[points.columns].div(on_offense.possessions, axis=0)
    allowed = on_defense[points.columns].div(on_defense.possessions, axis=0)
    table = PER_100 * (scored - allowed)
    table["possessions"] = on_offense.possessions + on_defense.possessions
    table["weight"] = 1 / (1 / on_offense.possessions + 1 / on_defense.possessions)
    return table[table.possessions >= fewest].rename_axis(UNIT).reset_index()


def choose_winner(trials: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """A row for each candidate, with its validation `mse` over all folds' possessions. Exactly one is the `winner`.

    Parameters
    ----------
    trials
        A row for each fold and candidate, with its `mse` and `possessions`.
    keys
        The columns that name a candidate.
    """
    trials = trials.assign(squared_error=trials.mse * trials.possessions)
    totals = trials.groupby(keys)[["squared_error", "possessions"]].sum()
    candidates = (totals.squared_error / totals.possessions).rename("mse").reset_index()
    return candidates.assign(winner=candidates.index == candidates.mse.idxmin())
