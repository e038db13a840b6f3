"""`elo`: one rating for each team, updated after every game."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd

from modeling.evaluation.game_splits import forecast_tables
from modeling.features.fixtures import LastDay
from modeling.features.team_rates import season_games
from modeling.models.base import Artifacts, Model, Saved
from modeling.models.games.baselines.spec import EloSettings
from modeling.models.games.walk_forward import WalkForwardModel
from modeling.models.margins import MarginDistribution
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData

TENFOLD_ODDS = 400  # the edge, in rating points, at which a team wins ten games for each that it loses


class Elo(WalkForwardModel[EloSettings]):
    """Rate teams by their results, moving rating points from loser to winner by how surprising each result was.

    The step grows with the margin of victory, and less so when the favorite wins, as in FiveThirtyEight's NBA Elo
    (Silver and Fischer-Baum, "How We Calculate NBA Elo Ratings", 2015). Between seasons, ratings shrink toward zero.

    Attributes
    ----------
    team_ratings
        By team id, in rating points above an average team. A team that has never been seen is average.

    Examples
    --------
    >>> elo = Elo(EloSettings()).fit(data.before("2025-01-15"))
    >>> chances = elo.forecast(fixtures).home_win_probability
    """

    def __init__(self, settings: EloSettings, bases: Mapping[str, Model[Any]] | None = None) -> None:
        super().__init__(settings, bases)
        self.team_ratings: dict[int, float] = {}
        self.last_day = LastDay()

    def fit(self, data: LeagueData, progress: Progress = silent) -> Self:
        self._play_through(data.games)
        return self

    def forecast(self, fixtures: pd.DataFrame) -> MarginDistribution:
        self.last_day.refuse_earlier(fixtures)
        carried = self.settings.carry ** self.last_day.seasons_until(fixtures)
        probabilities = []
        for home, away, neutral, share in zip(fixtures.home_team_id, fixtures.away_team_id, fixtures.neutral, carried):
            rating_gap = share * (self.team_ratings.get(home, 0.0) - self.team_ratings.get(away, 0.0))
            probabilities.append(_win_probability(self._home_edge(rating_gap, neutral)))
        return MarginDistribution.from_probability(np.array(probabilities))

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        """Fitting already predicts each game before it learns from it, so one pass is enough."""
        test = season_games(data, season).to_numpy()
        probabilities = self._play_through(data.games)
        return Artifacts(forecast_tables(data, season, test, {0: probabilities[test]}))

    def save(self) -> Artifacts:
        ratings = pd.DataFrame(self.team_ratings.items(), columns=["team_id", "rating"])
        return Artifacts({"elo_ratings": ratings, "last_day": self.last_day.table()})

    def load(self, saved: Saved) -> Self:
        ratings = saved.tables["elo_ratings"]
        self.team_ratings = dict(zip(ratings.team_id, ratings.rating))
        self.last_day = LastDay.of(saved.tables["last_day"])
        return self

    def _play_through(self, games: pd.DataFrame) -> np.ndarray:
        """Rate the teams afresh, and give the probability of a home win that each game had beforehand."""
        ratings: dict[int, float] = defaultdict(float)
        probabilities = []
        for _, season in games.groupby("season"):
            for team in ratings:
                ratings[team] *= self.settings.carry
            margins = season.home_points - season.away_points
            for home, away, margin, neutral in zip(season.home_team_id, season.away_team_id, margins, season.neutral):
                edge = self._home_edge(ratings[home] - ratings[away], neutral)
                probability = _win_probability(edge)
                result = 1 if margin > 0 else 0
                change = self.settings.step * _margin_multiplier(margin, edge) * (result - probability)
                ratings[home] += change
                ratings[away] -= change
                probabilities.append(probability)
        self.team_ratings, self.last_day = dict(ratings), LastDay.of(games)
        return np.array(probabilities)

    def _home_edge(self, rating_gap: float, neutral: bool) -> float:
        return rating_gap if neutral else rating_gap + self.settings.home_edge


def _win_probability(edge: float) -> float:
    return 1 / (1 + 10 ** (-edge / TENFOLD_ODDS))


def _margin_multiplier(home_margin: float, home_edge: float) -> float:
    """How much a result counts. A favorite is expected to win big, so its margin says less."""
    winners_edge = home_edge if home_margin > 0 else -home_edge
    return (abs(home_margin) + 3) ** 0.8 / max(7.5 + 0.006 * winners_edge, 1)
