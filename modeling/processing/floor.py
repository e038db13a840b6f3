"""Who is on the floor at each play.

Keeping a set of players and updating it play by play would take a Python loop over 700,000 plays a season. Imports are
fast because a lineup is one 64-bit integer instead, which NumPy can follow through every game at once:

1. Each player in a game gets a *seat*, which is one bit. The home side has bits 0 to 31, and the away side 32 to 63.
2. A lineup is the number that has its ten players' bits set.
3. A substitution, in or out, toggles one bit, which is an exclusive or (XOR).
4. So the lineup after a play is the starters XOR every toggle so far, and that is one cumulative operation.

For example, with one side of seven players, where seat 0 is the rightmost bit::

    play           toggle     lineup after it
    (starters)                0011111
    seat 1 out     0000010    0011101
    seat 5 in      0100000    0111101
    a shot         0000000    0111101
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.processing.scoreboard import first_failure
from modeling.schema.plays import NEITHER, SUBSTITUTIONS, Play, is_any

SEATS_A_SIDE = 32
NOBODY = -1  # This stands in for a roster row where a play has no player.

# A player must be on the floor to make these plays. Technical fouls are left out, since the bench gets them too.
MADE_ON_FLOOR = (
    Play.TWO,
    Play.THREE,
    Play.FREE_THROW,
    Play.TECHNICAL_FREE_THROW,
    Play.TURNOVER,
    Play.FOUL,
    Play.OFFENSIVE_REBOUND,
    Play.DEFENSIVE_REBOUND,
    Play.STEAL,
    Play.BLOCK,
)
# The feed sometimes lists these after the substitution that followed them.
LOGGED_LATE = (Play.FOUL, Play.TECHNICAL_FREE_THROW)


@dataclass
class Floor:
    """The lineups of some games, play by play.

    Attributes:
        roster: A row for each player who took the floor in a game, with `game`, `side`, `player`, `starter` and `seat`.
        roster_row: For each play, the row of `roster` that holds its player, or `NOBODY`.
        credited_lineup: For each play, the lineup that its points count for, as bits.
        problems: The reason, indexed by game, for each game whose lineups cannot be trusted.
    """

    roster: pd.DataFrame
    roster_row: np.ndarray
    credited_lineup: np.ndarray
    problems: pd.Series

    def roster_rows(self, game: np.ndarray, lineups: np.ndarray) -> np.ndarray:
        """Unpack lineups into rows of `roster`, shaped (lineups, side, 5) and in order of player id.

        Both arguments have one entry for each lineup.
        """
        row_at_seat = np.zeros((self.roster.game.max() + 1, 2 * SEATS_A_SIDE), np.int32)
        row_at_seat[self.roster.game, self.roster.seat] = np.arange(len(self.roster))
        return row_at_seat[game[:, None], _occupied_seats(lineups)].reshape(-1, 2, 5)


def track_lineups(plays: pd.DataFrame) -> Floor:
    """Follow the substitutions from the starters, and check the lineups against who makes each play."""
    roster, roster_row = _seat_players(plays)
    seat_bit = np.uint64(1) << roster.seat.to_numpy(np.uint64)
    player_bit = np.append(seat_bit, np.uint64(0))[roster_row]  # NOBODY indexes the appended zero, which has no bit.

    starters = np.zeros(plays.game.max() + 1, np.uint64)
    np.bitwise_or.at(starters, roster.game[roster.starter], seat_bit[roster.starter])
    toggles = np.where(is_any(plays, *SUBSTITUTIONS), player_bit, np.uint64(0))
    lineup_after = _apply_toggles(starters, toggles, plays.game.to_numpy())

    problems = _find_problems(plays, roster, player_bit, lineup_after)
    return Floor(roster, roster_row, lineup_after[_credited_play(plays)], problems)


def latest_where(condition: np.ndarray) -> np.ndarray:
    """Give for each position the latest position up to it at which `condition` holds, or 0 if there is none.

    For example, ``[False, True, False, True, False]`` gives ``[0, 1, 1, 3, 3]``.
    """
    positions = np.arange(len(condition), dtype=np.int32)
    return np.maximum.accumulate(np.where(condition, positions, 0))


def _seat_players(plays: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """Make the `roster` and the `roster_row` of a `Floor`. Within a side, seats go in order of player id."""
    has_player = (plays.player.to_numpy() > 0) & (plays.side.to_numpy() != NEITHER)
    sightings = np.flatnonzero(is_any(plays, *SUBSTITUTIONS, *MADE_ON_FLOOR) & has_player)
    by_player = plays[["game", "side", "player", "kind"]].iloc[sightings].groupby(["game", "side", "player"])

    # A starter makes a play or leaves before he ever enters.
    roster = (by_player.kind.first() != Play.SUB_IN).rename("starter").reset_index()
    place_in_side = roster.groupby(["game", "side"]).cumcount()
    # Players beyond the last seat share it, and `_find_problems` then refuses their game.
    roster["seat"] = roster.side * SEATS_A_SIDE + place_in_side.clip(upper=SEATS_A_SIDE - 1)

    roster_row = np.full(len(plays), NOBODY)
    roster_row[sightings] = by_player.ngroup()
    return roster, roster_row


def _apply_toggles(starters: np.ndarray, toggles: np.ndarray, game: np.ndarray) -> np.ndarray:
    """Give the lineup after each play, from each game's `starters` and each play's `toggles` and `game`."""
    toggled_so_far = np.bitwise_xor.accumulate(toggles)
    # That runs on from one game into the next. XOR undoes itself, so applying the earlier games again removes them.
    first_play = np.searchsorted(game, np.arange(len(starters)))
    toggled_in_earlier_games = toggled_so_far[first_play] ^ toggles[first_play]
    return toggled_so_far ^ (starters ^ toggled_in_earlier_games)[game]


def _occupied_seats(lineups: np.ndarray) -> np.ndarray:
    """Give the positions of each lineup's ten bits, lowest first, shaped (lineups, 10)."""
    seats = np.empty((len(lineups), 10), np.uint8)
    remaining = lineups
    for slot in range(10):
        lowest_bit = remaining & -remaining  # Negating keeps the lowest set bit and inverts all above it.
        bits_below = lowest_bit - np.uint64(1)
        seats[:, slot] = np.bitwise_count(bits_below)
        remaining = remaining ^ lowest_bit
    return seats


