"""The `profile-sets` network."""

import torch
from torch import Tensor, nn

from modeling.features.player_profiles import FEATURES
from modeling.models.lineups.networks.batch import Lineups, Prediction
from modeling.models.lineups.networks.parts import mlp

PROFILE_WIDTH = len(FEATURES) + 2  # A player's box-score rates, and his ratings on offense and on defense.
SIDE_WIDTH, SITUATION_WIDTH = 16, 8
GAME_TYPES, PERIODS, SITES = 2, 4, 3  # Overtime counts as the fourth period.


class ProfileSets(nn.Module):
    """Predict what frozen `dynamic` misses, from how the ten players play and from the situation.

    The buffer `profiles` is filled by the caller. A stored network has a row for each player. In training it has
    one for each player at each step of the filter, and the batch's `profile_rows` say which to read.
    """

    profiles: Tensor

    def __init__(self, profiles: int) -> None:
        super().__init__()
        self.register_buffer("profiles", torch.zeros(profiles, PROFILE_WIDTH))
        self.offense = mlp(PROFILE_WIDTH, 32, SIDE_WIDTH)
        self.defense = mlp(PROFILE_WIDTH, 32, SIDE_WIDTH)
        self.setting = nn.Parameter(torch.zeros(GAME_TYPES * PERIODS * SITES, SITUATION_WIDTH))
        self.rho = mlp(2 * SIDE_WIDTH + SITUATION_WIDTH, 64, 1, start_at_zero=True)

    def forward(self, lineups: Lineups) -> Prediction:
        rows = lineups.profile_rows
        if rows is None:
            rows = torch.cat([lineups.offense, lineups.defense], dim=1)
        profiles = self.profiles[rows]  # (rows, 10, profile)
        offense = self.offense(profiles[:, :5]).mean(1)  # (rows, 16)
        defense = self.defense(profiles[:, 5:]).mean(1)  # (rows, 16)
        situation = self._situation(lineups)  # (rows, 8)
        residual = self.rho(torch.cat([offense, defense, situation], dim=1)).squeeze(1)  # (rows,)
        return Prediction.of_residual(residual)

    def _situation(self, lineups: Lineups) -> Tensor:
        """The learned vector for each row's game type, period and site."""
        game_type = 0 if lineups.playoffs is None else lineups.playoffs.long()
        period = 0 if lineups.period is None else lineups.period.clamp(max=PERIODS) - 1
        table = self.setting.view(GAME_TYPES, PERIODS, SITES, SITUATION_WIDTH)
        return table[game_type, period, lineups.site_rows()]
