"""Player and team box scores, counted from the plays."""

import numpy as np
import pandas as pd

from modeling.processing.floor import NOBODY, Floor
from modeling.schema.plays import AWAY, HOME, NEITHER, Play, is_any


def box_counts(plays: pd.DataFrame) -> dict[str, np.ndarray]:
    """Say what each play adds to each column of a box score. As in the official one, a team rebound adds nothing."""
    points = plays.points.to_numpy()
    by_player = plays.player.to_numpy() > 0
    return {
        "points": points,
        "field_goals_made": points >= 2,
        "field_goals_attempted": is_any(plays, Play.TWO, Play.THREE),
        "threes_made": points == 3,
        "threes_attempted": is_any(plays, Play.THREE),
        "free_throws_made": points == 1,
        "free_throws_attempted": is_any(plays, Play.FREE_THROW, Play.TECHNICAL_FREE_THROW),
        "offensive_rebounds": is_any(plays, Play.OFFENSIVE_REBOUND) & by_player,
        "defensive_rebounds": is_any(plays, Play.DEFENSIVE_REBOUND) & by_player,
        "assists": (points >= 2) & (plays.assist.to_numpy() > 0),
        "steals": is_any(plays, Play.STEAL),
        "blocks": is_any(plays, Play.BLOCK),
        "turnovers": is_any(plays, Play.TURNOVER),
        "fouls": is_any(plays, Play.FOUL),
    }


def team_boxes(plays: pd.DataFrame) -> pd.DataFrame:
    """Make a row for each `game` and `side`, with its box score and the game's length in `minutes`."""
    game_count = plays.game.max() + 1
    game, side = plays.game.to_numpy(), plays.side.to_numpy()
    table = pd.DataFrame({"game": np.arange(game_count).repeat(2), "side": np.tile([HOME, AWAY], game_count)})
    row_of_team = np.arange(len(table)).reshape(game_count, 2)
    row_of_play = np.where(side == NEITHER, NOBODY, row_of_team[game, side])
    table = table.assign(**_sum_counts(plays, row_of_play, len(table)))
    minutes = (_game_seconds(plays) / 60).rename("minutes")
    return table.join(minutes, on="game", how="inner")  # This also drops the games that have no plays here.


def player_boxes(plays: pd.DataFrame, floor: Floor) -> pd.DataFrame:
    """Make a row for each player in each game, with his box score, `seconds` and `plus_minus`."""
    table = floor.roster.drop(columns="seat").assign(**_sum_counts(plays, floor.roster_row, len(floor.roster)))
    return table.assign(
        assists=_assists(plays, floor.roster),  # The sum above gave each assist to the player who scored.
        seconds=_seconds_played(plays, floor),
        plus_minus=_plus_minus(plays, floor),
    )


def _sum_counts(plays: pd.DataFrame, row_of_play: np.ndarray, row_count: int) -> dict[str, np.ndarray]:
    """Add each play's counts to its row of a box score, unless that row is `NOBODY`."""
    has_row = row_of_play != NOBODY
    totals = {}
    for name, counts in box_counts(plays).items():
        counted = np.flatnonzero(has_row & (counts > 0))
        totals[name] = np.bincount(row_of_play[counted], counts[counted], row_count).astype(np.int16)
    return totals


def _game_seconds(plays: pd.DataFrame) -> pd.Series:
    return plays.groupby("game").elapsed.max()


def _assists(plays: pd.DataFrame, roster: pd.DataFrame) -> np.ndarray:
    by_passer = plays[box_counts(plays)["assists"]].groupby(["game", "side", "assist"]).size()
    return by_passer.reindex(pd.MultiIndex.from_frame(roster[["game", "side", "player"]])).fillna(0).to_numpy()


def _seconds_played(plays: pd.DataFrame, floor: Floor) -> pd.Series:
    """Add up the times at which each player left the floor, and subtract those at which he entered.

    A starter enters at time zero, and whoever finishes the game leaves at its end.
    """
    roster = floor.roster
    subs = np.flatnonzero(is_any(plays, Play.SUB_IN, Play.SUB_OUT) & (floor.roster_row != NOBODY))
    row, elapsed = floor.roster_row[subs], plays.elapsed.to_numpy()[subs]
    exit_sign = np.where(plays.kind.to_numpy()[subs] == Play.SUB_OUT, 1, -1)

    exit_times_less_entry_times = np.bincount(row, exit_sign * elapsed, len(roster))
    exits_less_entries = np.bincount(row, exit_sign, len(roster))
    finishes_game = roster.starter.astype(int) - exits_less_entries == 1
    final_exit_time = roster.game.map(_game_seconds(plays)).where(finishes_game, 0)
    return (exit_times_less_entry_times + final_exit_time).round(2)


def _plus_minus(plays: pd.DataFrame, floor: Floor) -> np.ndarray:
    scoring = np.flatnonzero(plays.points.to_numpy())
    game, side, points = (plays[name].to_numpy()[scoring] for name in ("game", "side", "points"))
    ten_on_floor = floor.roster_rows(game, floor.credited_lineup[scoring])
    home_gain = np.where(side == HOME, points, -points)
    home_margin = np.bincount(ten_on_floor.ravel(), home_gain.repeat(10), len(floor.roster))
    return np.where(floor.roster.side == HOME, home_margin, -home_margin)
