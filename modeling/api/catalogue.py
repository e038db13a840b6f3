"""Which runs are current, which is the default, what are they called, and what is still to be trained?

`stored` is always a workspace's runs, and `seasons` is the table that `data.seasons` gives.
"""

from collections.abc import Sequence

import pandas as pd

from modeling.runs.catalogue import (
    OPENING_WEEKS,
    by_season,
    can_be_default,
    current_runs,
    default_models,
    default_run,
    first_models,
    label,
    outdated_runs,
    pinned,
    recipe,
    starting_requests,
)
from modeling.runs.coverage import is_served
from modeling.runs.demo import demo_requests
from modeling.runs.queue import Job
from modeling.runs.registry import MODELS, trainable_models
from modeling.runs.request import Request
from modeling.schema.settings import setting_text
from modeling.store.runs import Run

__all__ = [
    "by_season",
    "can_be_default",
    "can_train",
    "current_runs",
    "data_needed",
    "default_first",
    "default_models",
    "default_run",
    "job_trains",
    "label",
    "latest_telling_season",
    "missing_requests",
    "outdated_runs",
    "pinned",
    "recipe",
    "setting_text",
    "starting_requests",
    "usual_model",
]


def default_first(stored: Sequence[Run], season: str, family: str) -> list[Run]:
    """A season's current runs of one family, with the default before the rest."""
    default = default_run(stored, season, family)
    return sorted(current_runs(stored, season, family), key=lambda run: run != default)


def can_train(model: str, season: str, seasons: pd.DataFrame) -> bool:
    """Whether the data that the model reads is loaded."""
    return is_served(MODELS[model], season, seasons)


def data_needed(model: str) -> str:
    """The kind of data that the model cannot do without, in words."""
    return "box-score data" if "team_games" in MODELS[model].reads else "play-by-play"


def usual_model(family: str, season: str, seasons: pd.DataFrame) -> str:
    """The first of a family's default models that the data can serve. The last asks least, so it stands in for none."""
    defaults = default_models(family)
    return next((model for model in defaults if can_train(model, season, seasons)), defaults[-1])


def missing_requests(runs: Sequence[Run], family: str, wanted: Sequence[str], seasons: pd.DataFrame) -> list[Request]:
    """The models of a family that could be trained for the `wanted` seasons, and are not among `runs`."""
    trained = {(run.model, run.season) for run in runs}
    return [
        Request(model, season)
        for model in trainable_models(family)
        for season in wanted
        if (model, season) not in trained and can_train(model, season, seasons)
    ]


def latest_telling_season(candidates: Sequence[str], seasons: pd.DataFrame) -> str:
    """The latest that is past its opening weeks, in which models cannot be told apart; or else just the latest."""
    games = seasons.set_index("season").regular
    under_way = [season for season in candidates if games[season] >= OPENING_WEEKS]
    return max(under_way or candidates)


def job_trains(job: Job, requests: Sequence[Request]) -> bool:
    """Whether a job trains all of `requests`."""
    if job.work.demo:
        asked = demo_requests()
    elif job.first_models is not None:
        asked = job.first_models
    elif job.work.fetch and job.active:  # it does not know yet which seasons will arrive
        asked = [Request(model, season) for model in first_models() for season in job.work.fetch]
    else:
        asked = job.work.requests
    return all(request in asked for request in requests)
