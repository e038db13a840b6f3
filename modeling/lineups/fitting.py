"""One lineup network through the training loop. This is what a worker runs."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from modeling.lineups.networks import NETWORKS, predict_parts
from modeling.lineups.sample import Rows
from modeling.lineups.search import Fitted, Order
from modeling.training.loop import (
    Diverged,
    Problem,
    Schedule,
    mixed_precision,
    require_finite,
    seeded,
    train,
    try_members,
)

CONTEXTS = 32  # matchups into which each player is put, at each end, to rate him
MOST_POINTS = 100  # a possession; a network that predicts more has diverged, although its numbers are still finite


def fit_network(order: Order) -> Fitted:
    with seeded(order.seed, order.settings.device) as device:
        problem, schedule = _set_up(order, device)
        return _describe(order, problem.network, train(problem, schedule))


def try_network(order: Order) -> pd.DataFrame:
    """A trial's curves, without the candidates that diverged."""
    with seeded(order.seed, order.settings.device) as device:
        return try_members(*_set_up(order, device))


def _set_up(order: Order, device: torch.device) -> tuple[Problem, Schedule]:
    data, settings = order.data, order.settings
    stacked = {"members": len(order.candidates)} if len(order.candidates) > 1 else {}
    network = NETWORKS[order.network](len(data.known), **stacked).to(device)
    if data.profiles is not None:
        network.get_buffer("profiles").copy_(torch.from_numpy(data.profiles))
    free = [name for name, _ in network.named_parameters() if name.endswith(("intercept", "home"))]
    for name in free:
        nn.init.constant_(network.get_parameter(name), data.training.mean if name.endswith("intercept") else 0)

    players = data.known.encode(data.training.players)
    rows, rng = data.training, np.random.default_rng(order.seed)
    steps = min(math.ceil(rows.weight.sum() / settings.batch_size), len(rows))
    floats = np.stack([rows.sign, rows.target, rows.weight * steps / rows.weight.sum()])
    columns = [
        torch.tensor(players, device=device),
        *torch.tensor(floats, dtype=torch.float32, device=device),
    ]
    floor = rows.spread / rows.weight.sum()

    def batches() -> Iterator[tuple[Tensor, ...]]:
        # Equal counts of rows hold `batch_size` possessions on average, and keep to one compiled kernel shape.
        shuffled = torch.from_numpy(rng.permutation(len(rows)))
        return zip(*(column[shuffled].tensor_split(steps) for column in columns))

    def loss(batch: tuple[Tensor, ...]) -> Tensor:
        players, sign, target, weight = batch
        with mixed_precision(device):
            additive, residual = network(players, sign)
        return (additive.float() + residual - target).square() @ weight + floor

    def validate(rows: Rows) -> Tensor:
        parts = predict_parts(network, data.known.encode(rows.players), rows.sign)
        with np.errstate(over="ignore", invalid="ignore"):
            return torch.from_numpy(np.where(_is_plausible(parts), rows.mse(parts.sum(0)), np.inf))

    rates, decays = zip(*order.candidates)
    stop_on = order.validation
    schedule = Schedule(rates, decays, order.epochs, None if stop_on is None else settings.patience, undecayed=free)
    return Problem(network, batches, loss, None if stop_on is None else partial(validate, stop_on)), schedule


def _is_plausible(parts: np.ndarray) -> np.ndarray:
    """By member, whether all its predictions, shaped (2, members, rows), are numbers of a possible size."""
    return (np.abs(parts) <= MOST_POINTS).all(axis=(0, 2))


def _describe(order: Order, network: nn.Module, curves: pd.DataFrame) -> Fitted:
    """A trained network's weights and predictions."""
    data = order.data

    def predict(rows: Rows) -> np.ndarray:
        parts = predict_parts(network, data.known.encode(rows.players), rows.sign)
        if not _is_plausible(parts).all():
            raise Diverged
        return parts[:, 0]

    weights = {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}
    parameters = sum(parameter.numel() for parameter in network.parameters())
    fitted = Fitted(curves, parameters, weights | {"player_ids": data.known.ids})
    fitted.test_parts = predict(data.test)
    if order.describes:
        players = data.known.encode(data.training.players)
        fitted.training_parts = predict(data.training)
        fitted.effects = require_finite(_player_effects(network, players, data.training, len(data.known)))
    return fitted


def _player_effects(network: nn.Module, players: np.ndarray, rows: Rows, count: int) -> np.ndarray:
    """The mean prediction with each player put into the same real matchups, on offense and on defense."""
    rng = np.random.default_rng(0)
    chosen = rng.choice(len(rows), CONTEXTS, p=rows.weight / rows.weight.sum())
    lineups = np.tile(players[chosen], (2, count - 1, 1, 1))  # (end, player, context, 10)
    for end in (0, 1):
        lineups[end, :, np.arange(CONTEXTS), 5 * end + rng.integers(5, size=CONTEXTS)] = np.arange(1, count)
    signs = np.tile(rows.sign[chosen], 2 * (count - 1))
    total = predict_parts(network, lineups.reshape(-1, 10), signs).sum(0, dtype=float)
    return total.reshape(2, -1, CONTEXTS).mean(2)
