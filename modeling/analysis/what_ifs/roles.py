"""Roles, inferred from how players play, and which fives look like ones that coaches use."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

PADDING = 150  # minutes at the league's rates
TRAITS = ["size", "handling", "shooting"]
RARE = 0.01  # the share of real possessions beyond which a five counts as unplayable, or as unlike any other
FEWEST_POSSESSIONS = 20


@dataclass(frozen=True)
class Roles:
    traits: pd.DataFrame  # by player, in standard deviations
    seen: np.ndarray  # the summed traits of fives that played
    bounds: np.ndarray  # (low or high, trait), of those sums

    @classmethod
    def of(cls, box: pd.DataFrame, fives: pd.DataFrame) -> "Roles":
        """From season totals by player, and the fives that played with their possessions."""
        counts = box.drop(columns="minutes")
        rates = (counts + PADDING * counts.sum() / box.minutes.sum()).div(box.minutes + PADDING, axis=0)

        def standard(values: pd.Series) -> pd.Series:
            centred = values - np.average(values, weights=box.minutes)
            return centred / (np.sqrt(np.average(centred**2, weights=box.minutes)) or 1)

        z = rates.apply(standard)
        size = standard(z.offensive_rebounds + z.defensive_rebounds + z.blocks - z.threes_attempted / 2)
        traits = pd.DataFrame({"size": size, "handling": z.assists, "shooting": z.threes_attempted})
        sums = cls(traits, np.empty(0), np.empty(0)).of_fives(np.stack(fives.players.tolist()))
        bounds = np.quantile(
            sums, [RARE, 1 - RARE], axis=0, weights=fives.possessions.to_numpy(), method="inverted_cdf"
        )
        return cls(traits, sums[fives.possessions >= min(FEWEST_POSSESSIONS, fives.possessions.median())], bounds)

    @property
    def names(self) -> pd.Series:
        size, handling = self.traits["size"], self.traits.handling
        if not self.traits.to_numpy().any():  # a table of possessions has no box scores
            return pd.Series(None, size.index, "str")
        return pd.Series(np.select([size > 0.6, (handling > 0.3) & (size < 0.1)], ["Big", "Guard"], "Wing"), size.index)

    def of_fives(self, fives: np.ndarray) -> np.ndarray:
        """Summed traits; someone unknown adds nothing."""
        return self.traits.reindex(fives.ravel(), fill_value=0).to_numpy().reshape(*fives.shape, len(TRAITS)).sum(1)

    def playable(self, fives: np.ndarray) -> np.ndarray:
        """Neither bigger nor smaller than fives that play, and with as much ball handling and shooting."""
        sums = self.of_fives(fives)
        return (sums >= self.bounds[0]).all(1) & (sums[:, 0] <= self.bounds[1, 0])

    def unusual(self, fives: np.ndarray) -> np.ndarray:
        """Further from the nearest five that played than such fives almost ever are from each other."""
        return self._distances(self.of_fives(fives)).min(1) > self._furthest

    @cached_property
    def _furthest(self) -> float:
        second = min(1, len(self.seen) - 1)  # the first is the five itself
        nearest = np.partition(self._distances(self.seen[:: max(len(self.seen) // 200, 1)]), second)[:, second]
        return float(np.quantile(nearest, 1 - RARE))

    def _distances(self, points: np.ndarray) -> np.ndarray:
        """Squared, to each five that played."""
        return ((points**2).sum(1)[:, None] + (self.seen**2).sum(1) - 2 * points @ self.seen.T).round(9)
