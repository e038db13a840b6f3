"""The training behind `style`: vectors and a linear decoder by least squares, for a stack of seeds."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse
import torch
from torch import Tensor, nn

from modeling.teams.settings import StyleSettings
from modeling.training.loop import Problem, Schedule, require_finite, seed_generators, seeded, train
from modeling.training.ops import stacked_normal

STEPS_AN_EPOCH = 10


class Style(nn.Module):
    def __init__(self, seeds: Sequence[int], teams: int, width: int, targets: int) -> None:
        super().__init__()
        generators = seed_generators(seeds)
        self.vectors = nn.Parameter(stacked_normal(generators, teams, width) * 0.1)
        self.decoder = nn.Parameter(stacked_normal(generators, width, 2 * targets) * 0.1)

    def forward(self) -> Tensor:
        """Each team's effect on its own targets and on its opponent's: (members, teams, 2 * targets)."""
        return self.vectors @ self.decoder


def fit_effects(gram: scipy.sparse.coo_array, moment: np.ndarray, settings: StyleSettings) -> np.ndarray:
    """The squared error depends on the games only through these normal equations, so a step sees them all."""
    members, (rows, targets) = len(settings.seeds), moment.shape
    with seeded(settings.seeds[0]):
        network = Style(settings.seeds, rows // 2, settings.width, targets)
        matrix = torch.sparse_coo_tensor(
            torch.tensor(np.stack(gram.coords)), gram.data, gram.shape, check_invariants=True
        )
        matrix, known = matrix.float().coalesce(), torch.tensor(moment, dtype=torch.float32)[:, None]

        def loss(_step: int) -> Tensor:
            effects = torch.cat(network().chunk(2, dim=2), 1).transpose(0, 1)  # (rows, members, targets)
            fitted = torch.sparse.mm(matrix, effects.flatten(1)).view(effects.shape)
            return (effects * (fitted - 2 * known)).sum((0, 2)) / rows

        schedule = Schedule([0.02] * members, [0] * members, settings.steps // STEPS_AN_EPOCH)
        train(Problem(network, lambda: range(STEPS_AN_EPOCH), loss), schedule)
        return require_finite(network().detach().double().numpy())
