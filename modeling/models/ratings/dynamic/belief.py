"""A Gaussian belief over a changing set of unknowns, each of which drifts back toward zero."""

import numpy as np
import pandas as pd
import scipy.linalg

JITTER = 1e-3  # a precision; one possession gives a thousand times as much


class Belief:
    """The first `shared` unknowns are always there. The rest have integer keys, and join when first needed."""

    def __init__(self, mean: np.ndarray, spread: np.ndarray) -> None:
        self.shared, self.keys = len(mean), pd.Index([], int)
        self.mean, self.covariance, self.prior = mean.astype(float), np.diag(spread**2), spread**2

    def locate(self, keys: np.ndarray) -> np.ndarray:
        """Positions in the mean, or -1."""
        found = self.keys.get_indexer(keys)
        return np.where(found < 0, -1, self.shared + found)

    def admit(self, keys: np.ndarray, spread: np.ndarray) -> None:
        new = self.locate(keys) < 0
        if new.any():
            size = len(self.mean)
            self.keys, self.prior = self.keys.append(pd.Index(keys[new])), np.append(self.prior, spread[new] ** 2)
            self.mean, known, self.covariance = np.pad(self.mean, (0, new.sum())), self.covariance, np.diag(self.prior)
            self.covariance[:size, :size] = known

    def keep(self, keyed: np.ndarray) -> None:
        kept = np.append(np.ones(self.shared, bool), keyed)
        self.keys, self.mean, self.prior = self.keys[keyed], self.mean[kept], self.prior[kept]
        self.covariance = self.covariance[np.ix_(kept, kept)]

    def drift(self, lasting: np.ndarray, wander: np.ndarray) -> None:
        """Keyed unknowns keep a `lasting` share and renew the rest; shared ones gain the variance `wander`."""
        lasting = np.append(np.ones(self.shared), lasting)
        self.mean *= lasting
        self.covariance *= lasting
        self.covariance *= lasting[:, None]
        renewed = (1 - lasting**2) * self.prior
        renewed[: self.shared] = wander
        self.covariance[np.diag_indices(len(lasting))] += renewed

    def read(self, at: np.ndarray, loadings: np.ndarray, of: np.ndarray) -> np.ndarray:
        """Rows of `of` combined as the quantities ``unknown[at] + loadings @ shared``; -1 adds nothing."""
        combined = loadings @ of[: self.shared]
        combined[at >= 0] += of[at[at >= 0]]
        return combined

    def observe(self, at: np.ndarray, loadings: np.ndarray, precision: np.ndarray, information: np.ndarray) -> None:
        """Update on data whose normal equations in those quantities are `precision` and `information`."""
        cross = self.read(at, loadings, self.covariance)  # (quantities, unknowns)
        # The data amount to one noisy reading of the quantities. The jitter makes that noise finite.
        noise = scipy.linalg.inv(precision + JITTER * np.eye(len(at)), assume_a="pos", check_finite=False)
        surprise = noise @ (information - precision @ self.read(at, loadings, self.mean))
        root = scipy.linalg.cholesky(noise + self.read(at, loadings, cross.T), lower=True, check_finite=False)
        gain = scipy.linalg.solve_triangular(root, cross, lower=True, check_finite=False)
        self.mean += scipy.linalg.solve_triangular(root, surprise, lower=True) @ gain
        self.covariance -= gain.T @ gain
