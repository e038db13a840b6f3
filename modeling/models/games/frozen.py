"""Game models that learn once, from earlier seasons, and then follow a season only through the teams' form."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.game_splits import GameSplit, forecast_tables, home_won, split_history
from modeling.features.form import FEATURES, LeagueForm, follow_form
from modeling.features.settings import FormSettings
from modeling.features.team_rates import season_games
from modeling.models.base import Artifacts, Model
from modeling.models.margins import MarginDistribution
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData

S = TypeVar("S", bound=FormSettings)


@dataclass(frozen=True)
class History:
    """The games of `data`, made ready for a model that is to predict `season`."""

    data: LeagueData
    season: str
    features: np.ndarray  # (games, features), as they stood before each game
    split: GameSplit
    final_form: LeagueForm  # after the last game

    @classmethod
    def of(cls, data: LeagueData, season: str, settings: FormSettings) -> "History":
        split = split_history(data, season)
        features, final_form = follow_form(data, settings)
        return cls(data, season, features, split, final_form)

    @property
    def home_won(self) -> np.ndarray:
        return home_won(self.data.games)

    def results(self, by_seed: dict[int, np.ndarray]) -> Artifacts:
        """What every backtest stores, from each seed's probability of a home win in the test games."""
        tables = forecast_tables(self.data, self.season, self.split.test, by_seed)
        return Artifacts(tables, summary={"note": self.split.note})


class FrozenModel(Model[S]):
    """A `GameModel` whose weights are learned from the seasons before the one that it predicts.

    `split_history` says which games train and which validate. The season's own games move only the teams' form, so
    one fit serves a whole backtest, and a fit on any morning of the season forecasts as that backtest did. The
    exception is a league's first season, whose split is by shares of however many games there are.
    """

    _form: LeagueForm | None = None

    @property
    def form(self) -> LeagueForm:
        """Each team's form and last game, as the fit left them."""
        if self._form is None:
            raise CourtspaceError(f"This {type(self).__name__} has not been fitted. Call fit or backtest first.")
        return self._form

    def fit(self, data: LeagueData, progress: Progress = silent, *, season: str | None = None) -> Self:
        """Learn to predict `season`, which by default is the latest one in `data`.

        Either way the model can forecast a season that has not begun. Name that season, and its weights also learn
        from the one that has just ended, as they do in its backtest.
        """
        if data.games.empty:
            raise CourtspaceError("This model learns from earlier games, and there are none.")
        self._fit_for(data, season or data.games.season.iloc[-1], progress)
        return self

    def forecast(self, fixtures: pd.DataFrame) -> MarginDistribution:
        features = self.form.features(fixtures)
        if fixtures.empty:
            return MarginDistribution(np.empty(0))
        return MarginDistribution.from_probability(self._predict(features, fixtures))

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        season_games(data, season)  # This refuses a season without games.
        return self._test(self._fit_for(data, season, progress))

    def _fit_for(self, data: LeagueData, season: str, progress: Progress) -> History:
        history = History.of(self._usable(data, season), season, self.settings)
        self._train(history, progress)
        self._form = history.final_form
        return history

    def _usable(self, data: LeagueData, season: str) -> LeagueData:
        """The part of the data that this model can read."""
        return data

    @abstractmethod
    def _train(self, history: History, progress: Progress) -> None:
        """Learn the weights from the training and validation games."""

    @abstractmethod
    def _predict(self, features: np.ndarray, fixtures: pd.DataFrame) -> np.ndarray:
        """The probability of a home win in each fixture, whose features are given."""

    def _test(self, history: History) -> Artifacts:
        """The results of the backtest, once `_train` has run."""
        test = history.split.test
        return history.results({0: self._predict(history.features[test], history.data.games[test])})


def feature_table(features: np.ndarray) -> pd.DataFrame:
    """Features as scikit-learn takes them, with their names."""
    return pd.DataFrame(features.astype(float), columns=FEATURES)
