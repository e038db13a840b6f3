"""Ratings as they stood on the morning of a date."""

from dataclasses import dataclass

import numpy as np

from modeling.models.ratings.dynamic.timeline import CONTEXT, Timeline


@dataclass(frozen=True)
class Ratings:
    """Points a possession, good at both ends when positive, against the `LeagueAverage` of the time.

    The filter's values hold at a tied score and with luck removed. `calibration` maps them to what happens:
    it weighs `terms`, and was fit on the filter's own earlier forecasts of single-lineup possessions.
    """

    date: np.datetime64
    players: np.ndarray  # (the timeline's players, offense or defense); index 0 is someone never seen
    teams: np.ndarray  # (the timeline's teams, offense or defense)
    context: np.ndarray  # the worth of each of CONTEXT
    profiles: np.ndarray  # (players, FEATURES)
    seen: np.ndarray  # by player
    calibration: np.ndarray

    @property
    def scale(self) -> np.ndarray:
        """How much of a value shows, on offense and on defense."""
        return self.calibration[len(CONTEXT) :]

    @property
    def per_100(self) -> np.ndarray:
        return 100 * self.scale * self.players

    def terms(self, timeline: Timeline, rows: slice | np.ndarray) -> np.ndarray:
        fives, sides = timeline.fives[rows], timeline.sides[rows]
        offense = self.players[fives[:, :5], 0].sum(1) + self.teams[sides[:, 0], 0]
        defense = self.players[fives[:, 5:], 1].sum(1) + self.teams[sides[:, 1], 1]
        return np.column_stack([timeline.context[rows], offense, -defense])

    def predict(self, timeline: Timeline, rows: slice | np.ndarray) -> np.ndarray:
        """For some of the timeline's matchups. No score is read."""
        return self.context[0] + self.terms(timeline, rows) @ self.calibration
