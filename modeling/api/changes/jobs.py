"""Starting and stopping work that goes on in the background, and the uploads that it reads."""

import hashlib
import re
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from modeling.errors import disk_errors
from modeling.runs.queue import Job, Queue, Work
from modeling.store.workspace import Workspace

if TYPE_CHECKING:
    from modeling.store.imports import ImportReport

UPLOAD_SECONDS = 86_400  # for which files that were never imported are kept


def submit(workspace: Workspace, work: Work) -> Job:
    """Start a job, or join the same one if it is already under way."""
    return Queue(workspace).submit(work)


def cancel(workspace: Workspace, job_id: str) -> Job:
    return Queue(workspace).cancel(job_id)


def job_log(workspace: Workspace, job: Job) -> str:
    """The end of what its process printed, which may name paths on the server."""
    return Queue(workspace).log(job)


def stage_upload(workspace: Workspace, files: Sequence[tuple[str, bytes]]) -> str:
    """Keep some files, each a name and its content, where a job can read them. Give the name of their folder."""
    workspace.require_writable()
    queue = Queue(workspace)
    _clear_old_uploads(queue)
    digests = [(name, hashlib.sha256(content).digest()) for name, content in files]
    folder = hashlib.sha256(repr(digests).encode()).hexdigest()[:16]
    with disk_errors():
        for number, (name, content) in enumerate(files):
            file = queue.uploads(folder) / f"{number:05d}" / _safe_file_name(name)
            if not file.exists():  # someone else's job may be reading it
                file.parent.mkdir(parents=True, exist_ok=True)
                draft = file.parent.with_suffix(".draft")
                draft.write_bytes(content)
                draft.replace(file)
    return folder


def rehearse(workspace: Workspace, work: Work) -> "ImportReport":
    """What importing an upload would do."""
    from modeling.runs.importing import import_paths

    files = Queue(workspace).uploaded(work.upload)
    return import_paths(workspace, files, league=work.league, columns=work.columns, keep=False)


def _clear_old_uploads(queue: Queue) -> None:
    for folder in queue.uploads("").glob("*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > UPLOAD_SECONDS:
                shutil.rmtree(folder)


def _safe_file_name(name: str) -> str:
    return re.sub(r"[/\\:\0]", "_", name).lstrip(".")[-100:] or "file"
