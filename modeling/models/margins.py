"""The one place where a margin becomes a probability, and a probability a margin."""

from dataclasses import dataclass, field

import numpy as np

USUAL_SCALE = 6.96  # points of expected margin for one unit of log-odds, as NBA point spreads have it
SUREST = 0.001  # no probability is read as nearer than this to 0 or 1
OPPONENT_STD = 5.0  # points a game, about, by which NBA teams differ in strength
HOME_COURT = 2.5  # points; a team has it in half of its games, and against it in the others


@dataclass(frozen=True)
class MarginDistribution:
    """The home side's margin in some games, as a logistic distribution around `mean`.

    Examples
    --------
    >>> MarginDistribution(np.array([0, 7])).home_win_probability.round(2)
    array([0.5 , 0.73])
    """

    mean: np.ndarray  # points, shaped (games,)
    scale: np.ndarray | float = field(default_factory=lambda: USUAL_SCALE)  # points for one unit of log-odds

    @classmethod
    def from_probability(cls, home_win_probability: np.ndarray) -> "MarginDistribution":
        """For a model that only says who wins: the margin that a point spread with that chance would have."""
        chance = np.clip(home_win_probability, SUREST, 1 - SUREST)
        return cls(USUAL_SCALE * np.log(chance / (1 - chance)))

    @property
    def home_win_probability(self) -> np.ndarray:
        return 1 / (1 + np.exp(-np.asarray(self.mean) / self.scale))


def season_win_share(margin: np.ndarray) -> np.ndarray:
    """The share of a season's games that a team wins, from its margin over an average team on a neutral floor.

    Each game's expected margin differs from that with the opponent and the site, which pulls the share toward one
    half. The average over those games is close to one logistic curve with a wider scale; see MacKay (1992), "The
    Evidence Framework Applied to Classification Networks".
    """
    variance_between_games = OPPONENT_STD**2 + HOME_COURT**2
    wider_scale = np.sqrt(USUAL_SCALE**2 + np.pi / 8 * variance_between_games)
    return MarginDistribution(margin, wider_scale).home_win_probability
