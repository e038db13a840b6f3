"""Possessions as lineup models see them: grouped into matchups.

A matchup is five players on offense, five on defense, and the site. All the possessions of one matchup collapse into
one row, weighted by their number. Squared error has the same gradient on those rows as on the possessions, and a
season is a quarter of the size.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
import pandas as pd
from pandas.util import hash_array, hash_pandas_object

from modeling.errors import CourtspaceError
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import DEFENSE, OFFENSE

UNSEEN = 0  # The index that a `Vocabulary` gives to everyone who is not in it.


@dataclass(frozen=True)
class Matchups:
    """What a lineup model is asked about: in each row, ten players and their context.

    Attributes
    ----------
    players
        Player ids, shaped (rows, 10): five on offense, and then five on defense.
    home_sign
        Shaped (rows,): +1 if the offense is at home, -1 if it is away, and 0 at a neutral site.
    period, playoffs
        Shaped (rows,). None stands for the first period, and for the regular season. Most models ignore them.
    profile_rows
        Shaped (rows, 10): each player's row in a table of profiles, for a network that is trained on those.
    """

    players: np.ndarray
    home_sign: np.ndarray
    _: KW_ONLY
    period: np.ndarray | None = None
    playoffs: np.ndarray | None = None
    profile_rows: np.ndarray | None = None

    @staticmethod
    def at_neutral_site(offense: np.ndarray, defense: np.ndarray) -> "Matchups":
        """Each five of `offense` against the one in the same row of `defense`. Both are shaped (rows, 5)."""
        return Matchups(np.hstack([offense, defense]), home_sign=np.zeros(len(offense)))

    def __len__(self) -> int:
        return len(self.home_sign)

    @property
    def offense(self) -> np.ndarray:
        return self.players[:, :5]

    @property
    def defense(self) -> np.ndarray:
        return self.players[:, 5:]


@dataclass(frozen=True)
class Rows(Matchups):
    """Matchups with what happened in them.

    Attributes
    ----------
    matchup
        Each row's number among the matchups of its `Sample`, in rising order.
    weight
        The possessions that each row stands for.
    target
        Their mean net points: the offense's points, less any that the defense scored.
    within_squared_error
        The summed squared error of possessions around their row's mean, which no lineup model can explain.
    """

    matchup: np.ndarray
    weight: np.ndarray
    target: np.ndarray
    within_squared_error: float

    @property
    def mean(self) -> float:
        """The mean net points of a possession."""
        return float(np.average(self.target, weights=self.weight))

    def mse(self, prediction: np.ndarray) -> np.ndarray:
        """The mean squared error over the possessions behind the rows, of predictions shaped (..., rows)."""
        between_squared_error = (prediction - self.target) ** 2 @ self.weight
        return (between_squared_error + self.within_squared_error) / self.weight.sum()

    def less(self, base: np.ndarray) -> "Rows":
        """The same rows, whose target is what the predictions in `base` leave unexplained."""
        return replace(self, target=self.target - base)

    def weighted(self, by: np.ndarray) -> "Rows":
        """With weights multiplied. It is for fitting only, since `within_squared_error` is left as it was."""
        return replace(self, weight=self.weight * by)


class Vocabulary:
    """Numbers the players seen in training from 1, in order of id. Everyone else shares the index `UNSEEN`.

    Examples
    --------
    >>> Vocabulary(np.array([30, 10, 30])).encode(np.array([10, 20, 30]))
    array([1, 0, 2])
    """

    def __init__(self, player_ids: np.ndarray) -> None:
        self.ids = np.sort(pd.unique(player_ids.ravel()))
        self._index = pd.Index(self.ids)

    def __len__(self) -> int:
        """The number of indices, which is one more than the number of players."""
        return len(self.ids) + 1

    def encode(self, player_ids: np.ndarray) -> np.ndarray:
        """The players' indices, in the shape of `player_ids`."""
        positions = self._index.get_indexer(player_ids.ravel())  # It gives -1 for an id that is missing.
        return positions.reshape(player_ids.shape) + 1

    def is_unseen(self, player_ids: np.ndarray) -> np.ndarray:
        return self.encode(player_ids) == UNSEEN


def require_lineups(data: LeagueData, season: str) -> None:
    if not (data.lineup_games.season == season).any():
        raise CourtspaceError(f"Lineup models need play-by-play, and the workspace has none for {season}.")


