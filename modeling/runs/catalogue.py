"""Which stored runs are current, which is the default, and what they are called."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache

import pandas as pd

from modeling.errors import CourtspaceError
from modeling.runs.coverage import is_served
from modeling.runs.fitted import model_class
from modeling.runs.registry import MODELS, in_order_of
from modeling.runs.request import Request, is_current, own_settings
from modeling.schema.settings import setting_text
from modeling.store import league
from modeling.store.runs import Run, list_runs, load_table, set_promoted
from modeling.store.workspace import Workspace

OPENING_WEEKS = 80  # games
LONGEST_RECIPE = 24  # characters of changed settings that are spelled out
MOST_VARIANTS = 3  # of one model and season that are shown without a name


def default_models(family: str) -> list[str]:
    """Until the analyst promotes a run, the default is of the first of these that is trained."""
    return in_order_of(lambda spec: spec.default_rank, family)


def first_models() -> list[str]:
    """They fill every page, in the order that does so soonest."""
    return in_order_of(lambda spec: spec.first_load_turn)


def is_custom(run: Run) -> bool:
    return bool(own_settings(run))


def recipe(run: Run) -> str:
    """Its model, preset and settings in a few words. Links use this, which a new name does not change."""
    if not MODELS[run.model].trainable:
        return f"{run.settings['name']} (imported)"
    marks = [] if run.preset == "quick" else [run.preset]
    if changes := own_settings(run):
        told = " ".join(f"{name.replace('_', ' ')} {setting_text(value, '/')}" for name, value in changes.items())
        is_short = len(told) <= LONGEST_RECIPE
        marks.append(told if is_short else f"custom {hashlib.sha256(told.encode()).hexdigest()[:4]}")
    return f"{run.model} ({', '.join(marks)})" if marks else run.model


def label(run: Run) -> str:
    return f"{run.name} [{run.model}]" if run.name else recipe(run)


def current_runs(stored: Sequence[Run], season: str | None = None, family: str | None = None) -> list[Run]:
    """The fresh runs, in the registry's order and full before quick.

    Of those with changed settings, only the latest few and any that are named or promoted.
    """
    shown, variants = [], Counter[tuple[str, str]]()
    for run in stored:
        if not is_current(run) or season not in (None, run.season) or family not in (None, MODELS[run.model].family):
            continue
        if is_custom(run) and MODELS[run.model].trainable and not run.name and not run.promoted_at:
            variants[run.season, run.model] += 1
            if variants[run.season, run.model] > MOST_VARIANTS:
                continue
        shown.append(run)
    return sorted(shown, key=lambda run: (list(MODELS).index(run.model), is_custom(run), run.preset))


def can_be_default(run: Run) -> bool:
    """Any fresh game model can. A lineup model must rate players, or the Lab could ask it nothing."""
    if not is_current(run):
        return False
    family = MODELS[run.model].family
    return family == "game" or (family == "lineup" and _rates_players(run.model))


@cache
def _rates_players(model: str) -> bool:
    from modeling.models.protocols import LineupModel, PlayerRater

    kind = model_class(model)
    return issubclass(kind, PlayerRater) and issubclass(kind, LineupModel)


def default_run(stored: Sequence[Run], season: str, family: str) -> Run | None:
    """The run that pages open on. Another of the same model takes its place only when the analyst says so."""
    order = [*default_models(family), *MODELS]

    def rank(run: Run) -> tuple[object, ...]:
        """The latest promotion wins, then the model that is first in `order`, then a preset, then the oldest run."""
        latest_promotion_first = datetime.max - (run.promoted_at or datetime.min)
        return latest_promotion_first, order.index(run.model), is_custom(run), run.finished_at

    return min(filter(can_be_default, current_runs(stored, season, family)), key=rank, default=None)


def promote(workspace: Workspace, run: Run) -> None:
    if not can_be_default(run):
        raise CourtspaceError(f"{label(run)} cannot be the default: it is stale, or it rates no players or games.")
    set_promoted(workspace, run.run_id, True)


def restore_default(workspace: Workspace, season: str, family: str) -> Run:
    """Take back the latest promotion, and give the default that returns."""
    run = default_run(list_runs(workspace), season, family)
    if run is None or run.promoted_at is None:
        raise CourtspaceError(f"The default {family} model of {season} has not been replaced.")
    set_promoted(workspace, run.run_id, False)
    return default_run(list_runs(workspace), season, family) or run


def starting_requests(workspace: Workspace, season: str | None = None) -> list[Request]:
    """The first models that the data can serve. By default for the latest season; and if that has only just
    begun, so that some cannot run on it, for the one before too.
    """
    if not workspace.league():
        return []
    seasons = league.seasons(workspace)
    has_just_begun = seasons.regular.iloc[-1] < OPENING_WEEKS
    wanted = [season] if season else seasons.season.tail(2 if has_just_begun else 1).tolist()
    return [Request(name, each) for name in first_models() for each in wanted if is_served(MODELS[name], each, seasons)]


def pinned(stored: Sequence[Run], ids: Sequence[str]) -> list[Run]:
    """The runs as if those with `ids` were the only ones of their model and season, and still fresh.

    A run that is too old for today's pages to read is not brought back.
    """
    named = [run for run in stored if run.run_id in ids and run.model in MODELS]
    kept = [run for run in named if run.model_version >= MODELS[run.model].readable_from]
    taken = {(run.model, run.season) for run in kept}
    fresh = [_as_if_fresh(run) for run in kept]
    return fresh + [run for run in stored if (run.model, run.season) not in taken]


def _as_if_fresh(run: Run) -> Run:
    spec = MODELS[run.model]
    settings = spec.preset_values[run.preset] | own_settings(run)
    return replace(run, stale=False, model_version=spec.run_version, settings=settings)


def by_season(stored: Sequence[Run], model: str) -> dict[str, Run]:
    """A model's best fresh run in each season, oldest season first."""
    best = {run.season: run for run in reversed(current_runs(stored)) if run.model == model}
    family = MODELS[model].family
    if family != "study":
        defaults = (default_run(stored, season, family) for season in best)
        best = best | {run.season: run for run in defaults if run and run.model == model}
    return dict(sorted(best.items()))


def outdated_runs(stored: Sequence[Run], season: str) -> list[Run]:
    """The newest stale run of each model that has no fresh one."""
    fresh = {run.model for run in current_runs(stored, season)}
    stale = (run for run in reversed(stored) if run.season == season and run.model in MODELS.keys() - fresh)
    return list({run.model: run for run in stale}.values())


def pooled(workspace: Workspace, chosen: Sequence[Run], table: str) -> pd.DataFrame:
    return pd.concat([load_table(workspace, run.run_id, table) for run in chosen], ignore_index=True)
