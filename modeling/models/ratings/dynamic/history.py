"""The ratings of every morning on which the filter stopped. With these, other models need not filter again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from modeling.features.matchups import Vocabulary
from modeling.models.ratings.dynamic.ratings import Ratings
from modeling.models.ratings.dynamic.timeline import Timeline
from modeling.schema.tables import Arrays


@dataclass(frozen=True)
class History:
    """The fields of `Ratings`, stacked along a first axis of mornings. Each morning knows only earlier games."""

    mornings: np.ndarray  # sorted dates
    player_ids: np.ndarray  # of the indices from 1
    team_ids: np.ndarray
    players: np.ndarray  # in single precision, which halves what a run stores
    teams: np.ndarray
    levels: np.ndarray
    calibrations: np.ndarray

    @classmethod
    def of(cls, timeline: Timeline, steps: Sequence[Ratings]) -> "History":
        return cls(
            mornings=np.array([ratings.date for ratings in steps]),
            player_ids=timeline.players.ids,
            team_ids=timeline.teams.ids,
            players=np.array([ratings.players for ratings in steps], np.float32),
            teams=np.array([ratings.teams for ratings in steps]),
            levels=np.array([ratings.level for ratings in steps]),
            calibrations=np.array([ratings.calibration for ratings in steps]),
        )

    def has(self, mornings: np.ndarray) -> bool:
        return bool(np.isin(mornings, self.mornings).all())

    def on(self, morning: np.datetime64) -> Ratings:
        """The ratings of one of `mornings`."""
        (step,) = np.flatnonzero(self.mornings == morning)
        players = self.players[step].astype(float)
        return Ratings(morning, players, self.teams[step], self.levels[step], self.calibrations[step])

    def indexed_like(self, timeline: Timeline) -> "History":
        """With the players and teams numbered as another timeline has them."""
        players = np.append(0, Vocabulary(self.player_ids).encode(timeline.players.ids))
        teams = np.append(0, Vocabulary(self.team_ids).encode(timeline.teams.ids))
        return replace(
            self,
            player_ids=timeline.players.ids,
            team_ids=timeline.teams.ids,
            players=self.players[:, players],
            teams=self.teams[:, teams],
        )

    def to_arrays(self) -> Arrays:
        arrays = vars(self) | {"mornings": self.mornings.astype(np.int64)}
        return {name: np.ascontiguousarray(array) for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "History":
        return cls(**arrays | {"mornings": arrays["mornings"].astype("datetime64[D]")})
