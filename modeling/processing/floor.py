"""Who is on the floor at each play.

Each player in a game gets one bit of an integer, so that a lineup is a number, a substitution flips
a bit, and a running XOR follows every game of a season at once.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.sources.feed import Play, is_any

SEATS = 32  # bits for each side: home in the low half, away in the high half

# Technical fouls are left out: coaches and players on the bench get them too.
ON_FLOOR = (
    *(Play.TWO, Play.THREE, Play.FREE_THROW, Play.TECHNICAL_FREE_THROW, Play.TURNOVER, Play.FOUL),
    *(Play.OFFENSIVE_REBOUND, Play.DEFENSIVE_REBOUND, Play.STEAL, Play.BLOCK),
)
# The feed sometimes lists these after the substitution that followed them.
LOGGED_LATE = (Play.FOUL, Play.TECHNICAL_FREE_THROW)
SUBSTITUTIONS = (Play.SUB_IN, Play.SUB_OUT)


@dataclass
class Floor:
    roster: pd.DataFrame  # game, side, player, seat, starter: a row for each player who took the floor
    member: np.ndarray  # by play: the roster row of its player, or -1
    after: np.ndarray  # by play: the lineup once it has happened
    credited: np.ndarray  # by play: the lineup that its points count for
    reasons: pd.Series  # by game, for those whose lineups cannot be trusted

    def players(self, game: np.ndarray, lineups: np.ndarray) -> np.ndarray:
        """The roster rows of each lineup, shaped (lineups, side, 5) and in order of player id."""
        rows = np.zeros((self.roster.game.max() + 1, 2 * SEATS), np.int32)
        rows[self.roster.game, self.roster.seat] = np.arange(len(self.roster))
        seats = np.empty((len(lineups), 10), np.uint8)
        for slot in range(10):
            lowest = lineups & -lineups
            seats[:, slot] = np.bitwise_count(lowest - np.uint64(1))
            lineups = lineups ^ lowest
        return rows[game[:, None], seats].reshape(-1, 2, 5)


def track(plays: pd.DataFrame) -> Floor:
    """Follow the substitutions from the starters, and hold them against who acts."""
    game, kind = plays.game.to_numpy(), plays.kind.to_numpy()
    is_sub, acts = is_any(plays, *SUBSTITUTIONS), is_any(plays, *ON_FLOOR)
    seen = np.flatnonzero((is_sub | acts) & (plays.player.to_numpy() > 0) & (plays.side.to_numpy() >= 0))
    by_player = plays[["game", "side", "player", "kind"]].iloc[seen].groupby(["game", "side", "player"])
    # A starter acts or leaves before he ever enters.
    roster = (by_player.kind.first() != Play.SUB_IN).rename("starter").reset_index()
    place = roster.groupby(["game", "side"]).cumcount()
    roster["seat"] = roster.side * SEATS + place.clip(upper=SEATS - 1)
    member = np.full(len(plays), -1)
    member[seen] = by_player.ngroup()

    bits = np.append(np.uint64(1) << roster.seat.to_numpy(np.uint64), np.uint64(0))
    starters = np.zeros(game.max() + 1, np.uint64)
    np.bitwise_or.at(starters, roster.game[roster.starter], bits[:-1][roster.starter])
    flips = bits[member] * is_sub
    flipped = np.bitwise_xor.accumulate(flips)
    opening = np.searchsorted(game, np.arange(len(starters)))
    after = flipped ^ (starters ^ flipped[opening] ^ flips[opening])[game]

    present = (after & bits[member]) > 0
    five_a_side = (np.bitwise_count(after) == 10) & (np.bitwise_count(after >> np.uint64(SEATS)) == 5)
    checks = {
        "its substitutions contradict each other": is_sub & (present != (kind == Play.SUB_IN)),
        "a side does not have five players": (acts | (kind == Play.HEAVE)) & ~five_a_side,
        "a player acts while on the bench": acts & (member >= 0) & ~present & ~is_any(plays, *LOGGED_LATE),
        "a side lists too many players": np.isin(game, roster.game[place >= SEATS]),
    }
    failed = np.flatnonzero(np.any(list(checks.values()), axis=0))
    found = pd.Series(np.select([check[failed] for check in checks.values()], list(checks), ""), dtype="str")
    reasons = (found + " in period " + plays.period.to_numpy()[failed].astype(str)).groupby(game[failed]).first()
    return Floor(roster, member, after, after[_credited_play(plays)], reasons)


def last_index(where: np.ndarray) -> np.ndarray:
    """For each position, the latest one up to it where `where` holds, or 0."""
    return np.maximum.accumulate(where * np.arange(len(where), dtype=np.int32))


def _credited_play(plays: pd.DataFrame) -> np.ndarray:
    """Free throws count for the lineup on the floor at the foul; every other play for its own."""
    kind, game, elapsed = plays.kind.to_numpy(), plays.game.to_numpy(), plays.elapsed.to_numpy()
    credited = np.arange(len(plays))
    for throw, foul in ((Play.FREE_THROW, Play.FOUL), (Play.TECHNICAL_FREE_THROW, Play.TECHNICAL_FOUL)):
        throws = np.flatnonzero(kind == throw)
        cause = last_index(kind == foul)[throws]
        credited[throws] = np.where((game[cause] == game[throws]) & (elapsed[cause] == elapsed[throws]), cause, throws)
    return credited
