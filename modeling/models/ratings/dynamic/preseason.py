"""Predicting a whole season from its opening day.

Ratings are calibrated for the next few weeks. Over a season they fade, and young players gain on old ones.
How much is learned from what earlier opening days missed.
"""

import numpy as np

from modeling.features.player_profiles import FEATURES
from modeling.models.ratings.dynamic.filter import NOISE
from modeling.models.ratings.dynamic.ratings import Ratings
from modeling.models.ratings.dynamic.timeline import Timeline
from modeling.models.ratings.linear import SIDES

SPREADS = np.array([0.12, 0.12, 0.003])  # of the corrections for offense, defense and youth, around zero


def _terms(timeline: Timeline, opening: Ratings, rows: np.ndarray) -> np.ndarray:
    youth = opening.profiles[timeline.fives[rows], FEATURES.index("youth")] @ SIDES
    return np.column_stack([opening.terms(timeline, rows)[:, -2:] * opening.scale, youth])


def correction(
    timeline: Timeline, steps: dict[np.datetime64, Ratings], opening: Ratings, rows: np.ndarray
) -> np.ndarray:
    """What to add to the opening day's predictions for some matchups."""
    gram, moment, games = np.diag(NOISE / SPREADS**2), np.zeros(len(SPREADS)), timeline.games
    for season, indices in games.groupby("season").indices.items():
        first_day = timeline.dates[indices[0]]
        if first_day < opening.date and steps[first_day].seen.any():
            past = timeline.sample.rows(((games.season == season) & (games.game_type == "regular")).to_numpy())
            if len(past):
                missed = past.less(steps[first_day].predict(timeline, past.matchup))
                terms = _terms(timeline, steps[first_day], past.matchup)
                gram += terms.T @ (terms * past.weight[:, None])
                moment += terms.T @ (past.weight * (missed.target - missed.mean))
    return _terms(timeline, opening, rows) @ np.linalg.solve(gram, moment)
