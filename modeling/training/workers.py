"""Independent pieces of training (trials, seeds and seasons), run side by side through joblib.

A model only calls `run_all`. Where the pieces run and what is kept of them is the caller's `Execution`.
"""

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import joblib
import pandas as pd
import psutil
import pyarrow

from modeling.errors import CourtspaceError
from modeling.progress import Progress, silent
from modeling.training import losses
from modeling.training.imports import resolve

if TYPE_CHECKING:
    from modeling.training.cluster import Cluster

T = TypeVar("T")
Calls = Sequence[tuple[Any, ...]]
Arguments = Callable[[], tuple[Any, ...]]  # gives one call's arguments, in the worker
MOST_WORKERS = 4  # by default: each holds its own copy of torch, about half a gigabyte
WORKER_ENVIRONMENT = {
    # glibc hands large freed blocks back to the system, and faulting them in again slows every step.
    # Its caches of small blocks pin the heap between large ones. Other systems ignore this.
    "GLIBC_TUNABLES": "glibc.malloc.mmap_threshold=32000000:glibc.malloc.trim_threshold=100000000"
    ":glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0",
    # torch keeps a compiled kernel for every shape that it meets, and each fold has its own.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "100",
    "LRU_CACHE_CAPACITY": "100",
}


def worker_count() -> int:
    asked = os.environ.get("COURTSPACE_WORKERS")
    if asked and not (asked.isdecimal() and int(asked) > 0):
        raise CourtspaceError(f"COURTSPACE_WORKERS must be a whole number above zero, not '{asked}'.")
    return int(asked) if asked else min(joblib.cpu_count(), MOST_WORKERS)


@dataclass(frozen=True)
class Execution:
    cluster: "Cluster | None" = None  # without one, local processes
    kept: Path | None = None  # a folder for the pieces that give a table, from which a restart takes them
    losses: Path | None = None  # a file for each epoch's losses
    name: str = ""  # of the fit, in that file
    nested: bool = False  # within a piece, whose own pieces take turns

    def run(self, action: Callable[[], T]) -> T:
        context = copy_context()
        context.run(_execution.set, self)
        return context.run(action)


_execution: ContextVar[Execution] = ContextVar("execution")
_one_at_a_time = threading.RLock()  # torch's seed belongs to the process, so threads would share it


def run_all(function: str, calls: Calls, progress: Progress = silent, step: str = "Fit") -> list[Any]:
    """Call ``module:name`` with each tuple of arguments, starting in order. Put the longest first."""
    results = dict(run_each(function, calls, _execution.get(Execution()), progress, step))
    return [results[number] for number in range(len(calls))]


def run_each(function: str, calls: Calls, how: Execution, progress: Progress, step: str) -> Iterator[tuple[int, Any]]:
    """As `run_all`, giving each call's number and result as it finishes."""
    if how.nested:
        yield from enumerate(resolve(function)(*call) for call in calls)
        return
    files = {number: how.kept / f"{step}-{number}.parquet" for number in range(len(calls)) if how.kept}
    reused = {number: pd.read_parquet(file) for number, file in files.items() if file.exists()}
    yield from reused.items()
    waiting = [number for number in range(len(calls)) if number not in reused]

    def report(done: int) -> None:
        kept = f", {len(reused)} kept from before" if reused else ""
        progress(done / len(calls), f"{step} {min(done + 1, len(calls))} of {len(calls)}{kept}")

    report(len(reused))
    send = partial(losses.append, how.losses) if how.losses else None
    _return_memory()
    with how.cluster.backend(calls, send) if how.cluster else _local(calls, send) as (arguments, relay):
        pool = joblib.Parallel(return_as="generator_unordered", batch_size=1)
        pieces = (
            joblib.delayed(_call)(function, n, arguments(n), relay and (relay, f"{how.name}{step.lower()} {n + 1}"))
            for n in waiting
        )
        for done, finished in enumerate(pool(pieces), len(reused) + 1):
            if isinstance(finished, BaseException):  # how joblib hands on a piece that Dask has cancelled
                raise finished
            number, result = finished
            if files and isinstance(result, pd.DataFrame):
                _keep(result, files[number])
            report(done)
            yield number, result


@contextmanager
def _local(calls: Calls, send: losses.Send | None) -> Iterator[tuple[Callable[[int], Arguments], losses.Send | None]]:
    os.environ.update({name: value for name, value in WORKER_ENVIRONMENT.items() if name not in os.environ})
    workers = worker_count() if len(calls) > 1 else 1
    with (
        joblib.parallel_config("loky", n_jobs=workers, inner_max_num_threads=1, max_nbytes=None, initializer=_follow),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "A worker stopped while")  # joblib renews one that has grown; nothing is lost
        try:
            yield lambda number: partial(tuple, calls[number]), send
        except BrokenProcessPool:
            raise CourtspaceError(
                "A training process was killed, perhaps for lack of memory. Train again to go on from the finished "
                "trials; COURTSPACE_WORKERS=1 needs the least memory."
            ) from None


def _follow() -> None:
    """End this worker when the process that it works for is killed."""

    def wait() -> None:
        while os.getppid() == parent and psutil.pid_exists(parent):
            time.sleep(0.5)
        os._exit(1)

    parent = os.getppid()
    threading.Thread(target=wait, daemon=True).start()


def _call(function: str, number: int, arguments: Arguments, where: tuple[losses.Send, str] | None) -> tuple[int, Any]:
    def call() -> Any:
        losses.destination.set(where)
        return resolve(function)(*arguments())

    with _one_at_a_time:
        result = Execution(nested=True).run(call)
    _return_memory()  # or joblib takes the kept memory for a leak, and restarts us
    return number, result


def _keep(table: pd.DataFrame, file: Path) -> None:
    with suppress(OSError):  # on a full disk the piece is still in memory
        file.parent.mkdir(parents=True, exist_ok=True)
        table.to_parquet(draft := file.with_suffix(".draft"))
        draft.replace(file)


def _return_memory() -> None:
    for pool in (pyarrow.default_memory_pool(), pyarrow.system_memory_pool()):
        pool.release_unused()
