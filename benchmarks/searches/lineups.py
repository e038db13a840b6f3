"""The lineup models' settings, scored on the three validation folds of each season."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from modeling.evaluation.splits import Stage, split_season
from modeling.evaluation.stages import split_one_season
from modeling.features.matchups import Rows, Sample
from modeling.features.player_profiles import SHOTS_PADDED
from modeling.models.base import Artifacts
from modeling.models.ratings.dynamic.filter import CALIBRATION, COMMON, walk_filter
from modeling.models.ratings.dynamic.timeline import LineupTimeline
from modeling.models.ratings.multi_ridge import model as multi_ridge
from modeling.models.ratings.multi_ridge.decayed import DecayedRidge
from modeling.models.ratings.regression import fit_ridge
from modeling.models.ratings.ridge.model import LastSeason
from modeling.runs.fitted import model_class
from modeling.runs.registry import MODELS
from modeling.runs.request import Request
from modeling.runs.train import carry_out
from modeling.schema.league_data import LeagueData
from modeling.store.workspace import Workspace
from searches.sweep import Finding, Named, Sweep, load, vague

FILTER_STEP = 14  # days; one walk at this pace serves every season's folds
FILTER, PROFILES = "modeling.models.ratings.dynamic.filter", "modeling.features.player_profiles"


def fold_scores(sample: Sample, fold: Stage, rows: Rows, prediction: np.ndarray) -> pd.DataFrame:
    """By game, the squared errors of a prediction for a fold's `rows`, and of the training mean."""
    scored = sample.possessions[sample.within(fold.test)]
    errors = {
        "squared_error": (prediction[np.searchsorted(rows.matchup, scored.matchup)] - scored.target) ** 2,
        "baseline_squared_error": (sample.rows(fold.train).mean - scored.target) ** 2,
    }
    return pd.DataFrame(errors).groupby(scored.game_id).sum()


def search_ridge(model: str, workspace: Workspace, seasons: Sequence[str]) -> Iterator[Finding]:
    data, folds = load(workspace, model, seasons[0], seasons[-1]), []
    for season in seasons:
        sample = Sample.of_season(data, season)
        prior = LastSeason.before(season, data).fit.values if MODELS[model].needs_last_season else None
        folds += [(sample, fold, prior) for fold in split_season(sample.games, season).folds]

    def score(settings) -> pd.DataFrame:
        scores = []
        for sample, fold, prior in folds:
            fit, rows = fit_ridge(sample, fold.train, settings.penalties[0], prior), sample.rows(fold.test)
            scores.append(fold_scores(sample, fold, rows, fit.predict(rows)))
        return pd.concat(scores)

    others = [
        penalty for penalty in (2000, 3000, 4000, 6000, 9000, 14000) if (penalty,) != MODELS[model].quick.penalties
    ]
    return Sweep(model, score, {"penalties": others}).run()


def search_multi_ridge(workspace: Workspace, seasons: Sequence[str]) -> Iterator[Finding]:
    splits = [multi_ridge.split_seasons(load(workspace, "multi-ridge", season, season), season) for season in seasons]

    def score(settings) -> pd.DataFrame:
        (candidate,), scores = multi_ridge.list_candidates(settings), []
        for sample, split in splits:
            for fold in split.folds:
                fit = DecayedRidge(sample, fold, settings, candidate.half_life).solve(candidate)
                fit, rows = multi_ridge.at_recent_level(fit, sample, fold, settings), sample.rows(fold.test)
                scores.append(fold_scores(sample, fold, rows, fit.predict(rows)))
        return pd.concat(scores)

    others = {
        "offense_penalties": (1500, 2000, 5000),
        "defense_penalties": (2000, 4000, 6000),
        "half_lives": (200, 300, 600),
        "level_half_life": (25, 100, 100_000),
        "playing_time_spread": (0, 1, 10),
        "three_point_luck": (0, 0.2, 0.6),
        "free_throw_luck": (0, 0.6, 0.9),
    }
    return Sweep("multi-ridge", score, others).run()


