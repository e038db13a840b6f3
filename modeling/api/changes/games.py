"""Adding games to a workspace, and taking them back. Each function loads its readers only when it is called."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from modeling.errors import CourtspaceError
from modeling.progress import Progress, silent
from modeling.schema.seasons import expand_seasons
from modeling.store.imports import ImportReport, list_imports, undo_import
from modeling.store.workspace import Workspace

__all__ = ["Fetched", "fetch", "import_files", "undo_import", "undo_latest_import"]


@dataclass(frozen=True)
class Fetched:
    """What a fetch has stored, and why that is not all that was asked for, if it is not."""

    report: ImportReport
    shortfall: CourtspaceError | None = None

    def require_complete(self) -> None:
        if self.shortfall:
            raise self.shortfall


def fetch(workspace: Workspace, seasons: Sequence[str], league: str | None, progress: Progress = silent) -> Fetched:
    """Download and store seasons, or ranges of them. It raises only if none arrives."""
    from modeling.runs.fetching import IncompleteFetch, fetch_seasons

    try:
        return Fetched(fetch_seasons(workspace, expand_seasons(list(seasons)), league, progress))
    except IncompleteFetch as error:
        return Fetched(error.report, error)


def import_files(
    workspace: Workspace,
    paths: Sequence[str | Path],
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    progress: Progress = silent,
    dry_run: bool = False,
) -> ImportReport:
    """Store the games, lines or forecasts in some files: all, or none. `columns` gives the heading for each of ours."""
    from modeling.runs.importing import import_paths
    from modeling.sources.batch import ANY_FILE

    return import_paths(workspace, paths, progress, league, {ANY_FILE: columns or {}}, keep=not dry_run)


def undo_latest_import(workspace: Workspace) -> pd.DataFrame:
    """Take it back, and give its rows of `data.list_imports`."""
    imports = list_imports(workspace)
    latest = int(imports.import_id[0]) if len(imports) else None
    undo_import(workspace, latest)
    return imports[imports.import_id == latest]
