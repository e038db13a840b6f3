"""The `additive` network."""

import torch
from torch import Tensor, nn

from modeling.models.lineups.networks.batch import Lineups, Prediction
from modeling.training.speedups import bag_sum


class Additive(nn.Module):
    """Predict points as intercept + home term + the offense's values - the defense's, with one value a player.

    Parameters
    ----------
    players
        The number of player indices, with the one for the unseen.
    copies
        Independent sets of parameters. Only `AdditiveStack` asks for more than one.
    """

    def __init__(self, players: int, copies: int = 1) -> None:
        super().__init__()
        self.value = nn.Parameter(torch.zeros(copies, players))
        self.intercept = nn.Parameter(torch.zeros(copies, 1))
        self.home = nn.Parameter(torch.zeros(copies, 1))

    def forward(self, lineups: Lineups) -> Prediction:
        points = self.points_by_copy(lineups).squeeze(0)  # (rows,)
        return Prediction(points, torch.zeros_like(points))

    def points_by_copy(self, lineups: Lineups) -> Tensor:
        players = self.value.shape[1]
        signed_values = torch.cat([self.value, -self.value], dim=1).T  # (2 * players, copies)
        on_floor = bag_sum(signed_values, lineups.token_rows(players)).T  # (copies, rows)
        return self.intercept + self.home * lineups.home_sign + on_floor  # (copies, rows)
