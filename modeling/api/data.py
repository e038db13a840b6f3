"""What is loaded: seasons, teams, players and imports?"""

from collections.abc import Sequence

import pandas as pd

from modeling.runs.coverage import coverage
from modeling.runs.queue import Job, Shortfall
from modeling.schema.tables import LEAGUES
from modeling.sources.limits import BULK_ROWS, FILE_BYTES, TABLE_ROWS, UPLOAD_MEGABYTES
from modeling.store.imports import ImportReport, describe_latest, list_imports
from modeling.store.league import players as player_names
from modeling.store.league import seasons, standings, teams, troubled_games
from modeling.store.workspace import Workspace

__all__ = [
    "BULK_ROWS",
    "FILE_BYTES",
    "LEAGUES",
    "TABLE_ROWS",
    "UPLOAD_MEGABYTES",
    "ImportReport",
    "coverage",
    "describe_latest",
    "list_imports",
    "player_names",
    "season_teams",
    "seasons",
    "seasons_with_lineups",
    "standing_shortfalls",
    "standings",
    "teams",
    "troubled_games",
]


def season_teams(workspace: Workspace, season: str) -> pd.DataFrame:
    """A season's teams by id, in order of name."""
    every_season = teams(workspace)
    return every_season[every_season.season == season].set_index("team_id")


def seasons_with_lineups(loaded: pd.DataFrame) -> list[str]:
    """Of the table that `seasons` gives, oldest first."""
    return loaded.season[loaded.with_lineups > 0].tolist()


def standing_shortfalls(fetches: Sequence[Job], loaded: pd.DataFrame) -> list[Shortfall]:
    """For each season, what its latest finished fetch lacked, unless a missing season has since arrived another way.

    `fetches` are newest first, and `loaded` is the table that `seasons` gives.
    """
    arrived = seasons_with_lineups(loaded)
    latest = {season: job for job in reversed(fetches) if job.state == "finished" for season in job.work.fetch}
    return [
        shortfall
        for season, job in sorted(latest.items())
        for shortfall in job.shortfalls
        if shortfall.season == season and (shortfall.has_games or season not in arrived)
    ]
