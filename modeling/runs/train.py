"""Training: look in the cache, read the inputs, fit, store."""

import hashlib
import json
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import filelock

from modeling.errors import CourtspaceError
from modeling.progress import Progress, part, patiently, silent
from modeling.runs.registry import MODELS
from modeling.runs.request import Request
from modeling.schema.seasons import shift_season
from modeling.schema.tables import Tables
from modeling.store import inputs, runs
from modeling.store.league import require_season
from modeling.store.runs import Run
from modeling.store.workspace import Connection, Workspace, disk_errors
from modeling.training.task import Result, Task

if TYPE_CHECKING:
    from modeling.training.cluster import Cluster


@dataclass(frozen=True)
class Outcome:
    request: Request
    run: Run | None = None
    cached: bool = False
    error: CourtspaceError | None = None

    @property
    def failure(self) -> str:
        """Which request has no run, and why."""
        return f"{self.request.model}, {self.request.season}: {self.error}"


@dataclass(frozen=True)
class _Order:
    """A request, held against the data as it stands."""

    request: Request
    wanted: inputs.Inputs
    digest: str

    @property
    def run_id(self) -> str:
        return _key(self.request, MODELS[self.request.model].version, self.digest)


def train(workspace: Workspace, request: Request, progress: Progress = silent) -> tuple[Run, bool]:
    """The run, and whether it came from the cache."""
    (outcome,) = train_all(workspace, [request], progress)
    if outcome.run is None:
        raise outcome.error or CourtspaceError()
    return outcome.run, outcome.cached


def train_all(
    workspace: Workspace,
    requests: Sequence[Request],
    progress: Progress = silent,
    scheduler: str | None = None,
    losses: Path | None = None,
    patient: bool = False,
) -> Iterator[Outcome]:
    """Each request's outcome as it comes. One that the data cannot serve does not stop the others.

    A finished run waits until the workspace can take it. If `patient`, so does the reading before it.
    """

    def recipe(numbered: tuple[int, Request]) -> object:
        """Seasons of one recipe go side by side, unless its own trials or seeds fill the workers."""
        number, request = numbered
        return number if request.settings.spreads else (request.model, request.preset, request.changes)

    with ExitStack() as stack:

        @cache
        def cluster() -> "Cluster | None":
            if not scheduler:
                return None
            from modeling.training.cluster import connect

            return stack.enter_context(connect(scheduler))

        for _, numbered in groupby(enumerate(requests), recipe):
            numbers, group = zip(*numbered)
            span = numbers[0] / len(requests), (numbers[-1] + 1) / len(requests)
            watch = part(progress, *span, f"{group[0].model}: ")
            yield from _train_seasons(workspace, group, watch, cluster, losses, patient)


def _train_seasons(
    workspace: Workspace,
    group: Sequence[Request],
    progress: Progress,
    cluster: Callable[[], "Cluster | None"],
    losses: Path | None,
    patient: bool,
) -> Iterator[Outcome]:
    with ExitStack() as claims:

        def read() -> tuple[list[Outcome], list[_Order], Tables]:
            claims.close()
            _claim(workspace, group, claims)
            with workspace.read() as db:
                return _look_up(db, group, progress)

        started = time.perf_counter()
        settled, orders, data = patiently(read, progress, 0) if patient else read()
        yield from settled
        if not orders:
            return
        workspace.require_writable()
        from modeling.training.workers import Execution, run_each  # a cached run should answer without these

        reading, model = time.perf_counter() - started, MODELS[group[0].model]
        kept = workspace.jobs_folder / "trials" / orders[0].run_id
        how = Execution(cluster(), kept, losses, f"{model.name} ")
        if len(orders) == 1:
            fits = iter([(0, how.run(partial(fit, orders[0], data, progress)))])
        else:
            fits = run_each(f"{__name__}:fit", [(order, data) for order in orders], how, progress, "Season")
        for number, (result, seconds) in fits:
            order, request = orders[number], orders[number].request
            if isinstance(result, CourtspaceError):
                yield Outcome(request, error=result)
                continue
            facts = model.name, request.season, request.preset, model.version, request.values, result.summary
            run = Run(order.run_id, *facts, seconds + reading / len(orders), runs.now())
            run = patiently(partial(runs.save_run, workspace, run, order.wanted, order.digest, result), progress)
            shutil.rmtree(kept, ignore_errors=True)
            yield Outcome(request, run)


def fit(order: _Order, data: Tables, progress: Progress = silent) -> tuple[Result | CourtspaceError, float]:
    """The result or the reason that there is none, and the seconds that it took."""
    from modeling.training.workers import resolve

    started, request = time.perf_counter(), order.request
    try:
        task = Task(order.wanted.cut(data), request.season, request.settings, progress)
        return resolve(MODELS[request.model].fit)(task), time.perf_counter() - started
    except CourtspaceError as error:
        return error, 0


def _look_up(
    db: Connection, group: Sequence[Request], progress: Progress
) -> tuple[list[Outcome], list[_Order], Tables]:
    """What needs no training, what does, and the data for that."""
    model, settled, orders = MODELS[group[0].model], [], []
    for request in {request.season: request for request in group}.values():
        try:
            require_season(db, request.season)
        except CourtspaceError as error:
            settled.append(Outcome(request, error=error))
            continue
        wanted = inputs.Inputs(model.reads, shift_season(request.season, -model.history), request.season)
        order = _Order(request, wanted, inputs.digest(db, wanted))
        if stored := runs.select_runs(db, order.run_id):
            settled.append(Outcome(request, stored[0], cached=True))
        else:
            orders.append(order)
    if not orders:
        return settled, [], {}
    progress(0, "Reading the data")
    return settled, orders, inputs.load(db, inputs.span([order.wanted for order in orders]))


def _claim(workspace: Workspace, group: Sequence[Request], claims: ExitStack) -> None:
    """Wait for anyone who is training the same, so that it is trained once."""
    if workspace.path.exists() and workspace.writable:
        with disk_errors():
            for key in sorted({_key(request) for request in group}):
                claims.enter_context(filelock.FileLock(workspace.jobs_folder / "claims" / key))


def _key(request: Request, *more: object) -> str:
    facts = [request.model, request.season, request.preset, request.values, *more]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:12]
