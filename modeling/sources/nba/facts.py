"""What is known of the NBA and the WNBA without reading a file: game ids, calendars, neutral sites and names."""

import numpy as np
import pandas as pd
from nba_api.stats.static import players as static_players

from modeling.errors import CourtspaceError
from modeling.schema.seasons import season_label
from modeling.sources.tables.cells import numbers

PREFIXES = {"00": "nba", "10": "wnba"}  # of game ids
GAME_TYPES = {"2": "regular", "4": "playoffs", "5": "play-in", "6": "cup-final"}  # by their third digit
NOT_COUNTED = "it is an exhibition, an All-Star game or another league's"

# The feed does not say where a game was played.
NEUTRAL_GAMES = {
    *("0022200439", "0022200678", "0022300172", "0022300527", "0022301229", "0022301230"),
    *("0022400147", "0022400621", "0022400633", "0022401229", "0022401230"),
    *("0022500147", "0022500578", "0022500602", "0022501229", "0022501230"),
}
BUBBLE = ("2020-07-30", "2020-10-11")
WNBA_BUBBLE_YEAR = 2020
CUP_FINALS = ["2023-12-09", "2024-12-17", "2025-12-16"]

# Regular-season games, where they were not the NBA's usual number.
SEASON_GAMES = {"1998-99": 725, "2011-12": 990, "2012-13": 1229, "2019-20": 1059, "2020-21": 1080}
SEASON_GAMES |= {"2017": 204, "2018": 203, "2019": 204, "2020": 132, "2021": 192, "2022": 216}
SEASON_GAMES |= {"2023": 240, "2024": 240, "2025": 286, "2026": 330}
TEAM_GAMES = {"1998-99": 50, "2011-12": 66, "2020-21": 72}  # where they were not 82


def expected_games(league: str | None, season: str) -> int | None:
    """Give the number of games in a whole regular season, or None where that is not known."""
    if league in PREFIXES.values() and season in SEASON_GAMES:
        return SEASON_GAMES[season]
    if league != "nba" or season < "1995":
        return None
    return 1230 if season >= "2004" else 1189  # The thirtieth team joined in 2004.


def regulation_minutes(league: str) -> int:
    return 48 if league == "nba" else 40


def game_ids(column: pd.Series) -> pd.Categorical:
    """Read game ids as text, with the leading zeros that a spreadsheet dropped."""
    codes, ids = pd.factorize(numbers(column))
    if (codes < 0).any():
        cell = column[codes < 0].iloc[0]
        raise CourtspaceError("a row has no game id" if pd.isna(cell) else f"'{cell}' is not a game id")
    return pd.Categorical.from_codes(codes, [f"{int(number):010d}" for number in ids])


def league_of(game_id: str) -> str | None:
    """Tell the league from a game id. It is None for exhibitions, All-Star games and other leagues."""
    return PREFIXES.get(game_id[:2]) if len(game_id) == 10 and game_id[2] in GAME_TYPES else None


def main_league(ids: pd.Series, held: str | None) -> str:
    """The league to read from a file that may mix several: the workspace's if it is there, or else the commonest."""
    counts = ids.map(league_of).value_counts()
    if counts.empty or held in counts:
        return held or "nba"
    return str(counts.idxmax())


def describe_games(games: pd.DataFrame) -> pd.DataFrame:
    """Add the season, type and site that follow from an official `game_id` and `game_date`."""
    short_year = games.game_id.str[3:5].astype(int)
    start_year = short_year + np.where(short_year >= 46, 1900, 2000)  # The NBA's first season began in 1946.
    is_wnba = games.game_id.str.startswith("1")
    game_type = games.game_id.str[2].map(GAME_TYPES)
    in_bubble = games.game_date.between(*BUBBLE) | (is_wnba & (start_year == WNBA_BUBBLE_YEAR))
    return games.assign(
        season=[season_label(year, one_year) for year, one_year in zip(start_year, is_wnba)],
        game_type=game_type,
        neutral=games.game_id.isin(NEUTRAL_GAMES) | ((game_type == "cup-final") & ~is_wnba) | in_bubble,
    )


def players(given: dict[int, str], league: str) -> pd.DataFrame:
    """Full names where nba_api has them, otherwise the file's own, such as ``J. Smith``."""
    listed = {"nba": static_players.get_players, "wnba": static_players.get_wnba_players}.get(league, list)()
    known = {player["id"]: player["full_name"] for player in listed}
    names = [known.get(player) or name or f"Player {player}" for player, name in given.items()]
    return pd.DataFrame({"player_id": list(given), "name": names})
