"""The plain backtest of a lineup model, which any model gets by saying how it is fitted and how it predicts."""

from abc import abstractmethod
from typing import TypeVar

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.splits import Stage, split_season
from modeling.features.matchups import Matchups, Sample, Vocabulary
from modeling.models.base import Artifacts, Model
from modeling.models.protocols import PlayerRater
from modeling.models.ratings.outputs import COHORTS, Predicted, possessions_played, prediction_tables
from modeling.progress import Progress, part, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.settings import Settings

S = TypeVar("S", bound=Settings)
RATING_COLUMNS = ["player_id", "rating", "rating_error", "offense", "offense_error", "defense", "defense_error"]


class StagedModel(Model[S]):
    """A `LineupModel` that is fitted twice in its backtest: up to the holdout, and up to the playoffs.

    Each fit is given only the games before those that it predicts, and is asked without their outcomes, so it cannot
    leak. A subclass writes `fit` and `predict_points`, which puts it on the leaderboard. If it also meets
    `PlayerRater`, its backtest stores its ratings, and with `save` and `load` it works in the Lineup Lab.

    Examples
    --------
    >>> class HomeEdge(StagedModel):
    ...     def fit(self, data, progress=silent):
    ...         self.points = data.possessions.groupby("home_offense").offense_points.mean()
    ...         return self
    ...
    ...     def predict_points(self, matchups):
    ...         return self.points.mean() + matchups.home_sign * (self.points[1] - self.points[-1]) / 2
    >>> HomeEdge(Settings()).backtest(data, "2024-25").tables["game_scores"]
    """

    @abstractmethod
    def predict_points(self, matchups: Matchups) -> np.ndarray:
        """The offense's expected net points a possession, shaped (matchups,). Unknown players are allowed."""

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        sample = Sample.of_season(data, season)
        splits = split_season(sample.games, season)
        predicted = [
            self._fit_and_predict(data, sample, splits.holdout, part(progress, 0, 0.5)),
            self._fit_and_predict(data, sample, splits.season, part(progress, 0.5, 1)),
        ]
        tables = prediction_tables(sample, predicted)
        if isinstance(self, PlayerRater):
            played = possessions_played(sample.rows(splits.season.train, scored=False))
            tables["player_ratings"] = self.ratings().filter(RATING_COLUMNS).join(played, on="player_id", how="inner")
        return Artifacts(tables)

    def _fit_and_predict(self, data: LeagueData, sample: Sample, stage: Stage, progress: Progress) -> Predicted:
        morning_after = sample.games.game_date[stage.train].max().normalize() + pd.Timedelta(days=1)
        self.fit(data.before(morning_after), progress)
        training, test = sample.rows(stage.train), sample.rows(stage.test)
        points = self._checked_points(Matchups(test.players, test.home_sign))
        known, no_residual = Vocabulary(training.players), np.zeros(len(test))
        return Predicted(COHORTS[stage.name], stage.test, test, points, no_residual, known, training.mean)

    def _checked_points(self, matchups: Matchups) -> np.ndarray:
        """A missing prediction would add no error to its game's sum, and so would flatter the model."""
        if len(matchups) == 0:  # The season has no playoffs yet.
            return np.empty(0)
        points = np.asarray(self.predict_points(matchups), dtype=float)
        if points.shape != (len(matchups),) or not np.isfinite(points).all():
            raise CourtspaceError(
                f"{type(self).__name__}.predict_points must give one finite number for each matchup, "
                "even for players that it has not seen."
            )
        return points
