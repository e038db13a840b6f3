"""The possession sample.

Possessions with the same ten players and sign share a matchup. They collapse into one weighted row with
the same squared-error gradient, which makes a season a quarter of the size.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
import pandas as pd
from pandas.util import hash_array, hash_pandas_object

from modeling.errors import CourtspaceError
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import DEFENSE, OFFENSE


@dataclass(frozen=True)
class Matchups:
    players: np.ndarray  # (rows, 10) ids: five on offense, then five on defense
    sign: np.ndarray  # +1 home offense, -1 away offense, 0 at a neutral site
    _: KW_ONLY  # Only `profile-sets` reads the rest.
    period: np.ndarray | None = None
    playoffs: np.ndarray | None = None
    profile_rows: np.ndarray | None = None  # (rows, 10): each player's row in a table of profiles

    def __len__(self) -> int:
        return len(self.sign)


@dataclass(frozen=True)
class Rows(Matchups):
    """Matchups with what happened in them."""

    matchup: np.ndarray  # their numbers in the sample
    weight: np.ndarray  # possessions
    target: np.ndarray  # mean net points
    within_squared_error: float  # the squared error within matchups, which no lineup model can explain

    @property
    def mean(self) -> float:
        return float(np.average(self.target, weights=self.weight))

    def mse(self, prediction: np.ndarray) -> np.ndarray:
        """Over the possessions behind the rows; the last axis of `prediction` runs along them."""
        return ((prediction - self.target) ** 2 @ self.weight + self.within_squared_error) / self.weight.sum()

    def less(self, base: np.ndarray) -> "Rows":
        return replace(self, target=self.target - base)

    def weighted(self, by: np.ndarray) -> "Rows":
        """For fitting only, since `within_squared_error` keeps counting every possession in full."""
        return replace(self, weight=self.weight * by)


class Vocabulary:
    """Numbers the players seen in training from 1. Index 0 is everyone else."""

    def __init__(self, player_ids: np.ndarray) -> None:
        self.ids = np.sort(pd.unique(player_ids.ravel()))
        self._index = pd.Index(self.ids)

    def __len__(self) -> int:
        return len(self.ids) + 1

    def encode(self, player_ids: np.ndarray) -> np.ndarray:
        return self._index.get_indexer(player_ids.ravel()).reshape(player_ids.shape) + 1


def require_lineups(data: LeagueData, season: str) -> None:
    if not (data.lineup_games.season == season).any():
        raise CourtspaceError(f"Lineup models need play-by-play, and the workspace has none for {season}.")


class Sample:
    """Some games' possessions, in order of play.

    `possessions` gains `game` (a row of `games`), `matchup` and `target`. Matchups are numbered as they first
    appear, and possessions that differ in a column named in `apart` never share one.
    """

    def __init__(self, games: pd.DataFrame, possessions: pd.DataFrame, apart: Sequence[str] = ()) -> None:
        self.games = games.reset_index(drop=True)
        codes, ids = pd.factorize(possessions.game_id)
        table = possessions.drop(columns=OFFENSE + DEFENSE).reset_index(drop=True)
        table["game"] = pd.Index(self.games.game_id).get_indexer(ids)[codes]
        table["sign"] = table.home_offense * ~self.games.neutral.to_numpy()[table.game]
        table["target"] = (table.offense_points - table.defense_points).astype(float)
        # Summing the players' hashes names a five whatever its order.
        fives = {side[0]: sum(hash_array(possessions[name].to_numpy()) for name in side) for side in (OFFENSE, DEFENSE)}
        key = hash_pandas_object(table[["sign", *apart]].assign(**fives), index=False)
        self.possessions = table.assign(matchup=pd.factorize(key)[0])
        self.first = np.flatnonzero(~key.duplicated())  # each matchup's first possession
        sides = [np.sort(possessions[side].iloc[self.first].to_numpy(), axis=1) for side in (OFFENSE, DEFENSE)]
        self.matchups = Matchups(np.hstack(sides), table.sign.to_numpy()[self.first])

    @classmethod
    def of_season(cls, data: LeagueData, season: str) -> "Sample":
        require_lineups(data, season)
        games, possessions = data.lineup_games, data.possessions
        return cls(games[games.season == season], possessions[possessions.season == season])

    def within(self, games: np.ndarray, scored: bool = True) -> np.ndarray:
        """A mask over possessions. Only single-lineup ones are `scored`."""
        mask = games[self.possessions.game.to_numpy()]
        return mask & self.possessions.single_lineup.to_numpy() if scored else mask

    def game_of(self, rows: Rows) -> np.ndarray:
        """The game of each row, where games were kept `apart`."""
        return self.possessions.game.to_numpy()[self.first[rows.matchup]]

    def rows(self, games: np.ndarray, scored: bool = True, target: np.ndarray | None = None) -> Rows:
        """Some games' matchups. A `target` for every possession takes the place of its net points."""
        mask = self.within(games, scored)
        matchup = self.possessions.matchup.to_numpy()[mask]
        target = (self.possessions.target.to_numpy() if target is None else target)[mask]
        weight = np.bincount(matchup)
        seen = np.flatnonzero(weight)
        mean = np.bincount(matchup, target)[seen] / weight[seen]
        within_squared_error = float(target @ target - mean**2 @ weight[seen])
        return Rows(
            self.matchups.players[seen], self.matchups.sign[seen], seen, weight[seen], mean, within_squared_error
        )
