"""The two steps of a Kalman filter, on a set of unknowns that grows and shrinks. Nothing here is about basketball."""

from dataclasses import dataclass

import numpy as np
import scipy.linalg

ABSENT = -1  # in place of the position of an unknown that the belief does not hold
JITTER = 1e-3  # a precision; one possession gives a thousand times as much


@dataclass(frozen=True)
class Quantities:
    """Linear functions of a belief's unknowns: each is ``unknowns[position] + loadings @ shared unknowns``.

    This is a matrix shaped (quantities, unknowns), kept in a form that is quick to multiply by.
    """

    positions: np.ndarray  # (quantities,); `ABSENT` adds nothing
    loadings: np.ndarray  # (quantities, shared unknowns)

    def __len__(self) -> int:
        return len(self.positions)

    def __matmul__(self, by_unknown: np.ndarray) -> np.ndarray:
        """From an array shaped (unknowns, ...) to one shaped (quantities, ...)."""
        shared_count = self.loadings.shape[1]
        present = self.positions != ABSENT
        product = self.loadings @ by_unknown[:shared_count]
        product[present] += by_unknown[self.positions[present]]
        return product

    def followed_by(self, others: "Quantities") -> "Quantities":
        return Quantities(np.append(self.positions, others.positions), np.vstack([self.loadings, others.loadings]))


class Belief:
    """A Gaussian distribution over some unknowns.

    Parameters
    ----------
    mean, std
        The independent priors of the shared unknowns, which come first and never leave. Others are admitted later.

    Attributes
    ----------
    mean, prior_variance
        Shaped (unknowns,).
    covariance
        Shaped (unknowns, unknowns).
    """

    def __init__(self, mean: np.ndarray, std: np.ndarray) -> None:
        self.shared_count = len(mean)
        self.mean = mean.astype(float)
        self.prior_variance = std**2
        self.covariance = np.diag(self.prior_variance)

    def __len__(self) -> int:
        return len(self.mean)

    def admit(self, std: np.ndarray) -> None:
        """Add independent unknowns whose prior mean is zero, after those that are there."""
        old_size, old_covariance = len(self), self.covariance
        if len(std):
            self.mean = np.append(self.mean, np.zeros(len(std)))
            self.prior_variance = np.append(self.prior_variance, std**2)
            self.covariance = np.diag(self.prior_variance)
            self.covariance[:old_size, :old_size] = old_covariance

    def keep(self, kept: np.ndarray) -> None:
        """Forget the unknowns that a mask leaves out. The others stay in order."""
        self.mean = self.mean[kept]
        self.prior_variance = self.prior_variance[kept]
        self.covariance = self.covariance[np.ix_(kept, kept)]

    def drift(self, decay: np.ndarray, process_variance: np.ndarray) -> None:
        """The prediction step: each unknown is multiplied by its `decay`, and gains noise of its `process_variance`."""
        self.mean *= decay
        self.covariance *= decay
        self.covariance *= decay[:, None]
        self.covariance[np.diag_indices(len(self))] += process_variance

    def observe(self, quantities: Quantities, precision: np.ndarray, information: np.ndarray) -> None:
        """The update step, on a regression in the `quantities` that is given by its normal equations.

        For a design X, weights W and outcomes y, `precision` is X'WX and `information` is X'Wy.
        """
        # However many rows they have, the data amount to one noisy reading of the quantities.
        # The jitter keeps the noise finite in the directions that they say nothing about.
        jittered = precision + JITTER * np.eye(len(quantities))
        reading_covariance = scipy.linalg.inv(jittered, assume_a="pos", check_finite=False)
        innovation = reading_covariance @ (information - precision @ (quantities @ self.mean))

        cross_covariance = quantities @ self.covariance  # (quantities, unknowns)
        innovation_covariance = reading_covariance + quantities @ cross_covariance.T
        root = scipy.linalg.cholesky(innovation_covariance, lower=True, check_finite=False)
        whitened_cross = scipy.linalg.solve_triangular(root, cross_covariance, lower=True, check_finite=False)
        whitened_innovation = scipy.linalg.solve_triangular(root, innovation, lower=True)
        self.mean += whitened_innovation @ whitened_cross
        self.covariance -= whitened_cross.T @ whitened_cross
