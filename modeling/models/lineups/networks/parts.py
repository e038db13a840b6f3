"""Pieces that the lineup networks share."""

from itertools import pairwise

import torch
from torch import Tensor, nn

INITIAL_STD = 0.02  # Larger new vectors validated no better, and found planted pair effects less often.


def mlp(*widths: int, start_at_zero: bool = False) -> nn.Sequential:
    """Linear layers with GELU between them. With `start_at_zero`, the untrained output is exactly zero."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.GELU()]
    layers.pop()  # The output has no activation.
    if start_at_zero:
        for parameter in layers[-1].parameters():
            nn.init.zeros_(parameter)
    return nn.Sequential(*layers)


def vectors(*shape: int) -> nn.Parameter:
    """Learned vectors that start small and random."""
    return nn.Parameter(torch.randn(shape) * INITIAL_STD)


def player_vectors(players: int, width: int) -> nn.Parameter:
    """A vector for each player. Row 0 is for the unseen: it starts at zero, and no training row reaches it."""
    table = vectors(players, width)
    nn.init.zeros_(table[0])
    return table


def by_site(at_neutral: Tensor, home_effect: Tensor) -> Tensor:
    """A vector (width,) plus the home sign times another, as the table (3, width) for `Lineups.site_rows`."""
    return torch.stack([at_neutral - home_effect, at_neutral, at_neutral + home_effect])
