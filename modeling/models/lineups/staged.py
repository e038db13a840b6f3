"""The plain backtest of a lineup model, which any model gets by saying how it is fitted and how it predicts."""

from abc import abstractmethod
from typing import TypeVar

import numpy as np

from modeling.evaluation.splits import split_season
from modeling.features.matchups import Matchups, Sample, Vocabulary
from modeling.models.base import Artifacts, Model
from modeling.models.ratings.outputs import COHORTS, Predicted, prediction_tables
from modeling.progress import Progress, part, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.settings import Settings

S = TypeVar("S", bound=Settings)


class StagedModel(Model[S]):
    """A `LineupModel` that is fitted twice in its backtest: up to the holdout, and up to the playoffs.

    Each fit is given only the games before those that it predicts, and is asked without their outcomes, so it cannot
    leak.
    """

    @abstractmethod
    def predict_points(self, matchups: Matchups) -> np.ndarray: ...

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        sample = Sample.of_season(data, season)
        splits, predicted = split_season(sample.games, season), []
        for number, stage in enumerate((splits.holdout, splits.season)):
            morning = sample.games.game_date[stage.train].max() + np.timedelta64(1, "D")
            self.fit(data.before(morning), part(progress, number / 2, (number + 1) / 2))
            training, test = sample.rows(stage.train), sample.rows(stage.test)
            points = self.predict_points(Matchups(test.players, test.sign)) if len(test) else np.empty(0)
            known = Vocabulary(training.players)
            predicted.append(
                Predicted(COHORTS[stage.name], stage.test, test, points, np.zeros(len(test)), known, training.mean)
            )
        return Artifacts(prediction_tables(sample, predicted))
