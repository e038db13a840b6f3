"""Predicting a whole season from its opening day.

Ratings are calibrated for the next few weeks. Over a season they fade, and young players gain on old ones.
How much is learned from what earlier opening days missed.
"""

import numpy as np

from modeling.features.player_profiles import FEATURES
from modeling.models.ratings.dynamic.filter import POSSESSION_VARIANCE
from modeling.models.ratings.dynamic.history import History
from modeling.models.ratings.dynamic.profiles import profiles_on
from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.models.ratings.dynamic.timeline import LineupTimeline
from modeling.models.ratings.linear import SIDES

PRIOR_STD = np.array([0.12, 0.12, 0.003])  # of the corrections for offense, defense and youth, around zero


def correction(
    timeline: LineupTimeline, history: History, settings: DynamicSettings, matchups: np.ndarray
) -> np.ndarray:
    """What to add to the last opening day's predictions for some matchups, by a ridge regression."""
    openings = timeline.openings
    youth = profiles_on(timeline, settings, openings)[:, :, FEATURES.index("youth")]  # (seasons, players)

    def terms(season_number: int, matchups: np.ndarray) -> np.ndarray:
        ratings = history.on(openings[season_number])
        youth_edge = youth[season_number, timeline.matchup_players[matchups]] @ SIDES
        return np.column_stack([ratings.strengths(timeline, matchups) * ratings.scale, youth_edge])

    gram, moment = np.diag(POSSESSION_VARIANCE / PRIOR_STD**2), np.zeros(len(PRIOR_STD))
    seasons = timeline.games.season.unique()
    for number in range(1, len(seasons) - 1):  # Nothing was known on the first opening day.
        rows = timeline.sample.rows((timeline.games.season == seasons[number]).to_numpy() & timeline.regular)
        if len(rows):
            missed = rows.less(history.on(openings[number]).predict(timeline, rows.matchup))
            past_terms = terms(number, rows.matchup)
            gram += past_terms.T @ (past_terms * rows.weight[:, None])
            moment += past_terms.T @ (rows.weight * (missed.target - missed.mean))
    return terms(len(seasons) - 1, matchups) @ np.linalg.solve(gram, moment)
