"""Ratings as they stood on the morning of a date."""

from dataclasses import dataclass

import numpy as np

from modeling.models.ratings.dynamic.timeline import CONTEXT, LineupTimeline
from modeling.models.ratings.dynamic.unknowns import DEFENSE, OFFENSE


@dataclass(frozen=True)
class Ratings:
    """Points a possession, good at both ends when positive, against the `LeagueAverage` of the time.

    The filter's values hold at a tied score and with luck removed. `calibration` maps them to what happens:
    it weighs `terms`, and was fitted on the filter's own earlier forecasts of single-lineup possessions.
    """

    date: np.datetime64
    players: np.ndarray  # (the timeline's players, end); index 0 is someone never seen
    teams: np.ndarray  # (the timeline's teams, end): what each adds beyond its players
    level: float  # what five average players score against five others
    calibration: np.ndarray  # the weights of `CONTEXT`, and then `scale`

    @property
    def scale(self) -> np.ndarray:
        """How much of a value shows, on offense and on defense."""
        return self.calibration[len(CONTEXT) :]

    @property
    def players_per_100(self) -> np.ndarray:
        """Calibrated points per 100 possessions, shaped (players, end)."""
        return 100 * self.scale * self.players

    @property
    def teams_per_100(self) -> np.ndarray:
        """Calibrated net points per 100 possessions, shaped (teams,)."""
        return 100 * self.teams @ self.scale

    def strengths(self, timeline: LineupTimeline, matchups: slice | np.ndarray) -> np.ndarray:
        """The points that the offense adds, and those that the defense adds, shaped (matchups, end)."""
        players, teams = timeline.matchup_players[matchups], timeline.matchup_teams[matchups]
        offense = self.players[players[:, :5], OFFENSE].sum(1) + self.teams[teams[:, OFFENSE], OFFENSE]
        defense = self.players[players[:, 5:], DEFENSE].sum(1) + self.teams[teams[:, DEFENSE], DEFENSE]
        return np.column_stack([offense, -defense])

    def terms(self, timeline: LineupTimeline, matchups: slice | np.ndarray) -> np.ndarray:
        """What `calibration` weighs."""
        return np.hstack([timeline.matchup_context[matchups], self.strengths(timeline, matchups)])

    def predict(self, timeline: LineupTimeline, matchups: slice | np.ndarray) -> np.ndarray:
        """Points a possession in some of the timeline's matchups. No score is read."""
        return self.level + self.terms(timeline, matchups) @ self.calibration
