"""Names shared by everything that makes or reads league tables."""

from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

Tables: TypeAlias = dict[str, "pd.DataFrame"]
Arrays: TypeAlias = dict[str, "np.ndarray"]

# In memory a lineup is five columns; the workspace stores it as one list.
OFFENSE = [f"offense_{slot}" for slot in range(1, 6)]
DEFENSE = [f"defense_{slot}" for slot in range(1, 6)]

# The counts in a box score, a player's or a team's.
BOX = [
    "points",
    "field_goals_made",
    "field_goals_attempted",
    "threes_made",
    "threes_attempted",
    "free_throws_made",
    "free_throws_attempted",
    "offensive_rebounds",
    "defensive_rebounds",
    "assists",
    "steals",
    "blocks",
    "turnovers",
    "fouls",
]

# The offense's counts that each possession keeps, from which shooting luck can be told.
SHOOTING = ["threes_made", "threes_attempted", "free_throws_made", "free_throws_attempted"]

LEAGUES = {"nba": "NBA", "wnba": "WNBA", "other": "another league", "simulated": "a simulated league"}
OFFICIAL_ID = r"[01]0[1-6]\d{7}"  # the league, the type of game, the season, and a number

# Where a game came from, least trusted first. Of two copies of a game, the later source here is kept.
SOURCES = ["results", "hoopR", "game-finder", "game-log", "possessions", "play-by-play", "simulation"]


def offense_lead(possessions: "pd.DataFrame") -> "pd.Series":
    """Give the offense's lead as each possession starts. Rows must be in order of play within each `game`."""
    home_sign = possessions.home_offense  # 1 when the home side has the ball, and -1 when the away side has it
    home_gain = (possessions.offense_points - possessions.defense_points) * home_sign
    home_lead_before = home_gain.groupby(possessions.game).cumsum() - home_gain
    return home_lead_before * home_sign


def made_ids(games: "pd.DataFrame") -> "pd.Series":
    """Make ids for games that came without one, from the date and the last digits of each team's id."""
    home, away = (games[name].astype(int).astype(str).str[-6:] for name in ("home_team_id", "away_team_id"))
    return games.game_date.dt.strftime("%Y%m%d").astype("str") + "-" + home + "-" + away
