"""Possessions, decided by the plays. A feed's own `possession` field flips too early to be used.

A possession is a run of one team's *plays with the ball*: shots, free throws and turnovers. It ends with a basket, a
turnover, a defensive rebound or the period. An offensive rebound or the free throw of an and-one continues it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.processing.boxscores import box_counts
from modeling.processing.floor import Floor, latest_where
from modeling.schema.plays import AWAY, HOME, SUBSTITUTIONS, Play, is_any
from modeling.schema.tables import DEFENSE, OFFENSE, SHOOTING, offense_lead

# Only the team with the ball can make these plays. A technical free throw is not among them.
WITH_BALL = (Play.TWO, Play.THREE, Play.HEAVE, Play.FREE_THROW, Play.TURNOVER)
AND_ONE_SECONDS = 3  # The logged clocks of a basket and its free throw may differ by this much.


@dataclass(frozen=True)
class _Bounds:
    """Where the possessions lie among the plays."""

    first_play: np.ndarray  # For each possession, the row of its first play with the ball.
    last_play: np.ndarray  # For each possession, the row of its last.
    period_id: np.ndarray  # For each play, a number that rises with every new period of every game.


def build_possessions(plays: pd.DataFrame, floor: Floor) -> pd.DataFrame:
    """Make a row for each possession, with its ten players and the points that each side scored in it.

    The players are those credited with its last play. The defense can score only by a technical free throw.
    """
    game, side, points = (plays[name].to_numpy() for name in ("game", "side", "points"))
    bounds = _find_bounds(plays)
    first_play, last_play = bounds.first_play, bounds.last_play
    offense_side = side[first_play]
    defense_side = np.where(offense_side == HOME, AWAY, HOME)
    possession_of_play = _possession_of_each_play(bounds)
    by_offense = side == offense_side[possession_of_play]

    def total(counts: np.ndarray, among: np.ndarray) -> np.ndarray:
        counted = np.flatnonzero(among & (counts > 0))
        return np.bincount(possession_of_play[counted], counts[counted], len(first_play)).astype(np.int16)

    roster_rows = floor.roster_rows(game[last_play], floor.credited_lineup[last_play])
    player_ids = floor.roster.player.to_numpy()[roster_rows]  # (possessions, side, 5)
    each = np.arange(len(first_play))
    counts = box_counts(plays)
    table = pd.DataFrame(
        {
            "game": game[first_play],
            "period": plays.period.to_numpy()[first_play],
            "home_offense": np.where(offense_side == HOME, 1, -1).astype(np.int8),
            **dict(zip(OFFENSE, player_ids[each, offense_side].T)),
            **dict(zip(DEFENSE, player_ids[each, defense_side].T)),
            "offense_points": total(points, by_offense),
            "defense_points": total(points, ~by_offense),
            "single_lineup": _has_single_lineup(plays, bounds),
            **{name: total(counts[name], by_offense) for name in SHOOTING},
        }
    )
    return table.assign(possession_number=table.groupby("game").cumcount() + 1, offense_lead=offense_lead(table))


def _find_bounds(plays: pd.DataFrame) -> _Bounds:
    """Compare each play with the ball to the one before it, to see whether a possession ended between them.

    One team can have two possessions in a row, when the other team's left no trace in the feed.
    """
    kind, side, points, elapsed = (plays[name].to_numpy() for name in ("kind", "side", "points", "elapsed"))
    opens_period = (np.diff(plays.game, prepend=-1) != 0) | (np.diff(plays.period, prepend=-1) != 0)
    period_id = np.cumsum(opens_period)
    with_ball = np.flatnonzero(is_any(plays, *WITH_BALL))
    earlier, later = with_ball[:-1], with_ball[1:]

    is_prompt_free_throw = (kind[later] == Play.FREE_THROW) & (elapsed[later] - elapsed[earlier] <= AND_ONE_SECONDS)
    defensive_rebounds_so_far = np.cumsum(kind == Play.DEFENSIVE_REBOUND)
    was_rebounded = defensive_rebounds_so_far[later] > defensive_rebounds_so_far[earlier]
    was_basket = points[earlier] >= 2
    gave_up_ball = (kind[earlier] == Play.TURNOVER) | ((was_basket | was_rebounded) & ~is_prompt_free_throw)
    ends_between = gave_up_ball | (side[later] != side[earlier]) | (period_id[later] != period_id[earlier])

    is_first, is_last = np.append(True, ends_between), np.append(ends_between, True)
    return _Bounds(with_ball[is_first], with_ball[is_last], period_id)


def _possession_of_each_play(bounds: _Bounds) -> np.ndarray:
    """Give every play to the possession in progress, or to its period's last possession once that has ended."""
    last_play, period_id = bounds.last_play, bounds.period_id
    next_to_end = np.searchsorted(last_play, np.arange(len(period_id))).clip(max=len(last_play) - 1)
    is_in_later_period = period_id[last_play[next_to_end]] > period_id
    return np.where(is_in_later_period, next_to_end - 1, next_to_end)


def _has_single_lineup(plays: pd.DataFrame, bounds: _Bounds) -> np.ndarray:
    """Say whether the same ten played all of each possession.

    A substitution at the dead ball that opens a possession leaves it a single lineup. One that comes after the clock
    has run, or after the possession's first event, does not.
    """
    kind, elapsed, clock = (plays[name].to_numpy() for name in ("kind", "elapsed", "clock"))
    first_play, last_play, period_id = bounds.first_play, bounds.last_play, bounds.period_id

    # A possession starts at the previous one's last play, at the rebound of that play, or with the period.
    previous_last_play = np.append(0, last_play[:-1])
    start = np.maximum(previous_last_play, latest_where(kind == Play.DEFENSIVE_REBOUND)[first_play])
    full_clock = pd.Series(clock).groupby(period_id).transform("max").to_numpy()
    start_clock = np.where(period_id[start] == period_id[first_play], clock[start], full_clock[first_play])

    # Its first event is its first play with the ball or, if that is a free throw, the foul that led to it.
    foul = latest_where(kind == Play.FOUL)[first_play]
    opens_with_foul = (kind[first_play] == Play.FREE_THROW) & (foul > start) & (elapsed[foul] == elapsed[first_play])
    first_event = np.where(opens_with_foul, foul, first_play)

    is_sub = is_any(plays, *SUBSTITUTIONS)
    last_sub = latest_where(is_sub)[last_play]
    has_sub = is_sub[last_sub] & (last_sub > start) & (period_id[last_sub] == period_id[first_play])
    was_under_way = (last_sub > first_event) | (clock[last_sub] < start_clock)
    return ~(has_sub & was_under_way)
