"""All that a page can change, or learn about the server. Each action checks who asks at the moment that it runs."""

import re
from collections.abc import Callable
from functools import partial

from courtspace.access import editors_only
from modeling.api.changes import games, jobs, runs
from modeling.api.jobs import Work
from modeling.api.workspaces import Workspace
from modeling.errors import CourtspaceError

WORKSPACE_NAME = r"\w[\w -]{0,59}"

submit = editors_only(jobs.submit)
cancel = editors_only(jobs.cancel)
job_log = editors_only(jobs.job_log)
stage_upload = editors_only(jobs.stage_upload)
rehearse = editors_only(jobs.rehearse)
describe_run = editors_only(runs.describe_run)
delete_run = editors_only(runs.delete_run)
promote = editors_only(runs.promote)
restore_default = editors_only(runs.restore_default)
undo_import = editors_only(games.undo_import)


def start_demo() -> None:
    """The one action that checks nobody. It is the server's own act for whoever visits first, and takes no input."""
    jobs.submit(Workspace().demo, Work(demo=True))


@editors_only
def workspace_download(workspace: Workspace) -> Callable[[], bytes]:
    from modeling.api.changes.copies import copy_whole

    return partial(copy_whole, workspace)


@editors_only
def other_workspaces(served: Workspace) -> list[str]:
    """The names of those in the same folder."""
    files = (file for file in served.path.parent.glob("*.duckdb") if file != served.path)
    return sorted(file.stem for file in files if re.fullmatch(WORKSPACE_NAME, file.stem))


@editors_only
def open_workspace(served: Workspace, name: str) -> Workspace:
    if not re.fullmatch(WORKSPACE_NAME, name):
        raise CourtspaceError("A workspace's name can have up to 60 letters, digits, spaces and dashes.")
    return Workspace(served.path.with_name(f"{name}.duckdb"))
