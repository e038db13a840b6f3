"""The tables that every lineup model stores, whatever its form."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.util import hash_array

from modeling.features.matchups import Rows, Sample, Vocabulary
from modeling.models.ratings.regression import additive_part
from modeling.schema.tables import Tables

COHORTS = {"holdout": "holdout", "season": "playoffs", "preseason": "preseason"}  # stage: what it predicts
UNIT = [f"player_{slot}" for slot in range(1, 6)]


@dataclass(frozen=True)
class Predicted:
    """One fit's predictions for the scored rows of games that it has not seen."""

    cohort: str
    games: np.ndarray  # a mask over the sample's games
    rows: Rows
    base: np.ndarray
    residual: np.ndarray
    known: Vocabulary
    training_mean: float
    seed: int = 0
    setting: np.ndarray | float = 0  # the part of the residual that does not depend on who plays


def prediction_tables(sample: Sample, fits: Sequence[Predicted]) -> Tables:
    """`possession_predictions` for the first seed, and `game_scores` for all."""
    predictions, scores, tables = [], [], {}
    for fit in fits:
        scored = sample.possessions[sample.within(fit.games)]
        row = np.searchsorted(fit.rows.matchup, scored.matchup)
        table = scored[["game_id", "possession_number"]].assign(
            cohort=fit.cohort,
            base=fit.base[row],
            residual=fit.residual[row],
            prediction=fit.base[row] + fit.residual[row],
            unseen_players=(fit.known.encode(fit.rows.players) == 0).sum(1)[row],
        )
        if fit.seed == fits[0].seed:
            predictions.append(table)
            if fit.cohort == "holdout":
                tables["new_units"] = _new_units(sample, fit)
        error = table.prediction - scored.target
        sums = {
            "possessions": 1,
            "squared_error": error**2,
            "absolute_error": error.abs(),
            "baseline_squared_error": (fit.training_mean - scored.target) ** 2,
            "margin": scored.target * scored.home_offense,
            "predicted_margin": table.prediction * scored.home_offense,
            "baseline_margin": fit.training_mean * scored.home_offense,
            "squared_residual": table.residual**2,
            "with_unseen": (table.unseen_players > 0).astype(int),
        }
        if fit.residual.any() and fit.seed == fits[0].seed:
            flattened = fit.base + fit.setting + additive_part(fit.rows, fit.residual - fit.setting)
            sums["squared_nonlinear"] = (table.prediction - flattened[row]) ** 2
            sums["additive_squared_error"] = (flattened[row] - scored.target) ** 2
        by_game = pd.DataFrame(sums).groupby(scored.game_id).sum().reset_index()
        unseen = np.unique(fit.rows.players[fit.known.encode(fit.rows.players) == 0]).size  # in the whole cohort
        scores.append(by_game.assign(cohort=fit.cohort, seed=fit.seed, unseen_players=unseen))
    return tables | {"possession_predictions": pd.concat(predictions), "game_scores": pd.concat(scores)}


def _new_units(sample: Sample, fit: Predicted) -> pd.DataFrame:
    """The fives of these games that had never played together before them."""

    def name(fives: np.ndarray) -> np.ndarray:
        return hash_array(fives.ravel()).reshape(-1, 5).sum(1)

    earlier = sample.matchups.players[sample.possessions.game.to_numpy()[sample.first] < fit.games.argmax()]
    units = unit_table(fit.rows, fit.base, fit.residual, fewest=2)
    return units[~pd.Index(name(units[UNIT].to_numpy())).isin(name(earlier))]


def possessions_played(rows: Rows) -> pd.Series:
    """By player, at both ends."""
    return pd.Series(rows.weight.repeat(10)).groupby(rows.players.ravel()).sum().rename("possessions")


def unit_table(rows: Rows, base: np.ndarray, residual: np.ndarray, fewest: int = 20) -> pd.DataFrame:
    """Each observed five's net rating per 100 possessions: observed, and as the fit's two parts have it."""
    totals = pd.DataFrame({"observed": rows.target, "base": base, "residual": residual}).mul(rows.weight, axis=0)
    totals["possessions"] = rows.weight
    offense, defense = (totals.groupby(list(five.T)).sum() for five in np.hsplit(rows.players, 2))
    offense, defense = offense.align(defense, join="inner")
    table = 100 * (offense.div(offense.possessions, axis=0) - defense.div(defense.possessions, axis=0))
    table["possessions"] = offense.possessions + defense.possessions
    table["weight"] = 1 / (1 / offense.possessions + 1 / defense.possessions)  # the precision of `observed`
    return table[table.possessions >= fewest].rename_axis(UNIT).reset_index()


def choose_winner(trials: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The candidates, with their validation MSE weighted by possessions across folds, and exactly one winner."""
    sums = trials.assign(mse=trials.mse * trials.possessions).groupby(keys)[["mse", "possessions"]].sum()
    candidates = (sums.mse / sums.possessions).rename("mse").reset_index()
    return candidates.assign(winner=candidates.index == candidates.mse.idxmin())
