"""`profile-sets` on top of frozen `dynamic`.

It learns from every season what the filter's forecasts missed, so its base is out of sample in training too.
A token is a player as he was known at one step of the filter.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.splits import FEWEST_GAMES, Splits, Stage
from modeling.features.matchups import Rows, Vocabulary
from modeling.models.base import Artifacts
from modeling.models.lineups.search import StageData, search_and_refit
from modeling.models.lineups.spec import ProfileSettings
from modeling.models.ratings.dynamic.model import Walked, describe, walk
from modeling.models.ratings.dynamic.ratings import Ratings
from modeling.models.ratings.dynamic.timeline import CONTEXT
from modeling.models.ratings.outputs import prediction_tables
from modeling.progress import part
from modeling.training.task import Task


def _profiles(ratings: Ratings) -> np.ndarray:
    return np.hstack([ratings.profiles, ratings.per_100 / 2]).astype(np.float32)


class _Residuals:
    """What the filter left unexplained, as the network's rows."""

    def __init__(self, walked: Walked) -> None:
        self.walked, self.steps = walked, list(walked.steps.values())
        self.profiles = np.concatenate([_profiles(ratings) for ratings in self.steps])

    def rows(self, games: np.ndarray, until: Ratings) -> Rows:
        """Each game is seen from the latest step before it, and no later than `until`."""
        timeline = self.walked.timeline
        rows = timeline.sample.rows(games)
        dates = np.minimum(timeline.dates[timeline.game[rows.matchup]], until.date)
        step, base = np.searchsorted(list(self.walked.steps), dates, side="right") - 1, np.zeros(len(rows))
        for number in np.unique(step):
            base[step == number] = self.steps[number].predict(timeline, rows.matchup[step == number])
        playoffs = timeline.context[rows.matchup, CONTEXT.index("playoffs")].astype(bool)
        period = timeline.period[rows.matchup].clip(max=4)
        steps_by_players = (len(self.steps), len(timeline.players))  # how `profiles` is laid out
        profile_rows = np.ravel_multi_index((step[:, None], timeline.fives[rows.matchup]), steps_by_players)
        return replace(rows.less(base), period=period, playoffs=playoffs, profile_rows=profile_rows)

    def prepare(self, stage: Stage) -> StageData:
        frozen, dates = self.walked.frozen(stage), self.walked.timeline.dates
        training, test = self.rows(dates < frozen.date, frozen), self.rows(stage.test, frozen)
        return StageData(stage, Vocabulary(training.players), training, test, None, 0, self.profiles)


def fit(task: Task[ProfileSettings]) -> Artifacts:
    walked = walk(task.data, task.season, task.settings, part(task.progress, 0, 0.4))
    stages, timeline = walked.stages, walked.timeline
    if "holdout" not in stages:
        raise CourtspaceError(f"{task.season} is too short for a holdout, which needs {FEWEST_GAMES} games.")
    splits = Splits([stages[f"fold-{number}"] for number in (1, 2, 3)], stages["holdout"], stages["season"])
    prepare, progress = _Residuals(walked).prepare, part(task.progress, 0.4, 1)
    result, refits = search_and_refit("profile-sets", splits, prepare, task.settings, progress)

    predicted = []
    for order, refit in refits:
        residual = refit.test_parts[1].astype(float)
        test = order.data.test
        setting = pd.Series(residual).groupby([test.sign, test.period, test.playoffs]).transform("mean").to_numpy()
        predicted.append(replace(walked.predict(order.data.stage), residual=residual, seed=order.seed, setting=setting))
        # What is stored scores real players, as they stood when the stage was frozen.
        ids = walked.final.vocabulary.ids
        profiles = _profiles(walked.frozen(order.data.stage))[np.append(0, timeline.players.encode(ids))]
        refit.weights.update(player_ids=ids, profiles=profiles)
    base = describe(walked)
    tables = result.tables | base.tables | prediction_tables(timeline.sample, predicted)
    return Artifacts(tables, result.weights | base.weights, result.summary)