def search_dynamic(workspace: Workspace, seasons: Sequence[str]) -> Iterator[Finding]:
    timeline = LineupTimeline(load(workspace, "dynamic", seasons[0], seasons[-1]), seasons[-1])
    sample, games = timeline.sample, timeline.games
    folds = [
        fold
        for season in seasons
        for fold in split_one_season(games, season, timeline.has_lineups & (games.season == season).to_numpy()).folds
    ]
    mornings = np.array([timeline.dates[fold.test].min() for fold in folds])

    def score(settings) -> pd.DataFrame:
        paced, scores = settings.model_copy(update={"step": FILTER_STEP, "history_step": FILTER_STEP}), []
        for standing, fold in zip(walk_filter(timeline, paced, mornings), folds):
            rows = sample.rows(fold.test)
            scores.append(fold_scores(sample, fold, rows, standing.ratings.predict(timeline, rows.matchup)))
        return pd.concat(scores)

    others = {
        "offense_spread": (0.8, 1.6),
        "defense_spread": (0.8, 1.6),
        "half_life": (500, 5000),
        "carry": (0.7, 0.95),
        "team_spread": (0.5, 2),
        "team_half_life": (70, 600),
        "team_carry": (0, 0.5),
        "box_half_life": (150, 1200),
        "box_carry": (0.5, 1),
        "box_padding": (30, 200),
        "box_spread": (0.3, 2),
        "three_point_luck": (0.4, 0.8),
        "free_throw_luck": (0.6, 1),
        "garbage_weight": (0.1, 1),
        "level_drift": (0.07, 0.3),
    }
    constants = {
        f"{FILTER}.COMMON": [vague(COMMON)],
        f"{FILTER}.CALIBRATION": [vague(CALIBRATION)],
        f"{FILTER}.BLOWOUT": (12, 24),
        f"{FILTER}.SUMMER_LEVEL_STD": (0.005, 0.05),
        f"{FILTER}.HOME_DRIFT_STD": (0, 0.0005),
        f"{PROFILES}.RECENT_HALF_LIFE": (10, 40),
        f"{PROFILES}.SHOTS_PADDED": [
            Named(f"x{factor}", {shot: factor * attempts for shot, attempts in SHOTS_PADDED.items()})
            for factor in (0.3, 3)
        ],
    }
    return Sweep("dynamic", score, others, constants).run()


def backtest(request: Request, data: LeagueData) -> Artifacts:
    """What a run would store, with the models that it builds on trained first. The workspace is left alone."""
    bases = {base.model: model_class(base.model)(base.settings).load(backtest(base, data)) for base in request.bases}
    return carry_out(request, data, bases)


def search_network(model: str, workspace: Workspace, seasons: Sequence[str]) -> Iterator[Finding]:
    """The quick preset against every candidate of the full search, at every length up to about twice its own.

    Curves hold no errors by game, so the gain has no interval. It is a share of the quick preset's error.
    """
    entry, quick = MODELS[model], MODELS[model].quick
    epochs = max(2 * quick.epochs, 3)
    full = entry.settings("full")
    grid = {name: sorted({*getattr(full, name), *getattr(quick, name)}) for name in ("learning_rates", "weight_decays")}
    changes = grid | {"epochs": epochs, "patience": epochs, "seeds": quick.seeds}
    curves = []
    for season in seasons:
        tables = backtest(Request(model, season, "full", changes), load(workspace, model, season, season)).tables
        sizes = tables["trials"].groupby("fold").possessions.first()
        curves.append(tables["curves"].join(sizes, on="stage", how="inner"))
    trials = pd.concat(curves).eval("squared_error = validation_loss * possessions")
    errors = trials.groupby(["learning_rate", "weight_decay", "epoch"]).squared_error.sum()
    settled = (*quick.learning_rates, *quick.weight_decays, quick.epochs)
    settled_text, best_text = (", ".join(f"{value:g}" for value in each) for each in (settled, errors.idxmin()))
    gained = 100 * (1 - errors.min() / errors[settled])
    yield Finding("rate, decay, epochs", settled_text, best_text, f"{gained:+.4f}", f"{len(errors)} combinations")


LINEAR = {
    "ridge": partial(search_ridge, "ridge"),
    "prior-ridge": partial(search_ridge, "prior-ridge"),
    "multi-ridge": search_multi_ridge,
    "dynamic": search_dynamic,
}
NETWORKS = {
    model: partial(search_network, model)
    for model in ("additive", "deep-sets", "transformer", "transformer-pooled", "profile-sets")
}
