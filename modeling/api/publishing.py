"""Which runs go into a published copy?"""

from collections.abc import Sequence

from modeling.models.styles.spec import STYLE
from modeling.runs.catalogue import current_runs
from modeling.store.runs import Run, find_run, list_runs
from modeling.store.snapshot import copy_compact
from modeling.store.workspace import Workspace

__all__ = ["copy_compact", "runs_to_publish"]


def runs_to_publish(workspace: Workspace, run_ids: Sequence[str], seasons: Sequence[str]) -> list[Run]:
    """Those that are named, or else the current ones. A style map holds all seasons, so the latest is enough."""
    if run_ids:
        return list(dict.fromkeys(find_run(workspace, run_id) for run_id in run_ids))
    chosen = [run for run in current_runs(list_runs(workspace)) if not seasons or run.season in seasons]
    latest_map = max((run.season for run in chosen if run.model == STYLE.name), default="")
    return [run for run in chosen if run.model != STYLE.name or run.season == latest_map]
