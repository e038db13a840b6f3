"""What `one-hot`, `embedding` and `embedding-players` share: training seeds, forecasting, saving and loading."""

from abc import abstractmethod
from typing import Self, TypeVar

import numpy as np
import pandas as pd

from modeling.features.fixtures import team_pairs
from modeling.features.form import LeagueForm
from modeling.models.base import Artifacts, Saved
from modeling.models.games.frozen import FrozenModel, History
from modeling.models.games.networks.inputs import FIT_SEED, Encoding, GameData, SeedFit
from modeling.models.games.networks.spec import GameNetworkSettings
from modeling.progress import Progress
from modeling.schema.tables import Arrays
from modeling.training.workers import run_all

S = TypeVar("S", bound=GameNetworkSettings)


class NetworkModel(FrozenModel[S]):
    """Minimize the log loss of home wins with a `GameNetwork`, stopping when the validation games stop gaining.

    One network is trained for each seed. Forecasts are the first seed's; the others show stability in a backtest.

    Attributes
    ----------
    encoding
        How features and teams become the network's inputs.
    weights
        By name, each of the network's arrays, with the seeds along a first axis.
    """

    encoding: Encoding
    weights: Arrays
    _seed_fits: list[SeedFit]  # of the latest training; a loaded model has none

    @property
    @abstractmethod
    def width(self) -> int | None:
        """How many numbers stand for a team, or None if teams stay one-hot."""

    def _training_data(self, history: History) -> GameData:
        return GameData.from_history(history)

    def _minute_shares(self, fixtures: pd.DataFrame) -> np.ndarray | None:
        """Shaped (fixtures, 2, players), for a network that reads rosters."""
        return None

    def _train(self, history: History, progress: Progress) -> None:
        data = self._training_data(history)
        fits = run_all(FIT_SEED, [(data, self.settings, self.width, seed) for seed in self.settings.seeds], progress)
        self.encoding = data.encoding
        self.weights = {name: np.stack([fit.weights[name] for fit in fits]) for name in fits[0].weights}
        self._seed_fits = fits

    def _predict(self, features: np.ndarray, fixtures: pd.DataFrame) -> np.ndarray:
        from modeling.models.games.networks.network import predict_with_weights

        return predict_with_weights(
            {name: by_seed[0] for name, by_seed in self.weights.items()},
            self.width,
            features=self.encoding.standardize(features),
            teams=self.encoding.one_hot(team_pairs(fixtures)),
            minute_shares=self._minute_shares(fixtures),
        )

    def _test(self, history: History) -> Artifacts:
        """Each seed has already predicted the test games, in the worker that trained it."""
        seeds, fits = self.settings.seeds, self._seed_fits
        results = history.results({seed: fit.chances for seed, fit in zip(seeds, fits)})
        results.tables["curves"] = pd.concat([fit.curve for fit in fits], ignore_index=True)
        results.summary |= {"parameters": fits[0].parameters, "seeds": list(seeds)}
        return results

    def save(self) -> Artifacts:
        tables = self.form.tables()
        network = self.weights | {"team_ids": self.encoding.team_ids}
        scaling = {"means": self.encoding.feature_means, "stds": self.encoding.feature_stds}
        return Artifacts(tables, {"network": network, "feature_scaling": scaling})

    def load(self, saved: Saved) -> Self:
        self.weights, scaling = dict(saved.weights["network"]), saved.weights["feature_scaling"]
        self.encoding = Encoding(scaling["means"], scaling["stds"], team_ids=self.weights.pop("team_ids"))
        self._form = LeagueForm.from_tables(saved.tables, self.settings)
        return self
