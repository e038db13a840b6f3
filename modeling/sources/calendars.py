"""A game's season, type and site, where no official id gives them."""

import numpy as np
import pandas as pd

from modeling.schema.seasons import season_label
from modeling.schema.tables import OFFICIAL_ID
from modeling.sources import nba
from modeling.sources.batch import Context

NEW_SEASON_MONTH = 8


def place_games(games: pd.DataFrame, league: str, context: Context) -> pd.DataFrame:
    """Add `season`, and complete `game_type` and `neutral`, which a file may give for some games or none."""
    games = games.reindex(columns=games.columns.union(["game_type", "neutral"], sort=False))
    day, official = games.game_date, games.game_id.str.fullmatch(OFFICIAL_ID) & (league != "other")
    one_year = _plays_within_a_year(day, league, context)
    bubble = day.between(*nba.BUBBLE) & (league == "nba")
    start = day.dt.year - (((day.dt.month < NEW_SEASON_MONTH) | bubble) & (not one_year))
    games["season"] = pd.Series([season_label(year, one_year) for year in start], games.index, "str")
    games["game_type"] = games.game_type.astype("str")
    if league == "nba" and not official.all():
        games["game_type"] = games.game_type.mask(day.isin(pd.to_datetime(nba.CUP_FINALS)), "cup-final")
        games["game_type"] = games.game_type.mask(games.game_type.isna() & _after_the_schedule(games), "playoffs")
    games["game_type"] = games.game_type.fillna("regular")
    at_one_site = bubble | ((day.dt.year == nba.WNBA_BUBBLE_YEAR) & (league == "wnba"))
    games["neutral"] = (games.neutral == 1) | at_one_site | ((games.game_type == "cup-final") & (league == "nba"))
    if official.any():
        known = nba.describe_games(games[official])
        games.loc[official, ["season", "game_type"]] = known[["season", "game_type"]]
        games.loc[official, "neutral"] |= known.neutral
    return games


def _plays_within_a_year(day: pd.Series, league: str, context: Context) -> bool:
    if league != "other":
        return league == "wnba"
    if len(context.games):
        return len(context.games.season.iloc[0]) == 4
    return bool(day.dt.month.between(5, 8).any() and not day.dt.month.isin([11, 12, 1, 2]).any())


def _after_the_schedule(games: pd.DataFrame) -> pd.Series:
    """Where both teams have already played a whole regular season."""
    ordered = games[games.game_type != "cup-final"].sort_values("game_date")
    teams = pd.Series(ordered[["home_team_id", "away_team_id"]].to_numpy().ravel())
    before = teams.groupby([np.repeat(ordered.season.to_numpy(), 2), teams]).cumcount().to_numpy().reshape(-1, 2)
    done = pd.Series(before.min(1), ordered.index) >= ordered.season.map(nba.TEAM_GAMES).fillna(82)
    return done.reindex(games.index, fill_value=False) | games.game_date.between("2020-08-15", nba.BUBBLE[1])
