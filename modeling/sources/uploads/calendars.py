"""A game's season, type and site, where no official id gives them."""

import pandas as pd

from modeling.schema.seasons import season_label
from modeling.schema.tables import OFFICIAL_ID
from modeling.sources.identity.context import Context
from modeling.sources.nba import facts as nba_facts

NEW_SEASON_MONTH = 8
SUMMER_MONTHS, WINTER_MONTHS = [5, 6, 7, 8], [11, 12, 1, 2]
USUAL_TEAM_GAMES = 82
BUBBLE_POSTSEASON = ("2020-08-15", nba_facts.BUBBLE[1])  # Teams had played different numbers of games by then.


def place_games(games: pd.DataFrame, league: str, context: Context) -> pd.DataFrame:
    """Add `season`, and complete `game_type` and `neutral`, which a file may give for some games or none.

    These are worked out from the dates, except that an official game id has the last word.
    """
    games = games.reindex(columns=games.columns.union(["game_type", "neutral"], sort=False))
    has_official_id = games.game_id.str.fullmatch(OFFICIAL_ID) & (league != "other")
    games["season"] = _seasons(games.game_date, league, context)

    games["game_type"] = games.game_type.astype("str")
    if league == "nba" and not has_official_id.all():
        is_cup_final = games.game_date.isin(pd.to_datetime(nba_facts.CUP_FINALS))
        games["game_type"] = games.game_type.mask(is_cup_final, "cup-final")
        games["game_type"] = games.game_type.mask(games.game_type.isna() & _is_after_regular_season(games), "playoffs")
    games["game_type"] = games.game_type.fillna("regular")
    games["neutral"] = games.neutral.eq(True) | _is_known_to_be_neutral(games, league)

    if has_official_id.any():
        official = nba_facts.describe_games(games[has_official_id])
        games.loc[has_official_id, ["season", "game_type"]] = official[["season", "game_type"]]
        games.loc[has_official_id, "neutral"] |= official.neutral
    return games


def _seasons(day: pd.Series, league: str, context: Context) -> pd.Series:
    one_year = _plays_within_a_year(day, league, context)
    start_year = day.dt.year
    if not one_year:
        began_last_year = day.dt.month < NEW_SEASON_MONTH
        if league == "nba":
            began_last_year |= day.between(*nba_facts.BUBBLE)  # The season of 2019-20 ran on into October.
        start_year = start_year.mask(began_last_year, start_year - 1)
    return pd.Series([season_label(year, one_year) for year in start_year], day.index, "str")


def _plays_within_a_year(day: pd.Series, league: str, context: Context) -> bool:
    """Say whether seasons are labeled like 2024. An unknown league's are if it plays in summer and not in winter."""
    if league != "other":
        return league == "wnba"
    if len(context.games):
        return len(context.games.season.iloc[0]) == 4
    return bool(day.dt.month.isin(SUMMER_MONTHS).any() and not day.dt.month.isin(WINTER_MONTHS).any())


def _is_known_to_be_neutral(games: pd.DataFrame, league: str) -> pd.Series:
    """Find the games of the two leagues' bubbles in 2020, and the NBA's Cup finals."""
    if league == "nba":
        return games.game_date.between(*nba_facts.BUBBLE) | (games.game_type == "cup-final")
    if league == "wnba":
        return games.game_date.dt.year == nba_facts.WNBA_BUBBLE_YEAR
    return pd.Series(False, games.index)


def _is_after_regular_season(games: pd.DataFrame) -> pd.Series:
    """Find the NBA games in which both teams have already played a whole regular season."""
    in_order = games[games.game_type != "cup-final"].sort_values("game_date")
    appearances = pd.DataFrame(
        {
            "season": in_order.season.to_numpy().repeat(2),
            "team_id": in_order[["home_team_id", "away_team_id"]].to_numpy().ravel(),
        }
    )
    games_before = appearances.groupby(["season", "team_id"]).cumcount().to_numpy().reshape(-1, 2)  # (games, side)
    season_length = in_order.season.map(nba_facts.TEAM_GAMES).fillna(USUAL_TEAM_GAMES)
    both_are_done = pd.Series(games_before.min(axis=1), in_order.index) >= season_length
    return both_are_done.reindex(games.index, fill_value=False) | games.game_date.between(*BUBBLE_POSTSEASON)
