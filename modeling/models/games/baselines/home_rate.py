"""`home-rate`: the floor of the game leaderboard, which knows nothing of the teams."""

from typing import Self

import numpy as np
import pandas as pd

from modeling.evaluation.game_splits import forecast_tables, home_won
from modeling.features.fixtures import LastDay
from modeling.features.team_rates import season_games
from modeling.models.base import Artifacts, Saved
from modeling.models.games.walk_forward import WalkForwardModel
from modeling.models.margins import MarginDistribution
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.settings import Settings

EVEN_GAMES = 20  # imagined games, half of them home wins, that the home rate starts from


class HomeRate(WalkForwardModel[Settings]):
    """Give every home side the share of earlier games that home sides won, and an even chance at a neutral site.

    Attributes
    ----------
    hosted_games, home_wins
        How many of the fitted games had a home side, and how many of those it won.
    """

    hosted_games = 0
    home_wins = 0
    last_day = LastDay()

    def fit(self, data: LeagueData, progress: Progress = silent) -> Self:
        totals = _home_record(data.games).sum()
        self.hosted_games, self.home_wins = int(totals.hosted_games), int(totals.home_wins)
        self.last_day = LastDay.of(data.games)
        return self

    def forecast(self, fixtures: pd.DataFrame) -> MarginDistribution:
        self.last_day.refuse_earlier(fixtures)
        return MarginDistribution.from_probability(_probability(self.home_wins, self.hosted_games, fixtures.neutral))

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        """Running totals give every morning's fit at once."""
        games, test = data.games, season_games(data, season).to_numpy()
        daily = _home_record(games).groupby(games.game_date).sum()
        earlier = daily.cumsum().shift(fill_value=0).loc[games.game_date]
        probabilities = _probability(earlier.home_wins.to_numpy(), earlier.hosted_games.to_numpy(), games.neutral)
        self.fit(data)
        return Artifacts(forecast_tables(data, season, test, {0: probabilities[test]}))

    def save(self) -> Artifacts:
        record = pd.DataFrame({"hosted_games": [self.hosted_games], "home_wins": [self.home_wins]})
        return Artifacts({"home_record": record, "last_day": self.last_day.table()})

    def load(self, saved: Saved) -> Self:
        record = saved.tables["home_record"].iloc[0]
        self.hosted_games, self.home_wins = int(record.hosted_games), int(record.home_wins)
        self.last_day = LastDay.of(saved.tables["last_day"])
        return self


def _home_record(games: pd.DataFrame) -> pd.DataFrame:
    """For each game, whether it counts among the hosted games and among the home wins."""
    is_hosted = ~games.neutral
    return pd.DataFrame({"hosted_games": is_hosted, "home_wins": is_hosted & home_won(games)})


def _probability(home_wins: np.ndarray | int, hosted_games: np.ndarray | int, neutral: pd.Series) -> np.ndarray:
    return np.where(neutral, 0.5, (home_wins + EVEN_GAMES / 2) / (hosted_games + EVEN_GAMES))
