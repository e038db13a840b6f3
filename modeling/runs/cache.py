"""A run's id, which is its cache key: the same id always stands for the same results."""

import hashlib
import json
from dataclasses import dataclass

from modeling.runs.registry import MODELS
from modeling.runs.request import Request
from modeling.schema.seasons import shift_season
from modeling.store import inputs, runs
from modeling.store.runs import Run
from modeling.store.workspace import Connection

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


def request_key(request: Request, *more: object) -> str:
    """A short digest of a request and any further facts."""
    facts = [request.model, request.season, request.preset, request.values, *more]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:ID_LENGTH]