def _find_problems(
    plays: pd.DataFrame, roster: pd.DataFrame, player_bit: np.ndarray, lineup_after: np.ndarray
) -> pd.Series:
    """Give the first contradiction in each game that has one, indexed by game."""
    game, kind = plays.game.to_numpy(), plays.kind.to_numpy()
    needs_floor = is_any(plays, *MADE_ON_FLOOR)
    is_on_floor = (lineup_after & player_bit) > 0
    is_on_bench = (player_bit > 0) & ~is_on_floor
    away_lineup = lineup_after >> np.uint64(SEATS_A_SIDE)
    is_five_a_side = (np.bitwise_count(lineup_after) == 10) & (np.bitwise_count(away_lineup) == 5)
    # A player who enters while he is already playing is toggled off the floor, and the reverse.
    is_toggled_wrongly = is_any(plays, *SUBSTITUTIONS) & (is_on_floor != (kind == Play.SUB_IN))
    crowded_games = roster.game[roster.duplicated(["game", "seat"])]
    failures = {
        "its substitutions contradict each other": is_toggled_wrongly,
        "a side does not have five players": (needs_floor | (kind == Play.HEAVE)) & ~is_five_a_side,
        "a player acts while on the bench": needs_floor & is_on_bench & ~is_any(plays, *LOGGED_LATE),
        "a side lists too many players": np.isin(game, crowded_games),
    }

    failed = np.flatnonzero(np.any(list(failures.values()), axis=0))
    reasons = pd.Series(first_failure({reason: mask[failed] for reason, mask in failures.items()}), dtype="str")
    periods = plays.period.to_numpy()[failed].astype(str)
    return (reasons + " in period " + periods).groupby(game[failed]).first()


def _credited_play(plays: pd.DataFrame) -> np.ndarray:
    """Give for each play the play whose lineup it counts for: the foul for a free throw, and otherwise itself."""
    kind, game, elapsed = plays.kind.to_numpy(), plays.game.to_numpy(), plays.elapsed.to_numpy()
    credited = np.arange(len(plays))
    for throw_kind, foul_kind in ((Play.FREE_THROW, Play.FOUL), (Play.TECHNICAL_FREE_THROW, Play.TECHNICAL_FOUL)):
        throws = np.flatnonzero(kind == throw_kind)
        fouls = latest_where(kind == foul_kind)[throws]
        is_same_stoppage = (game[fouls] == game[throws]) & (elapsed[fouls] == elapsed[throws])
        credited[throws] = np.where(is_same_stoppage, fouls, throws)
    return credited
