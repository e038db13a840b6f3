"""Player and team box scores, counted from the plays."""

import numpy as np
import pandas as pd

from modeling.processing.floor import Floor
from modeling.sources.feed import Play, is_any
from modeling.sources.results import AWAY, HOME


def box_counts(plays: pd.DataFrame) -> dict[str, np.ndarray]:
    """What each play adds to its team's box score. As in the official one, a team rebound adds nothing."""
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


def _totals(plays: pd.DataFrame, group: np.ndarray, groups: int) -> dict[str, np.ndarray]:
    """Box-score counts summed by `group`, leaving out the plays where it is negative."""
    counted = group >= 0
    totals = {}
    for name, values in box_counts(plays).items():
        rows = np.flatnonzero(counted & (values > 0))
        totals[name] = np.bincount(group[rows], values[rows], groups).astype(np.int16)
    return totals


def team_boxes(plays: pd.DataFrame) -> pd.DataFrame:
    games, side = plays.game.max() + 1, plays.side.to_numpy()
    totals = _totals(plays, np.where(side >= 0, 2 * plays.game + side, -1), 2 * games)
    table = pd.DataFrame({"game": np.arange(games).repeat(2), "side": np.tile([HOME, AWAY], games), **totals})
    return table.join(plays.groupby("game").elapsed.max().div(60).rename("minutes"), on="game", how="inner")


def player_boxes(plays: pd.DataFrame, floor: Floor) -> pd.DataFrame:
    roster, size = floor.roster, len(floor.roster)
    game, side, points = (plays[name].to_numpy() for name in ("game", "side", "points"))
    table = roster.assign(**_totals(plays, floor.member, size))

    assists = plays[box_counts(plays)["assists"]].groupby(["game", "side", "assist"]).size()
    table["assists"] = assists.reindex(pd.MultiIndex.from_frame(roster[["game", "side", "player"]])).to_numpy()
    table["assists"] = table.assists.fillna(0)

    # Time on the floor is every exit's time less every entry's, with the game's end as the last exit.
    leaves = is_any(plays, Play.SUB_OUT).astype(int) - is_any(plays, Play.SUB_IN)
    subs = np.flatnonzero((leaves != 0) & (floor.member >= 0))
    finishes = roster.starter - np.bincount(floor.member[subs], leaves[subs], size)
    seconds = np.bincount(floor.member[subs], (leaves * plays.elapsed.to_numpy())[subs], size)
    table["seconds"] = (seconds + finishes * roster.game.map(plays.groupby("game").elapsed.max())).round(2)

    scores = np.flatnonzero(points)
    on_floor = floor.players(game[scores], floor.credited[scores])
    for_home = np.where(side[scores] == HOME, points[scores], -points[scores])
    home_margin = np.bincount(on_floor.ravel(), for_home.repeat(10), size)
    table["plus_minus"] = np.where(roster.side == HOME, home_margin, -home_margin)
    return table.drop(columns="seat")
