"""The network that predicts a home win from the two teams and their form, as a stack of seeds.

Every tensor leads with the member, and activations are (members, units, games). Each member draws its
initial weights, its dropout and its order of games from its own seed, so it trains as it would alone.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.teams.embeddings import GameData, Trained
from modeling.teams.settings import GameNetworkSettings
from modeling.training.loop import Problem, Schedule, require_finite, seed_generators, seeded, train
from modeling.training.ops import stacked_dropout, stacked_normal, stacked_uniform

UNITS, DROPOUT, EMBEDDING_SPREAD = (128, 64), 0.3, 0.01


class Dense(nn.Module):
    """A `Linear` for each member, started as the stock one is."""

    def __init__(self, generators: Sequence[torch.Generator], inputs: int, outputs: int) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.weight = nn.Parameter(stacked_uniform(generators, bound, outputs, inputs))
        self.bias = nn.Parameter(stacked_uniform(generators, bound, outputs, 1))

    def forward(self, x: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, self.weight, x)


class Block(nn.Module):
    """Linear, BatchNorm, ReLU, Dropout."""

    mean: Tensor
    variance: Tensor

    def __init__(self, generators: Sequence[torch.Generator], inputs: int, outputs: int) -> None:
        super().__init__()
        members = len(generators)
        self.generators = generators
        self.dense = Dense(generators, inputs, outputs)
        self.scale = nn.Parameter(torch.ones(members, outputs))
        self.shift = nn.Parameter(torch.zeros(members, outputs))
        self.register_buffer("mean", torch.zeros(members * outputs))
        self.register_buffer("variance", torch.ones(members * outputs))

    def forward(self, x: Tensor) -> Tensor:
        x = self.dense(x)
        channels = x.flatten(0, 1)[None]  # each member's units are channels of their own
        normed = functional.batch_norm(
            channels, self.mean, self.variance, self.scale.flatten(), self.shift.flatten(), self.training
        )
        return stacked_dropout(normed.view(x.shape).relu(), DROPOUT if self.training else 0, self.generators)


class GameNetwork(nn.Module):
    """Teams enter one-hot, or through one shared table when there is a `width`. Players' vectors are optional."""

    def __init__(self, seeds: Sequence[int], teams: int, features: int, width: int | None, players: int = 0) -> None:
        super().__init__()
        self.generators = generators = seed_generators(seeds)

        def table(rows: int) -> nn.Parameter | None:
            return nn.Parameter(stacked_normal(generators, rows, width) * EMBEDDING_SPREAD) if width and rows else None

        self.teams, self.players = table(teams), table(players)
        inputs = features + 2 * (width or teams) * (2 if players else 1)
        self.body = nn.Sequential(
            Block(generators, inputs, UNITS[0]), Block(generators, *UNITS), Dense(generators, UNITS[1], 1)
        )

    def forward(self, features: Tensor, teams: Tensor, shares: Tensor | None = None) -> Tensor:
        """Logits from features (members, games, n), one-hot teams and minute shares (members, games, 2, n)."""
        sides = [teams if self.teams is None else torch.bmm(teams.flatten(1, 2), self.teams)]
        if self.players is not None and shares is not None:
            sides.append(torch.bmm(shares.flatten(1, 2), self.players))
        return self.from_vectors(features, *sides)

    def from_vectors(self, features: Tensor, *sides: Tensor) -> Tensor:
        inputs = [*(side.reshape(*features.shape[:2], -1) for side in sides), features]
        return self.body(torch.cat(inputs, 2).mT)[:, 0]


def log_loss(logits: Tensor, won: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, won.expand_as(logits), reduction="none")


def train_network(
    data: GameData, settings: GameNetworkSettings, width: int | None, device: torch.device
) -> tuple[GameNetwork, pd.DataFrame]:
    """The trained stack, a member for each seed, and its curves."""
    members = len(settings.seeds)
    players = 0 if data.shares is None else data.shares.shape[2]
    network = GameNetwork(settings.seeds, data.teams.shape[2], data.features.shape[1], width, players).to(device)
    inputs = [torch.tensor(array, device=device) for array in data.inputs]
    won = torch.tensor(data.won, dtype=torch.float32, device=device)
    shufflers = [np.random.default_rng(seed) for seed in settings.seeds]
    training = np.flatnonzero(data.split.train)

    def batches() -> Iterator[Tensor]:
        rows = torch.tensor(np.stack([rng.permutation(training) for rng in shufflers]), device=device)
        return iter(rows.tensor_split(-(-len(training) // settings.batch_size), dim=1))

    def loss(rows: Tensor) -> Tensor:
        batch = (tensor.index_select(0, rows.flatten()).unflatten(0, rows.shape) for tensor in inputs)
        return log_loss(network(*batch), won[rows]).mean(1)

    def validate() -> Tensor:
        held_out = data.split.validation
        return log_loss(logits(network, data, held_out), won[np.flatnonzero(held_out)]).mean(1)

    rates, decays = [settings.learning_rate] * members, [settings.weight_decay] * members
    schedule = Schedule(rates, decays, settings.epochs, settings.patience, halve_after=5, decoupled=False, clip=1)
    curves = train(Problem(network, batches, loss, validate), schedule)
    return network, curves.assign(seed=np.array(settings.seeds)[curves.pop("member")])


@torch.no_grad()
def logits(network: GameNetwork, data: GameData, games: np.ndarray) -> Tensor:
    anchor = next(network.parameters())
    inputs = (anchor.new_tensor(array[games]) for array in data.inputs)
    return network(*(tensor.expand(len(anchor), *tensor.shape) for tensor in inputs))


def fit_stack(data: GameData, settings: GameNetworkSettings, width: int | None) -> Trained:
    with seeded(settings.seeds[0], settings.device) as device:
        network, curves = train_network(data, settings, width, device)
        chances = require_finite(logits(network, data, data.split.test).sigmoid().cpu().numpy())
    weights = {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}
    return Trained(chances, curves, weights, sum(p[0].numel() for p in network.parameters()))
