"""The `transformer` and `transformer-pooled` networks, in which all ten players attend to each other.

Tokens have no positions, so the order of a side's players is irrelevant (Vaswani et al., "Attention Is All You
Need", 2017).
"""

import torch
from torch import Tensor, nn

from modeling.models.lineups.networks.batch import Lineups, Prediction
from modeling.models.lineups.networks.encoder_layer import WIDTH, EncoderLayer
from modeling.models.lineups.networks.parts import by_site, mlp, player_vectors, vectors


class _Transformer(nn.Module):
    def __init__(self, players: int) -> None:
        super().__init__()
        self.player = player_vectors(players, WIDTH)
        self.role = vectors(2, WIDTH)  # offense and defense
        self.first = EncoderLayer()
        self.second = EncoderLayer()

    def player_tokens(self) -> Tensor:
        """Every player's token on offense, then on defense: (2 * players, width)."""
        return (self.player + self.role[:, None]).flatten(0, 1)


class StateTransformer(_Transformer):
    """Predict what frozen `ridge` misses from a STATE token, which attends to the players and two side markers."""

    def __init__(self, players: int) -> None:
        super().__init__(players)
        self.special = vectors(3, WIDTH)  # STATE, OFFENSE and DEFENSE
        self.state = vectors(WIDTH)  # what playing at home adds to STATE
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), mlp(WIDTH, WIDTH, 1, start_at_zero=True))

    def forward(self, lineups: Lineups) -> Prediction:
        states = by_site(self.special[0], self.state)  # (3, width)
        markers = self.special[1:]  # (2, width)
        table = torch.cat([states, markers, self.player_tokens()])  # (5 + 2 * players, width)

        marker_rows = len(states) + torch.arange(2, device=table.device).expand(len(lineups), 2)
        player_rows = len(states) + len(markers) + lineups.token_rows(len(self.player))
        ids = torch.column_stack([lineups.site_rows(), marker_rows, player_rows])  # (rows, 13)

        tokens = self.first.from_table(table, ids)  # (rows, 13, width)
        state = self.second.first_token(tokens)  # (rows, width)
        return Prediction.of_residual(self.head(state).squeeze(1))


class PooledTransformer(_Transformer):
    """Predict what frozen `ridge` misses from the mean of each side's five tokens and the home sign."""

    def __init__(self, players: int) -> None:
        super().__init__(players)
        self.norm = nn.LayerNorm(WIDTH)
        self.head = mlp(2 * WIDTH + 1, WIDTH, 1, start_at_zero=True)

    def forward(self, lineups: Lineups) -> Prediction:
        ids = lineups.token_rows(len(self.player))  # (rows, 10)
        tokens = self.first.from_table(self.player_tokens(), ids)  # (rows, 10, width)
        tokens = self.second.every_token(tokens)  # (rows, 10, width)
        sides = self.norm(tokens.view(-1, 2, 5, WIDTH).mean(2))  # (rows, 2, width)
        summary = torch.column_stack([sides.flatten(1), lineups.home_sign])  # (rows, 2 * width + 1)
        return Prediction.of_residual(self.head(summary).squeeze(1))
