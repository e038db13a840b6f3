"""Importing files: `sources` reads them, `processing` makes possessions of their plays, and `store` keeps them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from modeling.errors import CourtspaceError
from modeling.processing.play_by_play import process_plays
from modeling.progress import Progress, patiently, silent
from modeling.sources.batch import Batch, Reading, Understood
from modeling.sources.identity.context import Context, KnownPlayers
from modeling.sources.tables.layouts import Choices
from modeling.sources.uploads.files import read_paths
from modeling.sources.uploads.lines import forecast_numbers
from modeling.store import identities
from modeling.store import league as stored
from modeling.store.games import store_games
from modeling.store.imports import ImportReport
from modeling.store.workspace import Workspace

REAL_LEAGUES = ("nba", "wnba", "other")


def import_paths(
    workspace: Workspace,
    paths: Sequence[str | Path],
    progress: Progress = silent,
    league: str | None = None,
    columns: Mapping[str, Choices] | None = None,
    keep: bool = True,
    patient: bool = False,
) -> ImportReport:
    """Store the games in some files or folders: all of them, or none if a file is damaged.

    Args:
        workspace: Where the games go.
        paths: Files, archives and folders of any layout that Courtspace reads.
        progress: Told how far the import has come.
        league: One of `REAL_LEAGUES`. By default it is told from the teams.
        columns: Which heading holds which of our columns, by the name of the table.
        keep: If false, nothing is stored, and the report says what an import would do.
        patient: Whether to wait for a busy workspace instead of failing.
    """
    if league not in (None, *REAL_LEAGUES):
        raise CourtspaceError(f"There is no league '{league}'. Choose from: {', '.join(REAL_LEAGUES)}.")
    context = _context(workspace, league, columns or {})
    reading = read_paths([Path(path) for path in paths], process_plays, context, progress)
    if not reading.every("games") and not reading.every("outside_numbers"):
        notes = " ".join(reading.notes[:2])
        raise CourtspaceError(f"Found no finished game to import ({_why_nothing_was_read(reading)}). {notes}".strip())
    return store_reading(workspace, reading, progress, keep, patient)


def import_forecast(workspace: Workspace, forecaster: str, home_chance: pd.Series) -> ImportReport:
    """Store the home side's chance of winning some stored games, by their ids, as a file of forecasts would be."""
    games = stored.final_scores(workspace).set_index("game_id").loc[home_chance.index]
    numbers = forecast_numbers(forecaster, games, home_chance.to_numpy(float))
    source = Understood(forecaster, "forecasts from Python", len(games))
    return store_games(workspace, Reading([Batch(str(workspace.league()), numbers)], [source]))


def _context(workspace: Workspace, league: str | None, columns: Mapping[str, Choices]) -> Context:
    """Gather what the readers need to know: the user's choices, and the workspace's games, teams and players."""
    held = workspace.league()  # This refuses a file that is no workspace, before the long part.
    said = Context(league, columns=columns, league_is_said=league is not None)
    if held not in REAL_LEAGUES:
        return said
    teams, player_links = identities.recall(workspace)
    players = KnownPlayers(partial(identities.load_appearances, workspace), player_links)
    return replace(said, league=league or held, games=stored.games(workspace), teams=teams, players=players)


def store_reading(
    workspace: Workspace, reading: Reading, progress: Progress, keep: bool, patient: bool
) -> ImportReport:
    """Store what has been read, which is the last step of an import and of a fetch."""
    progress(0.95, "Storing the games")
    action = partial(store_games, workspace, reading, keep)
    return patiently(action, progress) if patient else action()


def _why_nothing_was_read(reading: Reading) -> str:
    problems = [batch.tables["import_problems"] for batch in reading.batches if "import_problems" in batch.tables]
    causes = [f"{game_id}: {reason}" for table in problems for game_id, reason in table.to_numpy()]
    for skipped in reading.skipped[:3]:
        place = f"{skipped.file}, row {skipped.row}" if skipped.row else skipped.file
        causes.append(f"{place}: {skipped.reason}")
    return "; ".join(causes[:3]) or "only regular-season, play-in, playoff and Cup games of the NBA and WNBA are read"
