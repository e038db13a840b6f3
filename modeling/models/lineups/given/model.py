"""Scoring a table of possession predictions as if a model of Courtspace's had made them."""

from typing import Self

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.splits import Stage, split_season
from modeling.features.matchups import Sample, Vocabulary
from modeling.models.base import Artifacts, Model
from modeling.models.lineups.given.spec import GivenSettings
from modeling.models.ratings.outputs import COHORTS, Predicted, prediction_tables
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import DEFENSE, OFFENSE

POSSESSION = ["game_id", "possession_number"]
NOT_TRAINABLE = "Predictions that were given cannot be trained. Add them again from your notebook."
MOST_POINTS = 10  # a possession; a larger prediction is in some other unit


def possessions_to_predict(data: LeagueData, season: str) -> pd.DataFrame:
    """The possessions on which lineup models are scored, each with its `cohort` and without its outcome."""
    sample = Sample.of_season(data, season)
    known = data.possessions[[*POSSESSION, "period", "home_offense", *OFFENSE, *DEFENSE]]
    known = known.merge(sample.games[["game_id", "game_date", "neutral"]])
    cohorts = [
        sample.possessions.loc[sample.within(stage.test), POSSESSION].assign(cohort=COHORTS[stage.name])
        for stage in _stages(sample, season)
    ]
    return pd.concat(cohorts).merge(known)


class GivenPredictions(Model[GivenSettings]):
    """Stands for a model that was fitted elsewhere.

    Attributes
    ----------
    predictions
        `game_id`, `possession_number` and `prediction`, the offense's expected net points. It must have every scored
        possession of the holdout, and of the playoffs all or none. Any other rows are ignored.
    """

    predictions: pd.DataFrame | None = None

    def fit(self, data: LeagueData, progress: Progress = silent) -> Self:
        raise CourtspaceError(NOT_TRAINABLE)

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        if self.predictions is None:
            raise CourtspaceError(NOT_TRAINABLE)
        of_season = data.seasons(season, season)
        # Two possessions of one matchup may have different predictions here, so each is a row of its own.
        sample = Sample(of_season.lineup_games, of_season.possessions, apart=("game", "possession_number"))
        points = sample.possessions[POSSESSION].merge(_checked(self.predictions), "left").prediction.to_numpy()
        predicted = []
        for stage in _stages(sample, season):
            cohort, given = COHORTS[stage.name], points[sample.within(stage.test)]
            missing = np.isnan(given)
            if cohort == "playoffs" and missing.all():
                continue
            if missing.any():
                raise CourtspaceError(
                    f"{missing.sum():,} of the {len(given):,} scored {cohort} possessions of {season} have no "
                    "prediction. Models are compared on the same possessions; `possessions_to_predict` lists them."
                )
            training, test = sample.rows(stage.train), sample.rows(stage.test)
            known = Vocabulary(training.players)
            predicted.append(Predicted(cohort, stage.test, test, given, np.zeros(len(test)), known, training.mean))
        return Artifacts(prediction_tables(sample, predicted))


def _stages(sample: Sample, season: str) -> tuple[Stage, Stage]:
    splits = split_season(sample.games, season)
    return splits.holdout, splits.season


def _checked(table: pd.DataFrame) -> pd.DataFrame:
    if lacking := [name for name in (*POSSESSION, "prediction") if name not in table]:
        raise CourtspaceError(f"Possession predictions need the column {' and the column '.join(lacking)}.")
    numbers = table[["possession_number", "prediction"]].apply(pd.to_numeric, errors="coerce")
    rows = numbers.assign(game_id=table.game_id.astype("str"))
    if rows.duplicated(POSSESSION).any():
        raise CourtspaceError("Some possessions have more than one prediction.")
    if (rows.prediction.abs() > MOST_POINTS).any():
        raise CourtspaceError("A prediction is the points of one possession, such as 1.15, and not points per 100.")
    return rows
