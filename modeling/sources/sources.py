"""Where real seasons come from, and which games to ask for."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import pandas as pd

from modeling.errors import CourtspaceError
from modeling.schema.seasons import check_season, season_label
from modeling.sources import nba

ARCHIVE_URL = "https://github.com/shufinskiy/nba_data/raw/main/datasets/"
NBA_URL = "https://cdn.nba.com/static/json/"
SCHEDULE = "staticData/scheduleLeagueV2.json"
TERMS = "NBA.com's terms, for personal and non-commercial use, govern this data."
FIRST_YEARS = {"nba": 2020, "wnba": 2022}
OPENING_MONTHS = {"nba": 10, "wnba": 5}
PLAY_IN = ("101", "111", "121", "131", "201", "211")
MOST_ABSENT = 5  # ids in a row that NBA.com lacks, after which the rest are not asked for


@dataclass(frozen=True)
class Addresses:
    archives: str
    nba: str
    pause: float  # seconds between requests to NBA.com

    @classmethod
    def from_environment(cls) -> "Addresses":
        pause = pd.to_numeric(os.environ.get("COURTSPACE_PAUSE", 1), errors="coerce")
        if not 0 <= pause <= 60:
            raise CourtspaceError("COURTSPACE_PAUSE must be a number of seconds from 0 to 60.")
        archives, live = os.environ.get("COURTSPACE_ARCHIVE_URL"), os.environ.get("COURTSPACE_NBA_URL")
        return cls(archives or ARCHIVE_URL, live or NBA_URL, float(pause))


def available_seasons(league: str) -> list[str]:
    """The last is the running one, or the one just finished."""
    last = date.today().year - (date.today().month < OPENING_MONTHS[league])
    return [season_label(year, league == "wnba") for year in range(FIRST_YEARS[league], last + 1)]


def check_available(season: str, league: str) -> str:
    seasons = available_seasons(league)
    season = check_season(season)[: 4 if league == "wnba" else None]
    if season not in seasons:
        raise CourtspaceError(f"{season} cannot be fetched. Choose from {seasons[0]} to {seasons[-1]}.")
    return season


def is_over(season: str, league: str, on: date) -> bool:
    """Late enough for the last game of any season to be in its archive."""
    year = int(season[:4])
    return on >= (date(year, 11, 15) if league == "wnba" else date(year + 1, 8, 15))


def archive_name(season: str, league: str, playoffs: bool) -> str:
    return f"{'wnba_' * (league == 'wnba')}cdnnba_{'po_' * playoffs}{season[:4]}.tar.xz"


def game_path(game_id: str) -> str:
    return f"liveData/playbyplay/playbyplay_{game_id}.json"


def lacking_ids(season: str, games: pd.DataFrame) -> Iterator[tuple[list[str], int]]:
    """Without a schedule: runs of NBA ids that `games` lacks, each with how many absences in a row end it."""
    year, have = season[2:4], set(games.game_id)
    regular = [f"002{year}{number:05d}" for number in range(1, (nba.expected_games("nba", season) or 0) + 1)]
    last = max(have.intersection(regular), default="")
    runs = [([game for game in regular if (game < last) == within], MOST_ABSENT) for within in (True, False)]
    runs += [([f"005{year}00{number}" for number in PLAY_IN], 2), ([f"006{year}00001"] * (season >= "2023"), 1)]
    winners = games.home_team_id.where(games.home_points > games.away_points, games.away_team_id)
    wins = winners.groupby([games.game_id.str[:9], winners]).size()
    decided = {series for (series, _), count in wins.items() if count >= 4}
    for stage, count in enumerate((8, 4, 2, 1), 1):
        for series in (f"004{year}00{stage}{number}" for number in range(count)):
            played = [game for game in range(1, 8) if f"{series}{game}" in have]
            runs.append(([f"{series}{game}" for game in range(1, max(played) if series in decided else 8)], 1))
    return ((lacking, patience) for ids, patience in runs if (lacking := [game for game in ids if game not in have]))
