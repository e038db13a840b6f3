"""The network that predicts a home win from the two teams and their form, and its training."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn
from torch.nn import functional

from modeling.models.games.networks.inputs import GameData, SeedFit
from modeling.models.games.networks.spec import GameNetworkSettings
from modeling.schema.tables import Arrays
from modeling.training.batches import Batch, Loader
from modeling.training.curves import VALIDATION_LOSS, require_finite
from modeling.training.loop import seeded, train
from modeling.training.module import TrainingModule
from modeling.training.speedups import PooledDropout
from modeling.training.weights import count_parameters, export_weights, import_weights

DROPOUT = 0.3
INITIAL_STD = 0.01  # of a new team's or player's vector
HALVE_AFTER = 5  # The learning rate halves after this many epochs without a lower validation loss.
MAX_GRADIENT_NORM = 1


@dataclass(frozen=True)
class Games(Batch):
    """A game in each row, with the home side first. A team or player not seen in training is all zeros."""

    features: Tensor  # (games, features): both sides' form and rest
    teams: Tensor  # (games, 2, teams), one-hot
    home_won: Tensor  # (games,) 1 or 0; only the loss reads it
    minute_shares: Tensor | None = None  # (games, 2, players)

    @staticmethod
    def of(data: GameData, chosen: np.ndarray) -> "Games":
        """The games that the mask `chosen` selects."""
        return Games(
            features=torch.tensor(data.features[chosen]),
            teams=torch.tensor(data.teams[chosen]),
            home_won=torch.tensor(data.home_won[chosen], dtype=torch.float32),
            minute_shares=None if data.minute_shares is None else torch.tensor(data.minute_shares[chosen]),
        )


class GameNetwork(nn.Module):
    """Predict the log odds of a home win from who plays and from both sides' form.

    Args:
        teams: The number of teams seen in training.
        features: The number of features of a game.
        width: Of the vectors that stand for teams and players. With None, teams stay one-hot.
        players: If above zero, each side also has the mean of its players' vectors, weighted by their minutes.
    """

    def __init__(self, teams: int, features: int, width: int | None, players: int = 0) -> None:
        super().__init__()
        self.teams = _vectors(teams, width) if width else None
        self.players = _vectors(players, width) if width and players else None
        team_width = width or teams
        side_width = team_width if self.players is None else 2 * team_width
        self.body = nn.Sequential(*_block(2 * side_width + features, 128), *_block(128, 64), nn.Linear(64, 1))

    def forward(self, games: Games) -> Tensor:
        sides = games.teams if self.teams is None else games.teams @ self.teams  # (games, 2, teams or width)
        if self.players is not None and games.minute_shares is not None:
            rosters = games.minute_shares @ self.players  # (games, 2, width)
            sides = torch.cat([sides, rosters], dim=2)  # (games, 2, 2 * width)
        return self.from_vectors(sides, games.features)

    def from_vectors(self, sides: Tensor, features: Tensor) -> Tensor:
        """Log odds (games,) from the sides' vectors (games, 2, side width) and the features (games, features)."""
        return self.body(torch.cat([sides.flatten(1), features], dim=1)).squeeze(1)


def _vectors(count: int, width: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(count, width) * INITIAL_STD)


def _block(inputs: int, outputs: int) -> list[nn.Module]:
    return [nn.Linear(inputs, outputs), nn.BatchNorm1d(outputs), nn.ReLU(), PooledDropout(DROPOUT)]


class GameModule(TrainingModule):
    """Minimize the log loss of home wins, with Adam at a rate that halves when validation stalls."""

    def __init__(self, network: GameNetwork, learning_rate: float, weight_decay: float) -> None:
        super().__init__()
        self.network = network
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay

    def training_step(self, games: Games) -> Tensor:
        return functional.binary_cross_entropy_with_logits(self.network(games), games.home_won)

    def validation_step(self, games: Games) -> None:
        loss = functional.binary_cross_entropy_with_logits(self.network(games), games.home_won)
        self.log(VALIDATION_LOSS, loss, batch_size=len(games))

    def configure_optimizers(self) -> OptimizerLRScheduler:
        adam = torch.optim.Adam(self.parameters(), self.learning_rate, weight_decay=self.weight_decay, fused=True)
        halving = torch.optim.lr_scheduler.ReduceLROnPlateau(adam, factor=0.5, patience=HALVE_AFTER - 1, threshold=0)
        return {"optimizer": adam, "lr_scheduler": {"scheduler": halving, "monitor": VALIDATION_LOSS}}


def train_network(
    data: GameData, settings: GameNetworkSettings, width: int | None, seed: int
) -> tuple[GameNetwork, pd.DataFrame]:
    """The network as it was at its best epoch, and its loss curve. Call it within `seeded`."""
    device = torch.device(settings.device)
    players = 0 if data.minute_shares is None else data.minute_shares.shape[2]
    network = GameNetwork(data.teams.shape[2], data.features.shape[1], width, players).to(device)
    training = Games.of(data, data.split.train).to(device)
    validation = Games.of(data, data.split.validation).to(device)
    curve = train(
        GameModule(network, settings.learning_rate, settings.weight_decay),
        Loader(training, math.ceil(len(training) / settings.batch_size), shuffle_seed=seed),
        Loader(validation),
        epochs=settings.epochs,
        patience=settings.patience,
        restore_best=True,
        max_gradient_norm=MAX_GRADIENT_NORM,
    )
    return network, curve


@torch.no_grad()
def home_win_chances(network: GameNetwork, games: Games) -> np.ndarray:
    device = next(network.parameters()).device
    return require_finite(network(games.to(device)).sigmoid().cpu().numpy())


def predict_with_weights(
    weights: Arrays, width: int | None, features: np.ndarray, teams: np.ndarray, minute_shares: np.ndarray | None
) -> np.ndarray:
    """A stored network's chances of a home win, on the CPU. The arrays are shaped as in `Games`."""
    players = 0 if minute_shares is None else minute_shares.shape[2]
    with torch.device("meta"):  # Drawing initial weights would disturb the seed of any training in this process.
        network = GameNetwork(teams.shape[2], features.shape[1], width, players)
    import_weights(network.to_empty(device="cpu"), weights)
    games = Games(
        features=torch.tensor(features),
        teams=torch.tensor(teams),
        home_won=torch.full((len(features),), torch.nan),  # They have not been played.
        minute_shares=None if minute_shares is None else torch.tensor(minute_shares),
    )
    return home_win_chances(network.eval(), games)


def fit_seed(data: GameData, settings: GameNetworkSettings, width: int | None, seed: int) -> SeedFit:
    """Train one network and predict the test games. This is what a worker runs."""
    with seeded(seed, settings.device):
        network, curve = train_network(data, settings, width, seed)
        chances = home_win_chances(network, Games.of(data, data.split.test))
    return SeedFit(chances, curve.assign(seed=seed), export_weights(network), count_parameters(network))
