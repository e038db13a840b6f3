"""Ridge regression on players, with one value for each. It minimizes

    the sum over possessions of (net points - intercept - home * sign - offense's values + defense's values)^2
    + penalty * the sum over players of (value - prior)^2.

A league has only hundreds of players, so the normal equations are small, and are solved exactly.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.linalg
import scipy.sparse
from threadpoolctl import threadpool_limits

from modeling.features.matchups import UNSEEN, Matchups, Rows, Sample, Vocabulary
from modeling.models.ratings.linear import FREE, SIDES, LinearFit

NO_PENALTY = 1e-6  # It is just enough to keep the home term defined when every game is at a neutral site.


class NormalEquations:
    """The normal equations of some rows, which are built once, solved for any penalty, and open to more rows.

    Parameters
    ----------
    vocabulary
        The players who get a value.
    prior
        By player id, the value that he is shrunk toward. It is zero for anyone who is left out.

    Attributes
    ----------
    gram, moment, sum_of_squares
        X'WX, X'Wy and y'Wy, for the design X, the weights W and the points y.
    """

    def __init__(self, vocabulary: Vocabulary, prior: pd.Series | None = None) -> None:
        self.vocabulary = vocabulary
        unknowns = FREE + len(vocabulary)
        self.gram = np.zeros((unknowns, unknowns))
        self.moment = np.zeros(unknowns)
        self.sum_of_squares = 0.0
        self.possessions = 0.0
        self.prior = np.zeros(unknowns)
        if prior is not None:
            self.prior[FREE + vocabulary.encode(prior.index.to_numpy())] = prior
            self.prior[FREE + UNSEEN] = 0

    @classmethod
    def of(cls, rows: Rows, prior: pd.Series | None = None) -> "NormalEquations":
        """For the players of `rows`, and those who have a prior."""
        player_ids = rows.players.ravel() if prior is None else np.append(rows.players, prior.index)
        return cls(Vocabulary(player_ids), prior).add(rows)

    def add(self, rows: Rows) -> "NormalEquations":
        """Take in more rows, in place."""
        design = self._design(rows)
        weights = scipy.sparse.diags_array(rows.weight, dtype=float)
        self.gram += (design.T @ (weights @ design)).toarray()
        self.moment += design.T @ (rows.weight * rows.target)
        self.sum_of_squares += rows.within_squared_error + rows.weight @ rows.target**2
        self.possessions += rows.weight.sum()
        return self

    @threadpool_limits.wrap(1)  # One thread is quicker at this size, and gives the same numbers in every process.
    def solve(self, penalty: float, with_covariance: bool = False) -> LinearFit:
        """Read as a Gaussian model, the penalty is the noise's variance over the variance of players' values."""
        penalties = np.full(len(self.moment), penalty)
        penalties[:FREE] = NO_PENALTY
        factor = scipy.linalg.cho_factor(self.gram + np.diag(penalties), check_finite=False)
        coefficients = scipy.linalg.cho_solve(factor, self.moment + penalties * self.prior)
        if not with_covariance:
            return LinearFit(self.vocabulary, coefficients)
        squared_error = self.sum_of_squares - coefficients @ (2 * self.moment - self.gram @ coefficients)
        noise_variance = squared_error / self.possessions
        covariance = noise_variance * scipy.linalg.cho_solve(factor, np.eye(len(penalties)))
        return LinearFit(self.vocabulary, coefficients, covariance)

    def _design(self, matchups: Matchups) -> scipy.sparse.csr_array:
        count = len(matchups)
        free_columns = np.tile(np.arange(FREE), (count, 1))
        columns = np.column_stack([free_columns, FREE + self.vocabulary.encode(matchups.players)])
        return design_matrix(matchups, columns, unknowns=len(self.moment))


def design_matrix(matchups: Matchups, columns: np.ndarray, unknowns: int) -> scipy.sparse.csr_array:
    """The sparse design, shaped (matchups, unknowns).

    `columns` is shaped (matchups, 12). It says where each row's intercept, home term and ten players are.
    """
    count, entries_in_row = columns.shape
    entries = np.column_stack([np.ones(count), matchups.home_sign, np.tile(SIDES, (count, 1))])
    row_starts = np.arange(count + 1) * entries_in_row
    return scipy.sparse.csr_array((entries.ravel(), columns.ravel(), row_starts), (count, unknowns))


def fit_ridge(
    sample: Sample, games: np.ndarray, penalty: float, prior: pd.Series | None = None, with_covariance: bool = False
) -> LinearFit:
    """Ridge on some games. It learns from all possessions, and is centered on the scored ones.

    Those have fewer free throws, and so fewer points.
    """
    fit = NormalEquations.of(sample.rows(games, scored=False), prior).solve(penalty, with_covariance)
    return fit.centered_on(sample.rows(games))


def additive_part(rows: Rows, prediction: np.ndarray) -> np.ndarray:
    """The nearest thing to a prediction that a value for each player at each end can give. Outcomes play no part."""
    known = Vocabulary(rows.players)
    # A player's two ends are fitted as if they were two players.
    by_end = np.hstack([known.encode(rows.offense), len(known) + known.encode(rows.defense)])
    to_explain = replace(rows, players=by_end, target=prediction)
    return NormalEquations.of(to_explain).solve(penalty=1).predict(to_explain)
