"""The plain backtest of a game model, which any model gets by saying how it is fitted and how it forecasts."""

from abc import abstractmethod
from typing import TypeVar

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.game_splits import forecast_tables
from modeling.features.team_rates import season_games
from modeling.models.base import Artifacts, Model
from modeling.models.margins import MarginDistribution
from modeling.models.protocols import FIXTURE
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.settings import Settings

S = TypeVar("S", bound=Settings)


class WalkForwardModel(Model[S]):
    """A `GameModel` that is backtested by fitting it afresh each morning and forecasting that day's games.

    It is never shown a result before it has forecast that game, so it cannot leak. A model that is slow to fit can
    raise `refit_days`, or replace `backtest` with a quicker way to the same forecasts.
    """

    refit_days = 1

    @abstractmethod
    def forecast(self, fixtures: pd.DataFrame) -> MarginDistribution: ...

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        games = data.games
        # Nothing can be learned before the first day of all.
        test = season_games(data, season) & (games.game_date > games.game_date.min())
        if not test.any():
            raise CourtspaceError(f"{season} has only one day of games, so there is nothing to forecast yet.")
        fixtures = games.loc[test, FIXTURE]
        days_in = (fixtures.game_date - fixtures.game_date.min()).dt.days
        stretches = fixtures.groupby(days_in // self.refit_days)
        chances = []
        for number, (_, stretch) in enumerate(stretches):
            morning = stretch.game_date.min()
            progress(number / len(stretches), f"Forecasting {morning:%Y-%m-%d}")
            self.fit(data.before(morning))
            chances.append(self._checked_forecast(stretch))
        self.fit(data)
        return Artifacts(forecast_tables(data, season, test.to_numpy(), {0: np.concatenate(chances)}))

    def _checked_forecast(self, fixtures: pd.DataFrame) -> np.ndarray:
        """The chances of a home win. One too many, or a missing one, would spoil a leaderboard without a sign."""
        chances = np.asarray(self.forecast(fixtures).home_win_probability)
        if chances.shape != (len(fixtures),) or np.isnan(chances).any():
            raise CourtspaceError(
                f"{type(self).__name__}.forecast must give one number for each fixture, and did not for the "
                f"{len(fixtures)} from {fixtures.game_date.min():%Y-%m-%d}."
            )
        return chances