def latest_lineup_season(data: LeagueData) -> str:
    """The season that a lineup model is fitted to: the latest that has a regular-season game with possessions."""
    games = data.lineup_games
    seasons = games.season[games.game_type == "regular"]
    if seasons.empty:
        raise CourtspaceError("Lineup models need play-by-play, and these data have no regular-season game with it.")
    return str(seasons.max())


def hash_fives(fives: np.ndarray) -> np.ndarray:
    """A number for each row of `fives`, shaped (rows, 5), which is the same whatever the order of its players."""
    return np.sum([hash_array(slot) for slot in fives.T], axis=0)


class Sample:
    """Some games' possessions, in order of play, from which the rows of any of those games can be taken.

    Parameters
    ----------
    games, possessions
        As in `LeagueData`.
    apart
        Columns of the possessions. Two possessions that differ in one of these never share a matchup.

    Attributes
    ----------
    games
        A set of games is given as a boolean mask over this table.
    possessions
        Without the players, and with `game` (a row of `games`), `sign`, `target` (net points) and `matchup`.
    matchups
        Numbered as they first appear. Each side's players are in order of id.
    first
        Each matchup's first possession, as a row of `possessions`.
    """

    def __init__(self, games: pd.DataFrame, possessions: pd.DataFrame, apart: Sequence[str] = ()) -> None:
        self.games = games.reset_index(drop=True)
        offense, defense = possessions[OFFENSE].to_numpy(), possessions[DEFENSE].to_numpy()

        table = possessions.drop(columns=OFFENSE + DEFENSE).reset_index(drop=True)
        codes, game_ids = pd.factorize(possessions.game_id)  # Looking up each id only once is quicker.
        table["game"] = pd.Index(self.games.game_id).get_indexer(game_ids)[codes]
        at_neutral_site = self.games.neutral.to_numpy()[table.game]
        table["sign"] = table.home_offense.mask(at_neutral_site, 0)
        table["target"] = (table.offense_points - table.defense_points).astype(float)

        identity = table[["sign", *apart]].assign(offense=hash_fives(offense), defense=hash_fives(defense))
        matchup_hash = hash_pandas_object(identity, index=False)
        self.possessions = table.assign(matchup=pd.factorize(matchup_hash)[0])
        self.first = np.flatnonzero(~matchup_hash.duplicated())
        players = np.hstack([np.sort(offense[self.first], axis=1), np.sort(defense[self.first], axis=1)])
        self.matchups = Matchups(players, table.sign.to_numpy()[self.first])

    @classmethod
    def of_season(cls, data: LeagueData, season: str) -> "Sample":
        require_lineups(data, season)
        games, possessions = data.lineup_games, data.possessions
        return cls(games[games.season == season], possessions[possessions.season == season])

    @property
    def regular_games(self) -> np.ndarray:
        """A mask over the games."""
        return (self.games.game_type == "regular").to_numpy()

    def within(self, games: np.ndarray, scored: bool = True) -> np.ndarray:
        """A mask over the possessions, for a mask over the games.

        Models are `scored` only on the possessions that one lineup played from start to finish.
        """
        in_games = games[self.possessions.game.to_numpy()]
        return in_games & self.possessions.single_lineup.to_numpy() if scored else in_games

    def game_of(self, rows: Rows) -> np.ndarray:
        """The game of each row, in a sample whose games were kept `apart`."""
        return self.possessions.game.to_numpy()[self.first[rows.matchup]]

    def rows(self, games: np.ndarray, scored: bool = True, target: np.ndarray | None = None) -> Rows:
        """A row for each matchup of some games.

        Parameters
        ----------
        games
            A mask over the games.
        scored
            Whether to keep only the possessions that models are scored on; see `within`.
        target
            A number for each of the sample's possessions, to take the place of its net points.
        """
        wanted = self.within(games, scored)
        matchup = self.possessions.matchup.to_numpy()[wanted]
        points = (self.possessions.target.to_numpy() if target is None else target)[wanted]

        counts = np.bincount(matchup)
        played = np.flatnonzero(counts)
        weight = counts[played]
        mean_points = np.bincount(matchup, points)[played] / weight
        return Rows(
            players=self.matchups.players[played],
            home_sign=self.matchups.home_sign[played],
            matchup=played,
            weight=weight,
            target=mean_points,
            within_squared_error=float(points @ points - mean_points**2 @ weight),
        )
