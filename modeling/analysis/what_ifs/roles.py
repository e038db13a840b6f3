"""Roles, inferred from how players play, and which fives look like ones that coaches use."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

TRAITS = ["size", "handling", "shooting"]
PADDING = 150  # The minutes at the league's rates that every player's box score starts with.
RARE = 0.01  # The share of real possessions beyond which a five counts as unplayable, or as unlike any other.
FEWEST_POSSESSIONS = 20  # A five that played fewer is no precedent for another.
COMPARED_FIVES = 200  # About this many real fives show how far apart such fives usually are.
BIG_SIZE, GUARD_SIZE, GUARD_HANDLING = 0.6, 0.1, 0.3  # Where the roles part, in standard deviations.


@dataclass(frozen=True)
class Roles:
    """Each player's size, ball handling and shooting, read from his box scores. A five's traits are its players' sums.

    Attributes
    ----------
    traits
        By player, a column for each of `TRAITS`, in standard deviations.
    seen
        The traits of the fives that played, shaped (fives, traits).
    bounds
        The lowest and the highest traits of all but the `RARE` fives, shaped (2, traits).
    """

    traits: pd.DataFrame
    seen: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, box: pd.DataFrame, fives: pd.DataFrame) -> "Roles":
        """From season totals by player, and the fives that played with their possessions."""
        traits = _player_traits(box)
        five_traits = _summed_traits(traits, np.stack(fives.players.tolist()))
        possessions = fives.possessions.to_numpy()
        bounds = np.quantile(five_traits, [RARE, 1 - RARE], axis=0, weights=possessions, method="inverted_cdf")
        played_enough = possessions >= min(FEWEST_POSSESSIONS, fives.possessions.median())
        return cls(traits, five_traits[played_enough], bounds)

    @property
    def names(self) -> pd.Series:
        """By player: "Big", "Guard" or "Wing"."""
        if not self.traits.to_numpy().any():  # A table of possessions has no box scores.
            return pd.Series(None, self.traits.index, "str")
        size, handling = self.traits["size"], self.traits["handling"]
        is_big = size > BIG_SIZE
        is_guard = (handling > GUARD_HANDLING) & (size < GUARD_SIZE)
        return pd.Series(np.select([is_big, is_guard], ["Big", "Guard"], "Wing"), self.traits.index)

    def playable(self, fives: np.ndarray) -> np.ndarray:
        """Whether each is neither bigger nor smaller than fives that play, with as much ball handling and shooting."""
        five_traits = _summed_traits(self.traits, fives)
        lowest, highest = self.bounds
        size = TRAITS.index("size")
        return (five_traits >= lowest).all(axis=1) & (five_traits[:, size] <= highest[size])

    def unusual(self, fives: np.ndarray) -> np.ndarray:
        """Whether each is further from the nearest five that played than such fives almost ever are from each other."""
        to_nearest = self._squared_distances(_summed_traits(self.traits, fives)).min(axis=1)
        return to_nearest > self._largest_usual_squared_distance

    @cached_property
    def _largest_usual_squared_distance(self) -> float:
        stride = max(len(self.seen) // COMPARED_FIVES, 1)
        squared_distances = self._squared_distances(self.seen[::stride])
        neighbor = min(1, len(self.seen) - 1)  # The very nearest is the five itself.
        to_neighbor = np.partition(squared_distances, neighbor)[:, neighbor]
        return float(np.quantile(to_neighbor, 1 - RARE))

    def _squared_distances(self, five_traits: np.ndarray) -> np.ndarray:
        """To each five that played, shaped (fives, seen). They are rounded, so that a five is at zero from itself."""
        squared_lengths = (five_traits**2).sum(axis=1)[:, None] + (self.seen**2).sum(axis=1)
        return (squared_lengths - 2 * five_traits @ self.seen.T).round(9)


def _player_traits(box: pd.DataFrame) -> pd.DataFrame:
    minutes, counts = box.minutes, box.drop(columns="minutes")
    padded_counts = counts + PADDING * counts.sum() / minutes.sum()
    per_minute = padded_counts.div(minutes + PADDING, axis=0)

    def standardized(values: pd.Series) -> pd.Series:
        centered = values - np.average(values, weights=minutes)
        std = np.sqrt(np.average(centered**2, weights=minutes))
        return centered / std if std else centered

    rates = per_minute.apply(standardized)
    size = rates.offensive_rebounds + rates.defensive_rebounds + rates.blocks - rates.threes_attempted / 2
    return pd.DataFrame({"size": standardized(size), "handling": rates.assists, "shooting": rates.threes_attempted})


def _summed_traits(traits: pd.DataFrame, fives: np.ndarray) -> np.ndarray:
    """Shaped (fives, traits). Someone unknown adds nothing."""
    by_player = traits.reindex(fives.ravel(), fill_value=0).to_numpy()
    return by_player.reshape(*fives.shape, len(TRAITS)).sum(axis=1)
