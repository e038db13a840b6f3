"""A run's id, which is its cache key: the same id always stands for the same results."""

import hashlib
import json
from dataclasses import dataclass

from modeling.models.base import Artifacts
from modeling.runs.registry import MODELS
from modeling.runs.request import Request, own_settings
from modeling.schema.seasons import shift_season
from modeling.store import inputs, runs
from modeling.store.runs import Run
from modeling.store.workspace import Connection, Workspace

ID_LENGTH = 12


@dataclass(frozen=True)
class Order:
    """A request, held against the data as it stands."""

    request: Request
    inputs: inputs.Inputs  # the tables and seasons that it reads
    data_digest: str  # of their content
    depends_on: tuple[str, ...]  # what else decides its results, such as the ids of the runs that it builds on

    @classmethod
    def of(cls, db: Connection, request: Request) -> "Order":
        spec = MODELS[request.model]
        wanted = inputs.Inputs(spec.reads, shift_season(request.season, -spec.history), request.season)
        base_ids = tuple(cls.of(db, base).run_id for base in request.bases)
        return cls(request, wanted, inputs.digest(db, wanted), base_ids)

    @property
    def run_id(self) -> str:
        return request_key(self.request, MODELS[self.request.model].run_version, self.data_digest, *self.depends_on)

    def finished_run(self, summary: dict[str, object], seconds: float) -> Run:
        request = self.request
        return Run(
            run_id=self.run_id,
            model=request.model,
            season=request.season,
            preset=request.preset,
            model_version=MODELS[request.model].run_version,
            settings=request.values,
            summary=summary,
            seconds=seconds,
            finished_at=runs.now(),
        )


def store_run(workspace: Workspace, order: Order, run: Run, artifacts: Artifacts) -> Run:
    """Store a finished run as the successor of the latest run that answered the same request."""
    earlier = predecessors(workspace, order.request)
    return runs.save_run(workspace, run, order.inputs, order.data_digest, artifacts, [each.run_id for each in earlier])


def predecessors(workspace: Workspace, request: Request) -> list[Run]:
    """The stored runs of a request, on whatever data and under whatever version of its model."""
    wanted = (request.model, request.season, request.preset)
    alike = [run for run in runs.list_runs(workspace) if (run.model, run.season, run.preset) == wanted]
    return [run for run in alike if own_settings(run) == request.changes]


def request_key(request: Request, *more: object) -> str:
    """A short digest of a request and any further facts."""
    facts = [request.model, request.season, request.preset, request.values, *more]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:ID_LENGTH]
