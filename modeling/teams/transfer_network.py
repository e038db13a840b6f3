"""One seed's walk through a season. This is what a worker runs."""

import numpy as np
import torch
from torch import Tensor, nn

from modeling.teams.network import EMBEDDING_SPREAD, GameNetwork, log_loss, train_network
from modeling.teams.settings import TransferSettings
from modeling.teams.transfer import SEASON_STEP, Walk
from modeling.training.loop import Problem, Schedule, require_finite, seeded, train
from modeling.training.ops import lookup, stacked_normal

FACTORS = np.linspace(0, 1, 11)
USUAL_FACTOR = 0.6  # when only one earlier season is loaded, so that none can be chosen
REFIT_STEPS = 30


def walk_season(walk: Walk, settings: TransferSettings) -> tuple[np.ndarray, float]:
    """Each arm's chances for the season's games, shaped (arms, games), and the shrinking factor."""
    with seeded(settings.seeds[0], settings.device) as device:
        network = train_network(walk.data, settings, settings.width, device)[0].cpu().requires_grad_(False)
        assert network.teams is not None
        learned, test = network.teams[0], walk.data.split.test
        features, won = torch.tensor(walk.data.features), torch.tensor(walk.data.won, dtype=torch.float32)

        def last_seasons(keys: np.ndarray) -> Tensor:
            return torch.tensor(keys[..., None] - SEASON_STEP == walk.data.known, dtype=torch.float32) @ learned

        def early_loss(factor: float) -> float:
            rows = np.flatnonzero(walk.early)
            logits = network.from_vectors(features[None, rows], factor * last_seasons(walk.keys[rows]))
            return log_loss(logits, won[rows]).mean().item()

        factor = float(min(FACTORS, key=early_loss)) if walk.early.any() else USUAL_FACTOR
        keys, teams = np.unique(walk.keys[test], return_inverse=True)
        warm = last_seasons(keys)
        cold = EMBEDDING_SPREAD * stacked_normal(network.generators, SEASON_STEP, settings.width)[0, keys % SEASON_STEP]
        spread = torch.linalg.matrix_norm(learned - learned.mean(0), 2).item() / len(learned) ** 0.5
        rows = np.flatnonzero(test)
        starts = torch.stack([cold, warm, factor * warm])
        return _refit(network, starts, spread, features[rows], teams, won[rows], walk.known), factor


def _refit(
    network: GameNetwork,
    starts: Tensor,
    spread: float,
    features: Tensor,
    teams: np.ndarray,
    won: Tensor,
    known: np.ndarray,
) -> np.ndarray:
    """Fit the vectors for every arm and refit point at once, with the body frozen.

    Each fit minimises the log loss of its games so far, plus a Gaussian pull toward its arm's start that
    has the `spread` of earlier seasons' vectors.
    """
    points, latest = np.unique(known, return_inverse=True)
    arms, count, width = starts.shape
    moves = nn.ParameterList([torch.zeros(arms, len(points), count, width)])

    def logits(point: np.ndarray, game: np.ndarray) -> Tensor:
        table = (starts[:, None] + spread * moves[0]).view(-1, width)
        rows = (np.arange(arms)[:, None, None] * len(points) + point[:, None]) * count + teams[game]
        return network.from_vectors(features[game].repeat(arms, 1)[None], lookup(table, torch.tensor(rows))).view(
            arms, -1
        )

    point, game = np.nonzero(np.arange(len(won)) < points[:, None])

    def loss(_step: int) -> Tensor:
        return (log_loss(logits(point, game), won[game]).sum() + moves[0].square().sum() / 2)[None]

    if len(game):
        train(Problem(moves, lambda: range(REFIT_STEPS), loss), Schedule([0.05], [0], epochs=1))
    return require_finite(logits(latest, np.arange(len(won))).sigmoid().detach().numpy())
