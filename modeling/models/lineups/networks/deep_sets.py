"""The `deep-sets` network."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.models.lineups.networks.additive import Additive
from modeling.models.lineups.networks.batch import Lineups, Prediction
from modeling.models.lineups.networks.parts import by_site, mlp, player_vectors, vectors
from modeling.training.speedups import bag_sum

PLAYER_WIDTH, ROLE_WIDTH, TOKEN_WIDTH = 32, 8, 64


class DeepSets(nn.Module):
    """Predict points as the additive model plus rho([sum of phi(offense), sum of phi(defense), home sign]).

    The sums make the order of a side's players irrelevant (Zaheer et al., "Deep Sets", 2017).
    """

    def __init__(self, players: int) -> None:
        super().__init__()
        self.skip = Additive(players)
        self.player = player_vectors(players, PLAYER_WIDTH)
        self.role = vectors(2, ROLE_WIDTH)  # offense and defense
        self.phi = mlp(PLAYER_WIDTH + ROLE_WIDTH, TOKEN_WIDTH, TOKEN_WIDTH)
        self.rho = mlp(2 * TOKEN_WIDTH + 1, 128, 64, 1, start_at_zero=True)

    def forward(self, lineups: Lineups) -> Prediction:
        players = len(self.player)
        identities = self.player.expand(2, -1, -1)  # (2 roles, players, 32)
        roles = self.role[:, None].expand(-1, players, -1)  # (2 roles, players, 8)
        tokens = functional.gelu(self.phi(torch.cat([identities, roles], dim=2)))  # (2 roles, players, 64)
        hidden = self._first_layer_of_rho(tokens, lineups)  # (rows, 128)
        residual = self.rho[1:](hidden).squeeze(1)  # (rows,)
        return Prediction(self.skip(lineups).additive, residual)

    def _first_layer_of_rho(self, tokens: Tensor, lineups: Lineups) -> Tensor:
        """``rho[0]([sum of the offense's tokens, sum of the defense's, home sign])``, by way of a token table.

        The layer is linear, so it can run once on each token before the sums. A lineup then adds up eleven rows.
        """
        layer = cast(nn.Linear, self.rho[0])
        offense_weight, defense_weight, sign_weight = layer.weight.split(TOKEN_WIDTH, dim=1)
        offense, defense = tokens
        players = len(offense)
        sites = by_site(layer.bias, sign_weight.squeeze(1))  # (3, 128)
        table = torch.cat([offense @ offense_weight.T, defense @ defense_weight.T, sites])  # (2 * players + 3, 128)
        site_rows = 2 * players + lineups.site_rows()
        return bag_sum(table, torch.column_stack([lineups.token_rows(players), site_rows]))
