"""All that a page can change, or learn about the server. Each action checks who asks at the moment that it runs."""

import hashlib
import re
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from courtspace.access import editors_only
from modeling.errors import CourtspaceError, disk_errors
from modeling.runs import catalogue
from modeling.runs.queue import Queue, Work
from modeling.store import imports, runs
from modeling.store.imports import ImportReport
from modeling.store.workspace import Workspace

WORKSPACE_NAME = r"\w[\w -]{0,59}"
UPLOAD_SECONDS = 86_400  # for which files that were never imported are kept

submit = editors_only(Queue.submit)
cancel = editors_only(Queue.cancel)
job_log = editors_only(Queue.log)
describe_run = editors_only(runs.describe_run)
delete_run = editors_only(runs.delete_run)
promote = editors_only(catalogue.promote)
restore_default = editors_only(catalogue.restore_default)
undo_import = editors_only(imports.undo_import)


@editors_only
def stage_upload(queue: Queue, files: Sequence[tuple[str, bytes]]) -> str:
    """Keep some files where a job can read them, and give the name of their folder."""
    queue.workspace.require_writable()
    name = hashlib.sha256(repr([(name, hashlib.sha256(data).digest()) for name, data in files]).encode()).hexdigest()[
        :16
    ]
    for old in queue.uploads("").glob("*"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > UPLOAD_SECONDS:
                shutil.rmtree(old)
    with disk_errors():
        for number, (given, content) in enumerate(files):
            file = (
                queue.uploads(name) / f"{number:05d}" / (re.sub(r"[/\\:\0]", "_", given).lstrip(".")[-100:] or "file")
            )
            if not file.exists():  # someone else's job may be reading it
                file.parent.mkdir(parents=True, exist_ok=True)
                (draft := file.parent.with_suffix(".draft")).write_bytes(content)
                draft.replace(file)
    return name


@editors_only
def rehearse(queue: Queue, work: Work) -> ImportReport:
    """What importing an upload would do."""
    from modeling.runs.importing import import_paths

    files = queue.uploaded(work.upload)
    return import_paths(queue.workspace, files, league=work.league, columns=work.columns, keep=False)


@editors_only
def workspace_download(workspace: Workspace) -> Callable[[], bytes]:
    from modeling.store.snapshot import copy_whole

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
