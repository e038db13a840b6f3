"""Training in this process, for commands and notebooks. A run from the cache needs neither pandas nor torch."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from modeling.errors import CourtspaceError
from modeling.progress import Progress, silent
from modeling.runs.demo import build_demo, demo_models
from modeling.runs.request import Request, plan, stale_requests
from modeling.runs.train import Outcome, train_all
from modeling.store.league import require_seasons
from modeling.store.runs import list_runs
from modeling.store.workspace import Workspace

__all__ = ["Outcome", "Training", "build_demo", "demo_models"]


class Training:
    """Some runs to be trained. Those of the `required` models must succeed, and the others may be left out."""

    def __init__(self, workspace: Workspace, requests: Sequence[Request], required: Collection[str] = ()) -> None:
        self.workspace, self.requests, self.required = workspace, requests, required
        self._failures: list[str] = []

    @classmethod
    def of_models(
        cls, workspace: Workspace, models: Sequence[str], seasons: list[str], preset: str, settings: Mapping[str, Any]
    ) -> "Training":
        """The models, and the studies that fill their pages. `seasons` may hold ranges, and none means the latest."""
        return cls(workspace, plan(models, require_seasons(workspace, seasons), preset, dict(settings)), models)

    @classmethod
    def of_stale_runs(cls, workspace: Workspace) -> "Training":
        """Every stale run again, with its own settings."""
        requests = stale_requests(list_runs(workspace))
        return cls(workspace, requests, {request.model for request in requests})

    def outcomes(self, progress: Progress = silent, scheduler: str | None = None) -> Iterator[Outcome]:
        """Train, and give each run as it is stored and each optional one that is left out.

        A required run that fails does not stop the others. `require_success` reports it afterwards.
        """
        for outcome in train_all(self.workspace, self.requests, progress, scheduler):
            if outcome.run is None and outcome.request.model in self.required:
                self._failures.append(outcome.failure)
            else:
                yield outcome

    def require_success(self) -> None:
        if self._failures:
            raise CourtspaceError("\n".join(self._failures))
