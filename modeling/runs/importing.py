"""Files in, games stored."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from modeling.errors import CourtspaceError
from modeling.processing.play_by_play import parse_feed
from modeling.progress import Progress, patiently, silent
from modeling.sources.batch import Context, KnownPlayers, Reading
from modeling.sources.files import read_paths
from modeling.sources.layouts import Choices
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

    The `league` is told from the teams unless it is given. Without `keep`, this only reports what it would do.
    """
    if league not in (None, *REAL_LEAGUES):
        raise CourtspaceError(f"There is no league '{league}'. Choose from: {', '.join(REAL_LEAGUES)}.")
    reading = read_paths(
        [Path(path) for path in paths], parse_feed, _context(workspace, league, columns or {}), progress
    )
    if not reading.every("games") and not reading.every("outside_numbers"):
        raise CourtspaceError(
            f"Found no finished game to import ({_causes(reading)}). {' '.join(reading.notes[:2])}".strip()
        )
    return store(workspace, reading, progress, keep, patient)


def _context(workspace: Workspace, league: str | None, columns: Mapping[str, Choices]) -> Context:
    held = workspace.league()  # which refuses a file that is no workspace, before the long part
    said = Context(league, columns=columns, league_is_said=league is not None)
    if held not in REAL_LEAGUES:
        return said
    teams, player_links = identities.recall(workspace)
    players = KnownPlayers(partial(identities.load_appearances, workspace), player_links)
    return replace(said, league=league or held, games=stored.games(workspace), teams=teams, players=players)


def store(workspace: Workspace, reading: Reading, progress: Progress, keep: bool, patient: bool) -> ImportReport:
    progress(0.95, "Storing the games")
    action = partial(store_games, workspace, reading, keep)
    return patiently(action, progress) if patient else action()


def _causes(reading: Reading) -> str:
    problems = [batch.tables["import_problems"] for batch in reading.batches if "import_problems" in batch.tables]
    causes = [f"{game_id}: {reason}" for table in problems for game_id, reason in table.to_numpy()]
    for skipped in reading.skipped[:3]:
        place = f"{skipped.file}, row {skipped.row}" if skipped.row else skipped.file
        causes.append(f"{place}: {skipped.reason}")
    return "; ".join(causes[:3]) or "only regular-season, play-in, playoff and Cup games of the NBA and WNBA are read"
