"""A fit that is linear in the players: an intercept, a home term, and a value for each player."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.features.matchups import UNSEEN, Matchups, Rows, Vocabulary
from modeling.schema.tables import Arrays

SIDES = np.repeat([1.0, -1.0], 5)  # How each of a matchup's ten players counts: the offense for, the defense against.
PER_100 = 100  # From points a possession to points per 100 possessions.
FREE = 2  # The number of coefficients that come before the players' and have no penalty: the intercept and home term.


@dataclass(frozen=True)
class LinearFit:
    """Points a possession = intercept + home * sign + the offense's five values - the defense's five values.

    Attributes
    ----------
    vocabulary
        The players that it knows.
    coefficients
        In points a possession: the intercept, the home term, and then a value for each index of the vocabulary. A fit
        that tells the two ends apart has each index's value on offense, and then each one's on defense.
    covariance
        Of the coefficients' errors, where it was asked for. The index of the unseen has the prior's variance.
    """

    vocabulary: Vocabulary
    coefficients: np.ndarray
    covariance: np.ndarray | None = None

    def predict(self, matchups: Matchups) -> np.ndarray:
        """Points a possession, shaped (matchups,)."""
        intercept, home = self.coefficients[:FREE]
        on_offense, on_defense = self.columns(matchups.players)
        values = self.coefficients[np.where(SIDES > 0, on_offense, on_defense)]  # (matchups, 10)
        return intercept + home * matchups.home_sign + values @ SIDES

    def columns(self, player_ids: np.ndarray) -> np.ndarray:
        """Where players' coefficients are, on offense and on defense: shaped (2, *player_ids.shape)."""
        indices = self.vocabulary.encode(player_ids)
        return np.stack([end.start + indices for end in self._ends])

    @property
    def _ends(self) -> tuple[slice, slice]:
        """The coefficients on offense, and on defense. They are the same ones if a player has a single value."""
        indices, count = len(self.vocabulary), len(self.coefficients)
        return slice(FREE, FREE + indices), slice(count - indices, count)

    @property
    def values(self) -> pd.Series:
        """By player id, the mean of his values at the two ends, in points a possession."""
        ids = self.vocabulary.ids
        return pd.Series(self.coefficients[self.columns(ids)].mean(axis=0), ids)

    def net_ratings(self, player_ids: np.ndarray) -> np.ndarray:
        """What each player adds at both ends together, per 100 possessions."""
        return PER_100 * self.coefficients[self.columns(player_ids)].sum(axis=0)

    @cached_property
    def net_covariance(self) -> np.ndarray:
        """Of the sums of players' values at the two ends, by index of the vocabulary."""
        assert self.covariance is not None
        offense, defense = self._ends
        within_ends = self.covariance[offense, offense] + self.covariance[defense, defense]
        return within_ends + self.covariance[offense, defense] + self.covariance[defense, offense]

    def net_rating_table(self) -> pd.DataFrame:
        """Each player's `rating` per 100 possessions, with its standard error."""
        ids = self.vocabulary.ids
        variances = self.net_covariance.diagonal()[self.vocabulary.encode(ids)]
        return pd.DataFrame(
            {"player_id": ids, "rating": self.net_ratings(ids), "rating_error": PER_100 * np.sqrt(variances)}
        )

    def ratings_at_both_ends(self) -> pd.DataFrame:
        """For a fit with two values a player: his offense, defense and their sum per 100 possessions, with errors."""
        assert self.covariance is not None
        columns = self.columns(self.vocabulary.ids).T  # (players, end)
        own_covariances = self.covariance[columns[:, :, None], columns[:, None, :]]  # (players, end, end)
        return two_ended_ratings(self.vocabulary.ids, self.coefficients[columns], own_covariances)

    def against_average(self, possessions: pd.Series) -> "LinearFit":
        """For a fit with two values a player: the same fit, with values measured from the average player's.

        Only the players in the index of `possessions` are kept, and the average is weighted by their possessions.
        Predictions for them stay as they were, since the intercept takes up the average.
        """
        assert self.covariance is not None
        kept_players = Vocabulary(possessions.index.to_numpy())
        shares = np.insert((possessions[kept_players.ids] / possessions.sum()).to_numpy(), UNSEEN, 0)
        unseen_columns = [end.start + UNSEEN for end in self._ends]
        columns_by_end = np.column_stack([unseen_columns, self.columns(kept_players.ids)])  # (end, index)
        columns = columns_by_end.ravel()

        def less_average(rows: np.ndarray) -> np.ndarray:
            """Take each end's weighted mean row from its rows."""
            return np.concatenate([at_end - shares @ at_end for at_end in np.split(rows, 2)])

        intercept, home = self.coefficients[:FREE]
        average_offense, average_defense = self.coefficients[columns_by_end] @ shares
        intercept += 5 * (average_offense - average_defense)
        coefficients = np.append([intercept, home], less_average(self.coefficients[columns]))
        # The shift is linear, so it applies to the covariance's rows and then to its columns.
        covariance = less_average(less_average(self.covariance[np.ix_(columns, columns)]).T)
        return LinearFit(kept_players, coefficients, np.pad(covariance, (FREE, 0)))

    def centered_on(self, rows: Rows) -> "LinearFit":
        """The same fit, with the intercept shifted so that its predictions for `rows` are right on average."""
        mean_miss = rows.less(self.predict(rows)).mean
        coefficients = self.coefficients.copy()
        coefficients[0] += mean_miss
        return replace(self, coefficients=coefficients)

    def to_arrays(self) -> Arrays:
        """The arrays to store. Of the covariance, that is the lower triangle in single precision."""
        arrays = {"player_ids": self.vocabulary.ids, "coefficients": self.coefficients}
        if self.covariance is not None:
            lower_triangle = np.tri(len(self.covariance), dtype=bool)
            arrays["covariance"] = self.covariance[lower_triangle].astype(np.float32)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "LinearFit":
        """The fit that `to_arrays` stored."""
        vocabulary, coefficients = Vocabulary(arrays["player_ids"]), arrays["coefficients"]
        if "covariance" not in arrays:
            return cls(vocabulary, coefficients)
        lower_triangle = np.tri(len(coefficients), dtype=bool)
        covariance = np.zeros(lower_triangle.shape, np.float32)
        covariance[lower_triangle] = arrays["covariance"]
        covariance.T[lower_triangle] = arrays["covariance"]
        return cls(vocabulary, coefficients, covariance)


def two_ended_ratings(player_ids: np.ndarray, values: np.ndarray, covariances: np.ndarray) -> pd.DataFrame:
    """A table of ratings per 100 possessions on offense, on defense and in all, each with its standard error.

    Parameters
    ----------
    player_ids
        Shaped (players,).
    values
        In points a possession, shaped (players, end), with offense first.
    covariances
        Of each player's own two values, shaped (players, end, end).
    """
    offense, defense = PER_100 * values.T
    return pd.DataFrame(
        {
            "player_id": player_ids,
            "rating": offense + defense,
            "rating_error": PER_100 * np.sqrt(covariances.sum(axis=(1, 2))),
            "offense": offense,
            "offense_error": PER_100 * np.sqrt(covariances[:, 0, 0]),
            "defense": defense,
            "defense_error": PER_100 * np.sqrt(covariances[:, 1, 1]),
        }
    )
