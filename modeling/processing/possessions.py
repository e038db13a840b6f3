"""Possessions, decided by the events. The feed's own `possession` field flips too early to be used."""

import numpy as np
import pandas as pd

from modeling.processing.boxscores import box_counts
from modeling.processing.floor import SUBSTITUTIONS, Floor, last_index
from modeling.schema.tables import DEFENSE, OFFENSE, SHOOTING, offense_lead
from modeling.sources.feed import Play, is_any
from modeling.sources.results import HOME

# What only the team with the ball can do. A technical free throw is not among them.
WITH_BALL = (Play.TWO, Play.THREE, Play.HEAVE, Play.FREE_THROW, Play.TURNOVER)
AND_ONE_SECONDS = 3  # how far the logged clocks of a basket and its free throw may differ


def build_possessions(plays: pd.DataFrame, floor: Floor) -> pd.DataFrame:
    game, side, points = (plays[name].to_numpy() for name in ("game", "side", "points"))
    period = np.cumsum((np.diff(game, prepend=-1) != 0) | (np.diff(plays.period, prepend=-1) != 0))
    ball = np.flatnonzero(is_any(plays, *WITH_BALL))
    opens = _opens_possession(plays, ball, period)
    first, last = ball[opens], ball[np.append(opens[1:], True)]

    # Every play joins the possession in progress, or the period's last once that has ended.
    owner = np.searchsorted(last, np.arange(len(plays))).clip(max=len(last) - 1)
    owner -= period[last[owner]] > period
    by_offense = side == side[first][owner]

    def total(values: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(values)
        return np.bincount(owner[rows], values[rows], len(first)).astype(np.int16)

    home_offense = np.where(side[first] == HOME, 1, -1).astype(np.int8)
    lineups = floor.roster.player.to_numpy()[floor.players(game[last], floor.credited[last])]
    counts = box_counts(plays)
    table = pd.DataFrame(
        {
            "game": game[first],
            "period": plays.period.to_numpy()[first],
            "home_offense": home_offense,
            **dict(zip(OFFENSE, lineups[np.arange(len(first)), side[first]].T)),
            **dict(zip(DEFENSE, lineups[np.arange(len(first)), 1 - side[first]].T)),
            "offense_points": total(points * by_offense),
            "defense_points": total(points * ~by_offense),
            "single_lineup": _single_lineup(plays, first, last, period),
            **{name: total(counts[name] * by_offense) for name in SHOOTING},
        }
    )
    return table.assign(possession_number=table.groupby("game").cumcount() + 1, offense_lead=offense_lead(table))


def _opens_possession(plays: pd.DataFrame, ball: np.ndarray, period: np.ndarray) -> np.ndarray:
    """For each play with the ball, whether the one before it belongs to another possession.

    One team can have two in a row, when the other's left no trace in the feed.
    """
    kind, side, points, elapsed = (plays[name].to_numpy() for name in ("kind", "side", "points", "elapsed"))
    before, now = ball[:-1], ball[1:]
    and_one = (kind[now] == Play.FREE_THROW) & (elapsed[now] - elapsed[before] <= AND_ONE_SECONDS)
    basket = (points[before] >= 2) & ~and_one
    rebounds = np.cumsum(kind == Play.DEFENSIVE_REBOUND)
    rebounded = (rebounds[now] > rebounds[before]) & ~and_one
    lost = (kind[before] == Play.TURNOVER) | basket | rebounded
    return np.append(True, lost | (side[now] != side[before]) | (period[now] != period[before]))


def _single_lineup(plays: pd.DataFrame, first: np.ndarray, last: np.ndarray, period: np.ndarray) -> np.ndarray:
    """False where a substitution falls between a possession's own events, or after time has run in it."""
    kind, elapsed, clock = (plays[name].to_numpy() for name in ("kind", "elapsed", "clock"))
    is_sub = is_any(plays, *SUBSTITUTIONS)
    # A possession starts at the previous one's last play, the rebound of it, or the start of the period.
    previous = np.append(0, last[:-1])
    start = np.maximum(previous, last_index(kind == Play.DEFENSIVE_REBOUND)[first])
    full_clock = pd.Series(clock).groupby(period).transform("max").to_numpy()
    start_clock = np.where(period[start] == period[first], clock[start], full_clock[first])
    # Its first event is its first play with the ball, or the foul that led to it.
    foul = last_index(kind == Play.FOUL)[first]
    own = np.where((kind[first] == Play.FREE_THROW) & (foul > start) & (elapsed[foul] == elapsed[first]), foul, first)
    sub = last_index(is_sub)[last]
    during = is_sub[sub] & (sub > start) & (period[sub] == period[first])
    return ~(during & ((sub > own) | (clock[sub] < start_clock)))
