"""A what-if: any two teams after a model's last game, with their rest, absences and starters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.models.games.forecast.terms import TERMS, game_terms
from modeling.models.margins import MarginDistribution
from modeling.models.minutes.rotations import Rotations

FEWEST_MINUTES = 0.5  # for a player to be listed


@dataclass(frozen=True)
class Side:
    team_id: int
    rest: int = 1  # days off
    out: Sequence[int] = ()
    starters: Sequence[int] = ()


@dataclass(frozen=True)
class Matchup:
    margin: float  # for the home side
    probability: float
    drivers: pd.Series  # points of that margin, by term
    minutes: list[pd.DataFrame]  # for each side: rating and minutes, by player


@dataclass(frozen=True)
class Forecaster:
    """Forecast one game and explain it.

    Attributes
    ----------
    rotations
        The table of `Rotations`, with each player's `rating`.
    team_states
        A row for each `team_id`: what the `team` adds beyond its players, and its `form`.
    weights
        Points for a unit of each of `TERMS`.
    scale
        Points for one unit of log-odds.
    unknown_rating
        That of a player who has never been seen.

    Examples
    --------
    >>> forecaster.forecast(Side(knicks, out=[brunson]), Side(celtics, rest=0)).probability
    """

    rotations: pd.DataFrame
    team_states: pd.DataFrame
    weights: pd.Series
    scale: float
    unknown_rating: float
    game_minutes: float

    @property
    def rotation_model(self) -> Rotations:
        return Rotations(self.rotations, self.game_minutes)

    def roster(self, team_id: int) -> pd.DataFrame:
        """By player, the most used first."""
        return self.rotation_model.roster(team_id)

    def forecast(self, home: Side, away: Side, neutral: bool = False, fit: bool = True) -> Matchup:
        """With everyone `fit` who is not marked out, or else with the rotations that recent games suggest."""
        if home.team_id == away.team_id:
            raise CourtspaceError("Choose two different teams.")
        tables = [self._ratings_and_minutes(side, fit) for side in (home, away)]
        (points,) = self.drivers(
            team_ids=np.array([[home.team_id, away.team_id]]),
            players=np.array([[self._rating_on_the_floor(table) for table in tables]]),
            rest=np.array([[home.rest, away.rest]]),
            neutral=np.array([neutral]),
        )
        probability = MarginDistribution(points.sum(), self.scale).home_win_probability
        listed = [table[table.minutes >= FEWEST_MINUTES].sort_values("minutes", ascending=False) for table in tables]
        return Matchup(points.sum(), float(probability), pd.Series(points, list(TERMS)), listed)

    def drivers(self, team_ids: np.ndarray, players: np.ndarray, rest: np.ndarray, neutral: np.ndarray) -> np.ndarray:
        """Points for the home side, shaped (games, TERMS), from arrays shaped as for `game_terms`.

        A team that has never been seen is average, but for its players.
        """
        states = self.team_states.set_index("team_id").reindex(team_ids.ravel(), fill_value=0)
        team, form = (states[name].to_numpy().reshape(team_ids.shape) for name in ("team", "form"))
        return game_terms(players, team, form, rest, neutral) * self.weights[list(TERMS)].to_numpy()

    def _ratings_and_minutes(self, side: Side, fit: bool) -> pd.DataFrame:
        minutes = self.rotation_model.minutes(side.team_id, side.out, side.starters, everyone_fit=fit)
        return self.roster(side.team_id).loc[minutes.index, ["rating"]].assign(minutes=minutes)

    def _rating_on_the_floor(self, table: pd.DataFrame) -> float:
        shares = table.minutes / self.game_minutes
        return shares @ table.rating + (5 - shares.sum()) * self.unknown_rating
