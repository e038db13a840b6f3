"""The training behind `style`: a vector for each team and season, and a linear decoder, by least squares."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse
import torch
from torch import Tensor, nn

from modeling.models.styles.spec import StyleSettings
from modeling.training.batches import Batch, Repeat
from modeling.training.curves import require_finite
from modeling.training.loop import seeded, train
from modeling.training.module import TrainingModule

STEPS_AN_EPOCH = 10
LEARNING_RATE = 0.02
INITIAL_STD = 0.1


@dataclass(frozen=True)
class NormalEquations(Batch):
    """All that the squared error needs of the games, for a design X and targets Y.

    A row is a team's effect on its own targets or, in the second half, on its opponent's.
    """

    gram: Tensor  # X'X, sparse: (2 * teams, 2 * teams)
    moment: Tensor  # X'Y: (2 * teams, targets)


class StyleModule(TrainingModule):
    """Minimize the squared error of every game's statistics, with each team's effects decoded from its vector.

    Styles describe the games that they were fitted to, so there is no validation. As a speed trick, the seeds train
    side by side along the first axis. They share no parameter and Adam treats each number by itself, so a seed
    gives what it would alone.
    """

    def __init__(self, seeds: Sequence[int], teams: int, width: int, targets: int) -> None:
        super().__init__()
        generators = [torch.Generator().manual_seed(seed) for seed in seeds]

        def by_seed(*shape: int) -> nn.Parameter:
            draws = [torch.randn(shape, generator=generator) for generator in generators]
            return nn.Parameter(torch.stack(draws) * INITIAL_STD)

        self.vectors = by_seed(teams, width)
        self.decoder = by_seed(width, 2 * targets)

    def forward(self) -> Tensor:
        """Each team's effects on its own targets and on its opponent's: (seeds, teams, 2 * targets)."""
        return self.vectors @ self.decoder

    def training_step(self, games: NormalEquations) -> Tensor:
        own, against = self().chunk(2, dim=2)  # (seeds, teams, targets) each
        effects = torch.cat([own, against], dim=1).transpose(0, 1)  # (2 * teams, seeds, targets)
        # For effects B, the squared error |XB - Y|^2 is B . (X'X B - 2 X'Y), plus a constant.
        gram_times_effects = torch.sparse.mm(games.gram, effects.flatten(1)).view(effects.shape)
        return (effects * (gram_times_effects - 2 * games.moment[:, None])).sum() / len(effects)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), LEARNING_RATE, fused=True)


def fit_effects(gram: scipy.sparse.coo_array, moment: np.ndarray, settings: StyleSettings) -> np.ndarray:
    """Fit the teams' effects, shaped (seeds, teams, 2 * targets), to the arrays that `NormalEquations` describes."""
    teams, targets = len(moment) // 2, moment.shape[1]
    with seeded(settings.seeds[0]):
        coordinates = torch.tensor(np.stack(gram.coords))
        sparse_gram = torch.sparse_coo_tensor(coordinates, gram.data, gram.shape, check_invariants=True)
        games = NormalEquations(sparse_gram.float().coalesce(), torch.tensor(moment, dtype=torch.float32))
        module = StyleModule(settings.seeds, teams, settings.width, targets)
        train(module, Repeat(games, STEPS_AN_EPOCH), epochs=settings.steps // STEPS_AN_EPOCH)
        return require_finite(module().detach().double().numpy())
