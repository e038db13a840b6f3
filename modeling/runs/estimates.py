"""About how long training will take."""

from collections.abc import Mapping, Sequence
from statistics import median

from modeling.runs.registry import get_model
from modeling.runs.request import Request, is_current
from modeling.store.runs import Run

NBA_GAMES = 1310  # in the season that the specs' times are for, with its playoffs
START_SECONDS = 2  # of a worker process
FIXED_SHARE = 0.3  # of a run's time, which does not shrink with its games


def reference_seconds(request: Request, games: int = NBA_GAMES) -> float:
    """On two cores. It lies on the line through the two presets' efforts and times."""
    spec = get_model(request.model)
    quick_seconds, full_seconds = spec.seconds
    quick_effort, full_effort = spec.settings("quick").effort, spec.settings("full").effort
    if full_effort > quick_effort:
        seconds_per_effort = (full_seconds - quick_seconds) / (full_effort - quick_effort)
    else:
        seconds_per_effort = quick_seconds / quick_effort
    seconds = max(quick_seconds + seconds_per_effort * (request.settings.effort - quick_effort), quick_seconds / 2)
    size = games / NBA_GAMES if spec.reads else 1
    return seconds * (FIXED_SHARE + (1 - FIXED_SHARE) * size)


def estimate_seconds(requests: Sequence[Request], stored: Sequence[Run], games: Mapping[str, int]) -> float:
    """For some requests and the runs that they build on, given each season's count of games.

    What is stored costs nothing. The rest is scaled by how this workspace's latest runs compared with the reference.
    """
    fresh = [run for run in stored if is_current(run) and run.season in games and get_model(run.model).trainable]
    counted, total = [Request.repeating(run) for run in fresh], 0.0
    for request in (each for asked in requests for each in (*asked.bases, asked)):
        if request not in counted:
            counted.append(request)
            similar = [run for run in fresh if run.model == request.model][:5] or fresh[:10]
            paces = [run.seconds / reference_seconds(Request.repeating(run), games[run.season]) for run in similar]
            total += reference_seconds(request, games[request.season]) * median([1, *paces])
    return total + START_SECONDS if total else 0
