"""Any scikit-learn classifier as a game model."""

from typing import Any

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.features.settings import FormSettings
from modeling.models.games.frozen import FrozenModel, History, feature_table
from modeling.progress import Progress

USUAL_FORM = FormSettings()
HOME_WIN = 1  # its label; a loss is 0


class ClassifierModel(FrozenModel[FormSettings]):
    """Predict home wins with a classifier, from the features and the games that `logistic` learns from.

    The classifier is given a DataFrame whose columns are `modeling.features.form.FEATURES`, such as `home_net`,
    `away_pace` and `home_rest`. They are not scaled; put a scaler in a pipeline if it needs one. It is trained on the
    training and validation games together. The model cannot be saved, since that would take pickle.

    Parameters
    ----------
    estimator
        A scikit-learn classifier or pipeline with `predict_proba`. It is cloned, and so left as it is.
    settings
        How quickly a team's form forgets.

    Attributes
    ----------
    fitted_estimator
        The trained clone.

    Examples
    --------
    >>> model = ClassifierModel(RandomForestClassifier(min_samples_leaf=20, random_state=0))
    >>> predictions = model.backtest(data, "2024-25").tables["game_predictions"]
    """

    fitted_estimator: Any

    def __init__(self, estimator: Any, settings: FormSettings = USUAL_FORM) -> None:
        super().__init__(settings)
        _require_estimator(estimator)
        self.estimator = estimator

    def _train(self, history: History, progress: Progress) -> None:
        progress(0, f"Training {type(self.estimator).__name__}")
        self.fitted_estimator = train_classifier(self.estimator, history, history.split.train_and_validation)

    def _predict(self, features: np.ndarray, fixtures: pd.DataFrame) -> np.ndarray:
        return home_win_probability(self.fitted_estimator, features)


def train_classifier(estimator: Any, history: History, games: np.ndarray) -> Any:
    """A clone of `estimator`, trained on the games of `history` that the mask `games` selects."""
    from sklearn.base import clone

    labels = history.home_won[games].astype(int)
    if len(np.unique(labels)) < 2:
        raise CourtspaceError("A classifier needs both home wins and home losses among the games that train it.")
    classifier = clone(estimator)
    classifier.fit(feature_table(history.features[games]), labels)
    # This is asked only now, because some classifiers, such as a stack, have the method only once they are fitted.
    if not hasattr(classifier, "predict_proba"):
        raise CourtspaceError(
            f"{type(estimator).__name__} has no predict_proba, and a game model must give the probability of a home "
            "win. Choose a classifier that has it, or wrap this one in scikit-learn's CalibratedClassifierCV."
        )
    return classifier


def home_win_probability(classifier: Any, features: np.ndarray) -> np.ndarray:
    """What a classifier from `train_classifier` says of games with these features, shaped (games,)."""
    return np.asarray(classifier.predict_proba(feature_table(features)))[:, HOME_WIN]


def _require_estimator(estimator: Any) -> None:
    if isinstance(estimator, type):
        raise CourtspaceError(f"Give an estimator and not its class: write {estimator.__name__}().")
    if not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")):
        raise CourtspaceError(
            f"{type(estimator).__name__} is not a scikit-learn estimator, which would have fit and get_params."
        )
