"""The paired bootstrap: whole games are drawn again, and both models are scored on the same draw.

See Efron and Tibshirani, "An Introduction to the Bootstrap", 1993.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

Z_95 = 1.96  # standard errors on each side of a 95% interval, where one is not drawn but computed
DRAWS = 2000
DRAWS_A_BLOCK = 20  # so few that a block fits the processor's cache


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% interval."""

    value: float
    low: float
    high: float
    share_above_zero: float  # of the draws

    @classmethod
    def of(cls, value: float, draws: np.ndarray) -> "Interval":
        """The percentile interval of an estimate's bootstrap draws."""
        low, high = np.quantile(draws, [0.025, 0.975])
        return cls(float(value), float(low), float(high), float(np.mean(draws > 0)))

    @property
    def sign(self) -> int:
        """+1 or -1 when the interval excludes zero, otherwise 0."""
        if self.low > 0:
            return 1
        return -1 if self.high < 0 else 0

    def text(self, spec: str) -> str:
        """The estimate and its interval in words, with a number format such as ``"+.2f"``."""
        return f"{self.value:{spec}} (95% interval {self.low:{spec}} to {self.high:{spec}})"


@lru_cache(maxsize=4)
def _times_drawn(games: int) -> list[np.ndarray]:
    """How often each game is taken in each draw, as blocks shaped (draws of the block, games)."""
    rng = np.random.default_rng(0)
    blocks = []
    for _ in range(DRAWS // DRAWS_A_BLOCK):
        draws = rng.integers(games, size=(DRAWS_A_BLOCK, games), dtype=np.int32)
        blocks.append(np.array([np.bincount(drawn, minlength=games) for drawn in draws], dtype=np.uint8))
    return blocks


def resampled_means(by_game: np.ndarray) -> np.ndarray:
    """The column means of (games, columns) under each draw, shaped (draws, columns).

    The same count of games always gets the same draws, which is what pairs two models.
    """
    games = len(by_game)
    sums = [block.astype(float) @ by_game for block in _times_drawn(games)]
    return np.vstack(sums) / games


def bootstrap(by_game: np.ndarray, statistic: Callable[[np.ndarray], np.ndarray]) -> Interval:
    """An interval for a function of the column means of (games, columns), which it takes along its last axis."""
    estimate = float(statistic(by_game.mean(axis=0)))
    return Interval.of(estimate, statistic(resampled_means(by_game)))


def mean_draws(by_seed: np.ndarray) -> np.ndarray:
    """The mean of (games, seeds) under draws of both games and seeds, shaped (draws,)."""
    seeds = by_seed.shape[1]
    seed_weights = np.random.default_rng(1).multinomial(seeds, np.full(seeds, 1 / seeds), DRAWS) / seeds
    return (resampled_means(by_seed) * seed_weights).sum(axis=1)


def mean_interval(by_seed: np.ndarray) -> Interval:
    """The mean of (games, seeds), with an interval that allows for the luck of both."""
    return Interval.of(by_seed.mean(), mean_draws(by_seed))
