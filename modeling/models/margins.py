"""The one place where a margin becomes a probability, and a probability a margin."""

from dataclasses import dataclass

import numpy as np

USUAL_SCALE = 6.96  # points of expected margin for one unit of log-odds, as NBA point spreads have it
SUREST = 0.001  # no probability is read as nearer than this to 0 or 1


@dataclass(frozen=True)
class MarginDistribution:
    """The home side's margin in some games, as a logistic distribution around `mean`."""

    mean: np.ndarray  # points, shaped (games,)
    scale: np.ndarray | float = USUAL_SCALE

    @classmethod
    def from_probability(cls, home_win_probability: np.ndarray) -> "MarginDistribution":
        """For a model that only says who wins: the margin that a point spread with that chance would have."""
        chance = np.clip(home_win_probability, SUREST, 1 - SUREST)
        return cls(USUAL_SCALE * np.log(chance / (1 - chance)))

    @property
    def home_win_probability(self) -> np.ndarray:
        return 1 / (1 + np.exp(-np.asarray(self.mean) / self.scale))
