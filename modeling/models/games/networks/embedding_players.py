"""`embedding-players`: the embedding network, which also knows who played in each team's previous game."""

from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.features.fixtures import team_pairs
from modeling.features.rosters import current_rosters, last_rosters
from modeling.models.base import Artifacts, Saved
from modeling.models.games.frozen import History
from modeling.models.games.networks.inputs import GameData
from modeling.models.games.networks.model import NetworkModel
from modeling.models.games.networks.spec import EmbeddingSettings
from modeling.schema.league_data import LeagueData


class EmbeddingPlayers(NetworkModel[EmbeddingSettings]):
    """Predict a home win as `embedding` does, adding for each side the mean of its players' learned vectors.

    That mean is weighted by minutes in the team's previous game. A player who was not seen in training adds nothing.
    Only seasons with player box scores are read.

    Attributes
    ----------
    player_ids
        The players who have a vector, in the order of the vectors.
    rosters
        Each `team_id`'s latest game: each `player_id` and his `share` of its minutes.
    """

    player_ids: np.ndarray
    rosters: pd.DataFrame

    @property
    def width(self) -> int:
        return self.settings.width

    def _usable(self, data: LeagueData, season: str) -> LeagueData:
        games = data.games
        has_rosters = games.season.isin(data.player_games.season.unique())
        latest_begun = min(season, games.season.iloc[-1])
        if not has_rosters[games.season == latest_begun].any():
            raise CourtspaceError(f"This model needs rosters, which come from play-by-play; {latest_begun} has none.")
        return data.replacing(games=games[has_rosters].reset_index(drop=True))

    def _training_data(self, history: History) -> GameData:
        rosters = last_rosters(history.data)
        is_training_side = history.split.train.repeat(2)
        self.player_ids = rosters.player_id[is_training_side[rosters.row]].unique()
        self.rosters = current_rosters(history.data)
        shares = self._share_array(rosters, games=len(history.features))
        return replace(GameData.from_history(history), minute_shares=shares)

    def _minute_shares(self, fixtures: pd.DataFrame) -> np.ndarray:
        sides = pd.DataFrame({"team_id": team_pairs(fixtures).ravel()}).reset_index(names="row")
        return self._share_array(sides.merge(self.rosters), games=len(fixtures))

    def _share_array(self, rosters: pd.DataFrame, games: int) -> np.ndarray:
        """Shaped (games, 2, players). The `row` of `rosters` counts sides: two a game, home then away."""
        known = rosters[rosters.player_id.isin(self.player_ids)]
        shares = np.zeros((2 * games, len(self.player_ids)), np.float32)
        shares[known.row, pd.Index(self.player_ids).get_indexer(known.player_id)] = known.share
        return shares.reshape(games, 2, -1)

    def save(self) -> Artifacts:
        return super().save() | Artifacts({"team_rosters": self.rosters}, {"players": {"player_ids": self.player_ids}})

    def load(self, saved: Saved) -> Self:
        self.player_ids, self.rosters = saved.weights["players"]["player_ids"], saved.tables["team_rosters"]
        return super().load(saved)
