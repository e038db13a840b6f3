"""`logistic`: logistic regression on both sides' form and rest."""

from typing import Any, Self

import numpy as np
import pandas as pd

from modeling.features.form import LeagueForm
from modeling.features.settings import FormSettings
from modeling.models.base import Artifacts, Saved
from modeling.models.games.classifier import home_win_probability, train_classifier
from modeling.models.games.frozen import FrozenModel, History
from modeling.progress import Progress

INVERSE_PENALTIES = np.logspace(-3, 0, 7)  # scikit-learn's C


class Logistic(FrozenModel[FormSettings]):
    """Minimize the log loss of home wins, with a ridge penalty on the weights of the standardized features.

    The validation games choose the penalty, and then join the training games.

    Attributes
    ----------
    coefficients
        The log odds that one unit of each feature adds, in the feature's own units, shaped (features,).
    intercept
        The log odds of a home win when every feature is zero.
    penalty
        The chosen penalty.
    """

    coefficients: np.ndarray
    intercept: float
    penalty: float

    def _train(self, history: History, progress: Progress) -> None:
        from sklearn.metrics import log_loss

        split = history.split

        def validation_loss(inverse_penalty: float) -> float:
            candidate = train_classifier(_regression(inverse_penalty), history, split.train)
            probabilities = home_win_probability(candidate, history.features[split.validation])
            return log_loss(history.home_won[split.validation], probabilities, labels=[False, True])

        chosen = min(INVERSE_PENALTIES, key=validation_loss)
        scaler, regression = train_classifier(_regression(chosen), history, split.train_and_validation)
        # With the scaling folded into the weights, a forecast needs no scikit-learn.
        self.coefficients = regression.coef_[0] / scaler.scale_
        self.intercept = float(regression.intercept_[0] - self.coefficients @ scaler.mean_)
        self.penalty = float(1 / chosen)

    def _predict(self, features: np.ndarray, fixtures: pd.DataFrame) -> np.ndarray:
        log_odds = self.intercept + features @ self.coefficients
        return 1 / (1 + np.exp(-log_odds))

    def _test(self, history: History) -> Artifacts:
        return super()._test(history) | Artifacts(summary={"chosen": {"penalty": round(self.penalty, 1)}})

    def save(self) -> Artifacts:
        tables = self.form.tables()
        regression = {
            "coefficients": self.coefficients,
            "intercept": np.array([self.intercept]),
            "penalty": np.array([self.penalty]),
        }
        return Artifacts(tables, {"regression": regression})

    def load(self, saved: Saved) -> Self:
        regression = saved.weights["regression"]
        self.coefficients = regression["coefficients"]
        self.intercept, self.penalty = regression["intercept"].item(), regression["penalty"].item()
        self._form = LeagueForm.from_tables(saved.tables, self.settings)
        return self


def _regression(inverse_penalty: float) -> Any:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), LogisticRegression(C=inverse_penalty))
