"""What is being trained or loaded just now? `changes.jobs` starts and stops it."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from modeling.runs.queue import MOST_RUNS, Job, Queue, Work
from modeling.store.workspace import Workspace
from modeling.training import losses

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["MOST_RUNS", "Job", "LiveLosses", "Work", "jobs_to_watch", "list_jobs", "live_losses", "went_wrong"]

RECENT_JOBS = 3


@dataclass(frozen=True)
class LiveLosses:
    """Where a job's training stands, and the losses of the latest fit that has got past its first epoch."""

    piece: str  # the trial or seed that is being trained now
    epoch: int
    curve: "pd.DataFrame"  # `piece`, `epoch`, `training` and `validation`


def list_jobs(workspace: Workspace) -> list[Job]:
    """Newest first."""
    return Queue(workspace).jobs()


def went_wrong(job: Job) -> bool:
    """Whether it ended before its time, without being canceled."""
    return job.state in ("failed", "interrupted")


def jobs_to_watch(workspace: Workspace) -> list[Job]:
    """Those under way, and then those of the latest few that went wrong."""
    jobs = list_jobs(workspace)
    return [job for job in jobs if job.active] + [job for job in jobs[:RECENT_JOBS] if went_wrong(job)]


def live_losses(workspace: Workspace, job: Job) -> LiveLosses | None:
    """None until the job has finished an epoch. Pages poll this, so the file is read only when it has grown."""
    file = Queue(workspace).file(job, "losses")
    try:
        size = file.stat().st_size
    except FileNotFoundError:
        return None
    return _read_losses(file, size)


@lru_cache(maxsize=8)
def _read_losses(file: Path, size: int) -> LiveLosses | None:
    """The `size` only tells one state of the file from another, since lines are only ever added."""
    rows = losses.read(file)
    if rows.empty:
        return None
    fit_number = (rows.epoch == 1).groupby(rows.piece).cumsum()
    past_first_epoch = rows.index[rows.epoch > 1]
    latest = past_first_epoch[-1] if len(past_first_epoch) else rows.index[-1]
    in_latest_fit = (rows.piece == rows.piece[latest]) & (fit_number == fit_number[latest])
    return LiveLosses(rows.piece.iloc[-1], rows.epoch.iloc[-1], rows[in_latest_fit])
