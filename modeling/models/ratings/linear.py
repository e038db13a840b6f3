"""A fit that is linear in the players: an intercept, a home term, and a value for each player."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.features.matchups import Matchups, Rows, Vocabulary
from modeling.schema.tables import Arrays

SIDES = np.repeat([1.0, -1.0], 5)
PER_100 = 200  # a value counts once on offense and once on defense
FREE = 2  # the intercept and the home term come first, and are not penalised


@dataclass(frozen=True)
class LinearFit:
    vocabulary: Vocabulary
    # Intercept, home, then a value for each index of the vocabulary; or one on offense for each, then one on defense.
    coefficients: np.ndarray
    covariance: np.ndarray | None = None  # of the coefficients; index 0 has the prior's variance

    @property
    def values(self) -> pd.Series:
        """By player: the mean of his two ends."""
        return pd.Series(self.coefficients[self.columns(self.vocabulary.ids)].mean(0), self.vocabulary.ids)

    @cached_property
    def net_covariance(self) -> np.ndarray:
        """Of the sums of players' two ends, by index of the vocabulary."""
        assert self.covariance is not None
        size = len(self.vocabulary)
        ends = slice(FREE, FREE + size), slice(-size, None)
        first, *others = (self.covariance[rows, columns] for rows in ends for columns in ends)
        return sum(others, first)

    def columns(self, player_ids: np.ndarray) -> np.ndarray:
        """Where players' coefficients are, on offense and on defense: shaped (2, ...)."""
        offense = FREE + self.vocabulary.encode(player_ids)
        return np.stack([offense, offense + len(self.coefficients) - FREE - len(self.vocabulary)])

    def predict(self, matchups: Matchups) -> np.ndarray:
        intercept, home = self.coefficients[:FREE]
        offense, defense = self.columns(matchups.players)
        return intercept + home * matchups.sign + self.coefficients[np.where(SIDES > 0, offense, defense)] @ SIDES

    def ratings_at_both_ends(self) -> pd.DataFrame:
        """For a fit with two values a player: his offense, defense and their sum per 100 possessions, with errors."""
        assert self.covariance is not None
        ends = self.columns(self.vocabulary.ids).T
        covariances = self.covariance[ends[:, :, None], ends[:, None]]
        return two_ended_ratings(self.vocabulary.ids, self.coefficients[ends], covariances)

    def against_average(self, possessions: pd.Series) -> "LinearFit":
        """For a fit with two values a player: only those who played `possessions`, measured from their average.

        Predictions for those players stay as they were, since the intercept takes up the average.
        """
        assert self.covariance is not None
        known = Vocabulary(possessions.index.to_numpy())
        shares = np.append(0, possessions[known.ids] / possessions.sum())
        unseen = [[FREE], [FREE + len(self.vocabulary)]]
        kept = np.hstack([unseen, self.columns(known.ids)])  # (end, index)

        def less_average(rows: np.ndarray) -> np.ndarray:
            return np.concatenate([at_end - shares @ at_end for at_end in np.split(rows, 2)])

        average_offense, average_defense = self.coefficients[kept] @ shares
        intercept, home = self.coefficients[:FREE]
        free = [intercept + 5 * (average_offense - average_defense), home]
        values = less_average(self.coefficients[kept.ravel()])
        covariance = less_average(less_average(self.covariance[np.ix_(kept.ravel(), kept.ravel())]).T)
        return LinearFit(known, np.append(free, values), np.pad(covariance, (FREE, 0)))

    def centred_on(self, rows: Rows) -> "LinearFit":
        """The same fit, shifted to give the mean of `rows`."""
        coefficients = self.coefficients.copy()
        coefficients[0] += rows.less(self.predict(rows)).mean
        return replace(self, coefficients=coefficients)

    def to_arrays(self) -> Arrays:
        arrays = {"player_ids": self.vocabulary.ids, "coefficients": self.coefficients}
        if self.covariance is None:
            return arrays
        return arrays | {"covariance": self.covariance[np.tri(len(self.covariance), dtype=bool)].astype(np.float32)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "LinearFit":
        size, covariance = len(arrays["coefficients"]), None
        if "covariance" in arrays:  # its lower triangle
            covariance, lower = np.zeros((size, size), np.float32), np.tri(size, dtype=bool)
            covariance[lower] = covariance.T[lower] = arrays["covariance"]
        return cls(Vocabulary(arrays["player_ids"]), arrays["coefficients"], covariance)


def two_ended_ratings(player_ids: np.ndarray, values: np.ndarray, covariances: np.ndarray) -> pd.DataFrame:
    """Ratings per 100 possessions with standard errors, from values a possession, shaped (players, end), and
    each player's own covariance, shaped (players, end, end).
    """
    offense, defense = 100 * values.T
    return pd.DataFrame(
        {
            "player_id": player_ids,
            "rating": offense + defense,
            "rating_error": 100 * np.sqrt(covariances.sum((1, 2))),
            "offense": offense,
            "offense_error": 100 * np.sqrt(covariances[:, 0, 0]),
            "defense": defense,
            "defense_error": 100 * np.sqrt(covariances[:, 1, 1]),
        }
    )
