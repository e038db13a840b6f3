"""Player ratings through a season, started from nothing and from last season."""

import numpy as np
import pandas as pd

from modeling.features.matchups import Sample, Vocabulary
from modeling.models.ratings.regression import Ridge
from modeling.models.ratings.ridge.model import last_season
from modeling.models.ratings.ridge.spec import SETTLED_PENALTY
from modeling.training.task import Task


def walk_ratings(task: Task, games: pd.DataFrame) -> pd.DataFrame:
    """Each game's home margin, and the margins that `ridge` and `prior-ridge` give the lineups that played.

    `games` has each game's `number` in the season and how many were `known` at its refit. Both arms take the
    intercept and home term from last season until there are games, so they differ only in the players' start.
    """
    sample = Sample.of_season(task.data, task.season)
    history, _ = last_season(task)
    order = sample.games[["game_id"]].merge(games, "left")
    vocabulary = Vocabulary(np.append(sample.matchups.players, history.vocabulary.ids))
    arms = {"ridge": Ridge(vocabulary), "prior-ridge": Ridge(vocabulary, history.values)}
    possessions, added, scores = sample.possessions, 0, []
    for known in np.unique(order.known.dropna()):
        arrived = sample.rows(order.number.between(added + 1, known).to_numpy(), scored=False)
        scored = possessions[sample.within((order.known == known).to_numpy(), scored=False)]
        margins = {"margin": scored.target}
        for name, ridge in arms.items():
            fit = ridge.add(arrived).solve(SETTLED_PENALTY)
            if not ridge.gram.any():
                fit.coefficients[:2] = history.coefficients[:2]
            margins[name] = fit.predict(sample.matchups)[scored.matchup]
        scores.append(pd.DataFrame(margins).mul(scored.home_offense, axis=0).groupby(scored.game_id).sum())
        added = known
    return pd.concat(scores).reset_index().merge(games[["game_id", "number"]]).sort_values("number")
