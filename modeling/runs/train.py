"""Training: look in the cache, read the inputs, fit, store."""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import filelock

from modeling.errors import CourtspaceError, disk_errors
from modeling.models.base import Artifacts, Model, Study
from modeling.progress import Progress, part, patiently, silent
from modeling.runs.cache import Order, request_key, store_run
from modeling.runs.fitted import load_model, model_class
from modeling.runs.registry import MODELS, versions
from modeling.runs.request import Request
from modeling.schema.league_data import LeagueData
from modeling.store import inputs, runs
from modeling.store.league import require_season
from modeling.store.runs import Run
from modeling.store.workspace import Workspace

if TYPE_CHECKING:
    from modeling.training.cluster import Cluster

Bases = dict[str, Model[Any]]  # by name, the fitted models that another builds on


@dataclass(frozen=True)
class Outcome:
    """How a request ended: with a run, or with an error."""

    request: Request
    run: Run | None = None
    cached: bool = False
    error: CourtspaceError | None = None

    @property
    def failure(self) -> str:
        """Which request has no run, and why."""
        return f"{self.request.model}, {self.request.season}: {self.error}"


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
    """Give each request's outcome as it comes. One that the data cannot serve does not stop the others.

    Parameters
    ----------
    scheduler
        The address of a Dask scheduler. Without one, local processes do the work.
    losses
        A file to which each epoch's losses are added, for a page to draw.
    patient
        Whether to wait for a workspace that cannot be read just now. A finished run always waits until it is stored.
    """
    with ExitStack() as connections:

        @cache
        def cluster() -> "Cluster | None":
            """Connect only once something needs training."""
            if not scheduler:
                return None
            from modeling.training.cluster import connect

            return connections.enter_context(connect(scheduler, versions))

        trainer, done = _Trainer(workspace, cluster, losses, patient), 0
        for group in _side_by_side(requests):
            start, done = done, done + len(group)
            watch = part(progress, start / len(requests), done / len(requests), f"{group[0].model}: ")
            yield from trainer.train_seasons(group, watch)


def _side_by_side(requests: Sequence[Request]) -> list[list[Request]]:
    """Neighbors that differ only in their season train together, unless one alone keeps the workers busy."""
    groups: list[list[Request]] = []
    for request in requests:
        if groups and request.has_recipe_of(groups[-1][0]) and not request.settings.fills_workers:
            groups[-1].append(request)
        else:
            groups.append([request])
    return groups


@dataclass(frozen=True)
class _Trainer:
    workspace: Workspace
    cluster: Callable[[], "Cluster | None"]
    losses: Path | None
    patient: bool

    def train_seasons(self, group: Sequence[Request], progress: Progress) -> Iterator[Outcome]:
        """Train one recipe for one or more seasons."""
        started = time.perf_counter()
        with ExitStack() as claims:
            look_up = partial(self._look_up, group, claims, progress)
            settled, orders, data = patiently(look_up, progress, 0) if self.patient else look_up()
            yield from settled
            if orders:
                self.workspace.require_writable()
                reading_seconds = (time.perf_counter() - started) / len(orders)
                yield from self._fit_and_store(orders, data, reading_seconds, progress)

    def _look_up(
        self, group: Sequence[Request], claims: ExitStack, progress: Progress
    ) -> tuple[list[Outcome], list[Order], LeagueData]:
        """What needs no training, what does, and the data for that."""
        self._claim(group, claims)
        settled, orders = [], []
        with self.workspace.read() as db:
            for request in {request.season: request for request in group}.values():
                try:
                    require_season(db, request.season)
                except CourtspaceError as error:
                    settled.append(Outcome(request, error=error))
                    continue
                order = Order.of(db, request)
                if stored := runs.select_runs(db, order.run_id):
                    settled.append(Outcome(request, stored[0], cached=True))
                else:
                    orders.append(order)
            if not orders:
                return settled, [], LeagueData({})
            progress(0, "Reading the data")
            return settled, orders, inputs.load(db, inputs.span([order.inputs for order in orders]))

    def _claim(self, group: Sequence[Request], claims: ExitStack) -> None:
        """Wait for anyone who is training the same, so that it is trained once."""
        claims.close()  # those of an earlier try
        if self.workspace.path.exists() and self.workspace.writable:
            with disk_errors():
                for key in sorted({request_key(request) for request in group}):
                    claims.enter_context(filelock.FileLock(self.workspace.jobs_folder / "claims" / key))

    def _fit_and_store(
        self, orders: list[Order], data: LeagueData, reading_seconds: float, progress: Progress
    ) -> Iterator[Outcome]:
        from modeling.training.workers import Execution, run_each  # a cached run should answer without these

        bases, failures = self._prepare_bases(orders, part(progress, 0, 0))
        yield from failures
        calls = [(order, data, bases[order.run_id]) for order in orders if order.run_id in bases]
        if not calls:
            return
        kept_trials = self.workspace.jobs_folder / "trials" / orders[0].run_id
        how = Execution(self.cluster(), kept_trials, self.losses, f"{orders[0].request.model} ")
        if len(calls) == 1:
            fits = iter([(0, how.run(partial(fit, *calls[0], progress)))])
        else:
            fits = run_each(f"{__name__}:fit", calls, how, progress, "Season")
        for number, (artifacts, seconds) in fits:
            order = calls[number][0]
            if isinstance(artifacts, CourtspaceError):
                yield Outcome(order.request, error=artifacts)
                continue
            run = order.finished_run(artifacts.summary, seconds + reading_seconds)
            store = partial(store_run, self.workspace, order, run, artifacts)
            run = patiently(store, progress)
            shutil.rmtree(kept_trials, ignore_errors=True)
            yield Outcome(order.request, run)

    def _prepare_bases(self, orders: list[Order], progress: Progress) -> tuple[dict[str, Bases], list[Outcome]]:
        """By run id, the fitted models that each order builds on; and the orders for which one could not be had.

        A base that is not stored yet is trained first, as a run of its own.
        """
        bases: dict[str, Bases] = {order.run_id: {} for order in orders}
        failures: dict[str, Outcome] = {}
        for group in zip(*(order.request.bases for order in orders)):  # one base's requests, season by season
            of_season = {order.request.season: order for order in orders}
            for outcome in self.train_seasons(group, part(progress, 0, 1, f"{group[0].model} first: ")):
                order = of_season[outcome.request.season]
                if outcome.run:
                    bases[order.run_id][outcome.run.model] = load_model(self.workspace, outcome.run)
                elif MODELS[order.request.model].needs_bases:
                    failures[order.run_id] = Outcome(order.request, error=outcome.error)
        return {run_id: models for run_id, models in bases.items() if run_id not in failures}, list(failures.values())


def fit(
    order: Order, data: LeagueData, bases: Bases, progress: Progress = silent
) -> tuple[Artifacts | CourtspaceError, float]:
    """What is to be stored or the reason that there is nothing, and the seconds that it took."""
    started = time.perf_counter()
    own_seasons = data.seasons(order.inputs.first, order.inputs.last)
    try:
        return carry_out(order.request, own_seasons, bases, progress), time.perf_counter() - started
    except CourtspaceError as error:
        return error, 0


def carry_out(request: Request, data: LeagueData, bases: Bases, progress: Progress = silent) -> Artifacts:
    """Backtest a model and save its fit, or run a study."""
    kind = model_class(request.model)
    if issubclass(kind, Study):
        return kind(request.settings).run(data, request.season, progress)
    model = kind(request.settings, bases)
    return model.backtest(data, request.season, progress) | model.save()
