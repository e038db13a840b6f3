"""`mean`, the lineup model that knows nothing of lineups."""

from typing import Self

import numpy as np

from modeling.errors import CourtspaceError
from modeling.features.matchups import Matchups, latest_lineup_season
from modeling.models.base import Artifacts, Saved
from modeling.models.lineups.staged import StagedModel
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.settings import Settings


class Mean(StagedModel[Settings]):
    """Predict the regular season's mean net points for every possession. Other models' skill is measured from this.

    Attributes
    ----------
    points
        The mean, over the possessions that one lineup played from start to finish.
    """

    points: float

    def fit(self, data: LeagueData, progress: Progress = silent) -> Self:
        games, possessions = data.lineup_games, data.possessions
        regular_season = (games.season == latest_lineup_season(data)) & (games.game_type == "regular")
        scored = possessions.game_id.isin(games.game_id[regular_season]) & possessions.single_lineup
        net_points = possessions.offense_points - possessions.defense_points
        self.points = float(net_points[scored].mean())
        return self

    def predict_points(self, matchups: Matchups) -> np.ndarray:
        return np.full(len(matchups), self.points)

    def save(self) -> Artifacts:
        return Artifacts(weights={"season/mean": {"points": np.array([self.points])}})

    def load(self, saved: Saved) -> Self:
        if "season/mean" in saved.weights:
            self.points = saved.weights["season/mean"]["points"].item()
        else:
            self.points = _last_stored_prediction(saved)
        return self


def _last_stored_prediction(saved: Saved) -> float:
    """The first release stored only predictions. Those for the playoffs, or else the holdout, are its latest fit."""
    if "possession_predictions" not in saved.tables:  # A published workspace keeps only its latest season's.
        raise CourtspaceError("This run of mean was stored without its fit, so it cannot be asked anything.")
    by_cohort = saved.tables["possession_predictions"].groupby("cohort").prediction.first()
    return float(by_cohort["playoffs" if "playoffs" in by_cohort else "holdout"])
