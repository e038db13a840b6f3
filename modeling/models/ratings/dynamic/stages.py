"""The protocol's stages along a timeline, for `dynamic` and the lineup models that build on it."""

import numpy as np

from modeling.errors import CourtspaceError
from modeling.evaluation.splits import Stage
from modeling.evaluation.stages import preseason_stage, split_one_season
from modeling.models.ratings.dynamic.ratings import Ratings
from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.models.ratings.dynamic.timeline import LineupTimeline
from modeling.models.ratings.outputs import COHORTS, Predicted


def list_stages(timeline: LineupTimeline) -> dict[str, Stage]:
    """The last season's stages, by name.

    The filter learns from all earlier games, so a stage's `train` is only what the skill's baseline is the mean of.
    """
    games, season = timeline.games, timeline.season
    usable = (games.season == season).to_numpy() & timeline.has_lineups
    preseason = preseason_stage(games, season, timeline.has_lineups & timeline.regular)
    stages = [preseason] if preseason else []
    try:
        splits = split_one_season(games, season, usable)
        stages += [*splits.folds, splits.holdout, splits.season]
    except CourtspaceError:
        if not preseason:  # With earlier seasons to start from, ratings need no holdout.
            raise
        stages.append(Stage("season", usable & timeline.regular, np.zeros_like(usable)))
    return {stage.name: stage for stage in stages}


def frozen_on(timeline: LineupTimeline, stage: Stage) -> np.datetime64:
    """The morning whose ratings predict all of a stage's games."""
    if stage.name == "preseason":
        return timeline.openings[-1]  # even if that day's games have no lineups
    if stage.name == "season":
        return timeline.dates[stage.train].max() + 1
    return timeline.dates[stage.test].min()


def backtest_mornings(timeline: LineupTimeline, stages: dict[str, Stage], settings: DynamicSettings) -> np.ndarray:
    """Those on which the filter updates, and those on which a stage is frozen, in order."""
    updates = timeline.update_mornings(settings.step, settings.history_step)
    return np.union1d(updates, [frozen_on(timeline, stage) for stage in stages.values()])


def predict_stage(timeline: LineupTimeline, stage: Stage, ratings: Ratings) -> Predicted:
    """What the ratings of the stage's morning say of its games."""
    rows = timeline.sample.rows(stage.test)
    points = ratings.predict(timeline, rows.matchup)
    known = timeline.seen_before(ratings.date)
    training_mean = timeline.sample.rows(stage.train).mean
    return Predicted(COHORTS[stage.name], stage.test, rows, points, np.zeros_like(points), known, training_mean)
