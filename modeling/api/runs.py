"""What is stored? `catalogue` says which of these runs the pages show."""

from dataclasses import replace

from modeling.runs.request import is_current, stale_requests
from modeling.store.runs import LONGEST_NAME, LONGEST_NOTE, Run, find_run, list_runs, load_table, table_names
from modeling.store.workspace import Workspace

__all__ = [
    "LONGEST_NAME",
    "LONGEST_NOTE",
    "Run",
    "find_run",
    "is_current",
    "list_runs",
    "load_table",
    "runs_with_staleness",
    "stale_requests",
    "table_names",
]


def runs_with_staleness(workspace: Workspace) -> list[Run]:
    """Newest first. Here a run is `stale` when its model has changed, as well as when its data has."""
    return [replace(run, stale=not is_current(run)) for run in list_runs(workspace)]
