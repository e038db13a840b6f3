"""Where NBA.com's data is downloaded from: public archives of whole seasons, and NBA.com itself for single games."""

import os
from dataclasses import dataclass

import pandas as pd

from modeling.errors import CourtspaceError

ARCHIVE_URL = "https://github.com/shufinskiy/nba_data/raw/main/datasets/"
NBA_URL = "https://cdn.nba.com/static/json/"
NBA_HEADERS = {"Referer": "https://www.nba.com/"}
SCHEDULE_PATH = "staticData/scheduleLeagueV2.json"


@dataclass(frozen=True)
class Addresses:
    """The base address of each source, and the seconds to `pause` between requests to NBA.com."""

    archives: str
    nba: str
    pause: float

    @classmethod
    def from_environment(cls) -> "Addresses":
        pause = pd.to_numeric(os.environ.get("COURTSPACE_PAUSE", 1), errors="coerce")
        if not 0 <= pause <= 60:
            raise CourtspaceError("COURTSPACE_PAUSE must be a number of seconds from 0 to 60.")
        return cls(
            archives=os.environ.get("COURTSPACE_ARCHIVE_URL") or ARCHIVE_URL,
            nba=os.environ.get("COURTSPACE_NBA_URL") or NBA_URL,
            pause=float(pause),
        )


def archive_name(season: str, league: str, game_type: str) -> str:
    """Name the archive of a season's ``regular`` games or its ``playoffs``, such as ``cdnnba_po_2024.tar.xz``."""
    league_prefix = "wnba_" if league == "wnba" else ""
    type_prefix = "po_" if game_type == "playoffs" else ""
    return f"{league_prefix}cdnnba_{type_prefix}{season[:4]}.tar.xz"


def game_path(game_id: str) -> str:
    """Give the path of one game's play-by-play under NBA.com's base address."""
    return f"liveData/playbyplay/playbyplay_{game_id}.json"
