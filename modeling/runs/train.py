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
from typing import TYPE_CHECKING, Any

import filelock

from modeling.errors import CourtspaceError, disk_errors
from modeling.models.base import Artifacts, Model, Study
from modeling.progress import Progress, part, patiently, silent
from modeling.runs.fitted import load_model, model_class
from modeling.runs.registry import MODELS, versions
from modeling.runs.request import Request
from modeling.schema.league_data import LeagueData
from modeling.schema.seasons import shift_season
from modeling.store import inputs, runs
from modeling.store.league import require_season
from modeling.store.runs import Run
from modeling.store.workspace import Connection, Workspace
from modeling.training.task import Task

if TYPE_CHECKING:
    from modeling.training.cluster import Cluster

Bases = dict[str, Model[Any]]  # by name, the fitted models that another builds on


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
    base_ids: list[str]  # of the runs that it builds on

    @property
    def run_id(self) -> str:
        return _key(self.request, MODELS[self.request.model].run_version, self.digest, *self.base_ids)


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
        return number if request.settings.fills_workers else (request.model, request.preset, request.changes)

    with ExitStack() as stack:

        @cache
        def cluster() -> "Cluster | None":
            if not scheduler:
                return None
            from modeling.training.cluster import connect

            return stack.enter_context(connect(scheduler, versions))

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

        def read() -> tuple[list[Outcome], list[_Order], LeagueData]:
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
        bases: dict[str, Bases] = {}  # by run id
        for order in orders:
            try:
                bases[order.run_id] = _load_bases(workspace, order.request, part(progress, 0, 0))
            except CourtspaceError as error:
                yield Outcome(order.request, error=error)
        if not (orders := [order for order in orders if order.run_id in bases]):
            return
        kept = workspace.jobs_folder / "trials" / orders[0].run_id
        how = Execution(cluster(), kept, losses, f"{model.name} ")
        if len(orders) == 1:
            fits = iter([(0, how.run(partial(fit, orders[0], data, bases[orders[0].run_id], progress)))])
        else:
            fits = run_each(
                f"{__name__}:fit", [(order, data, bases[order.run_id]) for order in orders], how, progress, "Season"
            )
        for number, (result, seconds) in fits:
            order, request = orders[number], orders[number].request
            if isinstance(result, CourtspaceError):
                yield Outcome(request, error=result)
                continue
            facts = model.name, request.season, request.preset, model.run_version, request.values, result.summary
            run = Run(order.run_id, *facts, seconds + reading / len(orders), runs.now())
            run = patiently(partial(runs.save_run, workspace, run, order.wanted, order.digest, result), progress)
            shutil.rmtree(kept, ignore_errors=True)
            yield Outcome(request, run)


def _load_bases(workspace: Workspace, request: Request, progress: Progress) -> Bases:
    """A base that is not stored yet is trained first, as a run of its own."""
    return {base.model: load_model(workspace, train(workspace, base, progress)[0]) for base in request.bases}


def fit(
    order: _Order, data: LeagueData, bases: Bases, progress: Progress = silent
) -> tuple[Artifacts | CourtspaceError, float]:
    """What is to be stored or the reason that there is nothing, and the seconds that it took."""
    started, seasons = time.perf_counter(), data.seasons(order.wanted.first, order.wanted.last)
    try:
        return carry_out(order.request, seasons, bases, progress), time.perf_counter() - started
    except CourtspaceError as error:
        return error, 0


def carry_out(request: Request, data: LeagueData, bases: Bases, progress: Progress = silent) -> Artifacts:
    """Backtest a model and save its fit, or run a study."""
    kind = model_class(request.model)
    if not isinstance(kind, type):
        return kind(Task(data, request.season, request.settings, progress))
    if issubclass(kind, Study):
        return kind(request.settings).run(data, request.season, progress)
    model = kind(request.settings, bases)
    return model.backtest(data, request.season, progress) | model.save()


def _look_up(
    db: Connection, group: Sequence[Request], progress: Progress
) -> tuple[list[Outcome], list[_Order], LeagueData]:
    """What needs no training, what does, and the data for that."""
    settled, orders = [], []
    for request in {request.season: request for request in group}.values():
        try:
            require_season(db, request.season)
        except CourtspaceError as error:
            settled.append(Outcome(request, error=error))
            continue
        order = _order(db, request)
        if stored := runs.select_runs(db, order.run_id):
            settled.append(Outcome(request, stored[0], cached=True))
        else:
            orders.append(order)
    if not orders:
        return settled, [], LeagueData({})
    progress(0, "Reading the data")
    return settled, orders, inputs.load(db, inputs.span([order.wanted for order in orders]))


def _order(db: Connection, request: Request) -> _Order:
    spec = MODELS[request.model]
    wanted = inputs.Inputs(spec.reads, shift_season(request.season, -spec.history), request.season)
    return _Order(request, wanted, inputs.digest(db, wanted), [_order(db, base).run_id for base in request.bases])


def _claim(workspace: Workspace, group: Sequence[Request], claims: ExitStack) -> None:
    """Wait for anyone who is training the same, so that it is trained once."""
    if workspace.path.exists() and workspace.writable:
        with disk_errors():
            for key in sorted({_key(request) for request in group}):
                claims.enter_context(filelock.FileLock(workspace.jobs_folder / "claims" / key))


def _key(request: Request, *more: object) -> str:
    facts = [request.model, request.season, request.preset, request.values, *more]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:12]
