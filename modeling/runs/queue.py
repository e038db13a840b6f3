"""The job queue: a folder beside the workspace, with a JSON file and a detached process for each job.

A job outlives the page or command that asked for it. Its process alone writes its file, and a job whose
process has gone without a last word is `interrupted`. Killing that process is always safe: whatever it
stores, it stores in one transaction.
"""

import shutil
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Literal

import filelock
import psutil
from pydantic import BaseModel, Field

from modeling.errors import DISK_FULL, CourtspaceError, disk_errors
from modeling.progress import WAITING
from modeling.runs.estimates import reference_seconds
from modeling.runs.request import Request
from modeling.store.workspace import ROOT, Workspace

MOST_WAITING, MOST_KEPT = 8, 30
MOST_RUNS, MOST_HOURS = 200, 2  # in one job; the hours are those of two cores
WORKER = "modeling.runs.worker"
State = Literal["queued", "running", "finished", "failed", "cancelled", "interrupted"]


class Work(BaseModel):
    """What a job is to do: one of the first three, or training."""

    demo: bool = False
    fetch: list[str] = []  # seasons to download, import, and train the first models on
    upload: str = Field("", pattern="^[0-9a-f]*$")  # a folder of files in the queue's `uploads`
    league: str | None = None
    columns: dict[str, dict[str, str]] = {}  # by file name: the heading that stands for each of our columns
    requests: list[Request] = []

    @property
    def title(self) -> str:
        if self.fetch:
            return f"Loading {', '.join(self.fetch)}"
        if not self.requests:
            return "Demo league" if self.demo else "Import"
        models = list(dict.fromkeys(request.model for request in self.requests))
        seasons = list(dict.fromkeys(request.season for request in self.requests))
        what = ", ".join(models) if len(models) < 5 else f"{len(models)} models"
        when = ", ".join(seasons) if len(seasons) < 4 else f"{len(seasons)} seasons"
        return f"{what} for {when} ({self.requests[0].preset})"


class Shortfall(BaseModel):
    """A season that a fetch could not get, or not whole."""

    season: str
    reason: str
    has_games: bool

    @property
    def sentence(self) -> str:
        return f"{self.season} is {'incomplete' if self.has_games else 'missing'}. {self.reason}"


class Job(BaseModel):
    job_id: str = Field(pattern="^[0-9a-f]{8}$")
    work: Work
    asked_at: float
    pid: int = 0
    state: State = "queued"
    share: float = 0
    step: str = "Waiting for its turn"
    run_ids: list[str] = []
    notes: list[str] = []
    shortfalls: list[Shortfall] = []  # of a fetch
    first_models: list[Request] | None = None  # what a fetch trains, once it knows which games it has
    error: str = ""
    seconds: float = 0

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")


class Queue:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.folder = workspace, workspace.jobs_folder

    def jobs(self) -> list[Job]:
        """Newest first."""
        found = [job for file in self.folder.glob("*.json") if (job := self._read(file))]
        return sorted(found, key=lambda job: -job.asked_at)

    def submit(self, work: Work) -> Job:
        """The same job, if it is already under way, is joined."""
        if len(work.requests) > MOST_RUNS or sum(map(reference_seconds, work.requests)) > MOST_HOURS * 3600:
            raise CourtspaceError(
                f"A job can hold {MOST_RUNS} runs and about {MOST_HOURS} hours of work. Ask for less, "
                "or use `courtspace train`, which has no limit."
            )
        self.workspace.require_writable()
        with disk_errors(), self.lock():
            jobs = self.jobs()
            active = [job for job in jobs if job.active]
            for job in active:
                if job.work == work:
                    return job
            if len(active) >= MOST_WAITING:
                raise CourtspaceError(f"{MOST_WAITING} jobs are already waiting. Cancel one, or let one finish.")
            for old in [job for job in jobs if not job.active][MOST_KEPT:]:
                for file in self.folder.glob(f"{old.job_id}.*"):
                    file.unlink()
            job = Job(job_id=uuid.uuid4().hex[:8], work=work, asked_at=time.time())
            with self.file(job, "log").open("w") as log:
                command = [sys.executable, "-m", WORKER, str(self.workspace.path), job.job_id]
                job.pid = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=ROOT, start_new_session=True
                ).pid
            self.save(job)
            return job

    def cancel(self, job_id: str) -> Job:
        for job in self.jobs():
            if job.job_id == job_id and job.active:
                with suppress(OSError):  # on a full disk it will show as interrupted
                    self.file(job, "cancel").touch()
                if worker := _process(job):
                    with suppress(psutil.Error):
                        family = [worker, *worker.children(recursive=True)]
                        for process in family:
                            with suppress(psutil.Error):
                                process.kill()
                return job
        raise CourtspaceError(f"No job '{job_id}' is waiting or running.")

    def lock(self) -> filelock.BaseFileLock:
        return filelock.FileLock(self.folder / "lock")

    def file(self, job: Job, kind: str) -> Path:
        return self.folder / f"{job.job_id}.{kind}"

    def uploads(self, name: str) -> Path:
        return self.folder / "uploads" / name

    def uploaded(self, name: str) -> list[Path]:
        if not (files := sorted(self.uploads(name).glob("*/*"))):
            raise CourtspaceError("The uploaded files are gone. Upload them again.")
        return files

    def log(self, job: Job) -> str:
        file = self.file(job, "log")
        return file.read_text(errors="replace")[-5000:] if file.exists() else ""

    def save(self, job: Job) -> None:
        draft = self.file(job, "draft")
        draft.write_text(job.model_dump_json())
        draft.replace(self.file(job, "json"))

    def _read(self, file: Path) -> Job | None:
        try:
            job = Job.model_validate_json(file.read_text())
            cancelled = job.active and self.file(job, "cancel").exists()
            if cancelled or (job.active and not _process(job)):
                job = Job.model_validate_json(file.read_text())  # it may have ended just now
                ending = "cancelled" if cancelled else "interrupted"
                return job.model_copy(update={"state": ending}) if job.active else job
        except (FileNotFoundError, ValueError, CourtspaceError):
            return None  # cleared away meanwhile, or from a version with other models
        if job.active and shutil.disk_usage(self.folder).free < 1 << 16:  # then the worker has no room to say so
            job.step = f"{WAITING} {DISK_FULL}"
        return job


def _process(job: Job) -> psutil.Process | None:
    """The job's worker, if it is alive. A process that took over its id has another command line."""
    with suppress(psutil.Error):
        process = psutil.Process(job.pid)
        command = process.cmdline()
        starting = not command and 0 <= time.time() - job.asked_at < 2 and process.status() != psutil.STATUS_ZOMBIE
        if starting or (WORKER in command and job.job_id in command):
            return process
    return None
