"""The zero of the ratings: the league's average player on the floor in the regular season."""

import numpy as np

OPENING_SHARE = 0.25  # of last season's minutes; once this season has as many, last season no longer counts


class LeagueAverage:
    """Regular-season minutes by player. Other games do not count, since only the better teams play in them.

    A season's first games involve few teams, so last season's minutes make up the rest until there are enough.
    """

    def __init__(self, players: int) -> None:
        self.this_season = np.zeros(players)
        self.last_season = np.zeros(players)
        self.other_games = np.zeros(players)

    def add(self, players: np.ndarray, minutes: np.ndarray, regular: np.ndarray) -> None:
        """Count some box-score lines; `regular` marks those of regular-season games."""
        np.add.at(self.this_season, players[regular], minutes[regular])
        np.add.at(self.other_games, players[~regular], minutes[~regular])

    def pass_summer(self) -> None:
        self.last_season = self._regular_minutes()
        self.this_season = np.zeros_like(self.this_season)

    def shares(self) -> np.ndarray:
        """Each player's weight in the average. They sum to one, or to zero before the first game."""
        minutes = self._regular_minutes()
        if not minutes.any():  # Only playoffs are loaded, so their players are all the league that is known.
            minutes = self.other_games
        return minutes / minutes.sum() if minutes.any() else np.zeros_like(minutes)

    def _regular_minutes(self) -> np.ndarray:
        lacking = OPENING_SHARE * self.last_season.sum() - self.this_season.sum()
        if lacking <= 0:
            return self.this_season
        return self.this_season + lacking * self.last_season / self.last_season.sum()
