"""Ridge regression on players: minimise

sum of (net points - intercept - home * sign - offense's values + defense's values)^2
+ penalty * sum of (value - prior)^2.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.linalg
import scipy.sparse
from threadpoolctl import threadpool_limits

from modeling.features.matchups import Matchups, Rows, Vocabulary
from modeling.models.ratings.linear import FREE, SIDES, LinearFit

NO_PENALTY = 1e-6  # just enough to keep the home term defined when every game is at a neutral site


def design(matchups: Matchups, vocabulary: Vocabulary) -> scipy.sparse.csr_array:
    count = len(matchups)
    columns = np.column_stack([np.tile([0, 1], (count, 1)), FREE + vocabulary.encode(matchups.players)])
    entries = np.column_stack([np.ones(count), matchups.sign, np.tile(SIDES, (count, 1))])
    starts = np.arange(count + 1) * columns.shape[1]
    return scipy.sparse.csr_array((entries.ravel(), columns.ravel(), starts), (count, FREE + len(vocabulary)))


def additive_part(matchups: Rows, prediction: np.ndarray) -> np.ndarray:
    """The nearest thing to a prediction that a value for each player at each end can give. Outcomes play no part."""
    ends = replace(matchups, players=2 * matchups.players + (SIDES < 0), target=prediction)
    return Ridge.of(ends).solve(penalty=1).predict(ends)


class Ridge:
    """The normal equations of some rows: built once, solved for any penalty, and open to more rows."""

    def __init__(self, vocabulary: Vocabulary, prior: pd.Series | None = None) -> None:
        self.vocabulary, size = vocabulary, FREE + len(vocabulary)
        self.gram, self.moment, self.prior = np.zeros((size, size)), np.zeros(size), np.zeros(size)
        self.squares = 0.0
        if prior is not None:
            self.prior[FREE + vocabulary.encode(prior.index.to_numpy())] = prior
            self.prior[FREE] = 0

    @classmethod
    def of(cls, rows: Rows, prior: pd.Series | None = None) -> "Ridge":
        known = rows.players.ravel() if prior is None else np.append(rows.players, prior.index)
        return cls(Vocabulary(known), prior).add(rows)

    def add(self, rows: Rows) -> "Ridge":
        matrix = design(rows, self.vocabulary)
        self.gram += (matrix.T @ (scipy.sparse.diags_array(rows.weight, dtype=float) @ matrix)).toarray()
        self.moment += matrix.T @ (rows.weight * rows.target)
        self.squares += rows.within_squared_error + rows.weight @ rows.target**2
        return self

    @threadpool_limits.wrap(1)  # quicker at this size, and the same numbers in every process
    def solve(self, penalty: float, with_covariance: bool = False) -> LinearFit:
        """Read as a Gaussian model, the penalty is the noise variance over the variance of players' values."""
        penalties = np.full(len(self.moment), penalty)
        penalties[:FREE] = NO_PENALTY
        factor = scipy.linalg.cho_factor(self.gram + np.diag(penalties), check_finite=False)
        coefficients = scipy.linalg.cho_solve(factor, self.moment + penalties * self.prior)
        if not with_covariance:
            return LinearFit(self.vocabulary, coefficients)
        noise = (self.squares - coefficients @ (2 * self.moment - self.gram @ coefficients)) / self.gram[0, 0]
        return LinearFit(self.vocabulary, coefficients, noise * scipy.linalg.cho_solve(factor, np.eye(len(penalties))))
