"""Player ratings through a season, started from nothing and from last season."""

import numpy as np
import pandas as pd

from modeling.features.matchups import Sample, Vocabulary
from modeling.models.ratings.linear import FREE
from modeling.models.ratings.regression import NormalEquations
from modeling.models.ratings.ridge.model import LastSeason
from modeling.models.ratings.ridge.spec import PRIOR_RIDGE, RIDGE, SETTLED_PENALTY
from modeling.schema.league_data import LeagueData


def walk_ratings(data: LeagueData, season: str, games: pd.DataFrame) -> pd.DataFrame:
    """Refit `ridge` and `prior-ridge` as a season's games arrive, and predict the next games' margins each time.

    Both arms take the intercept and the home term from last season until there are games, so they differ only in
    where the players start.

    Parameters
    ----------
    games
        A row for each game: its `game_id`, its `number` in the season, and how many games were `known` at its refit.

    Returns
    -------
    A row for each game that has lineups: its home `margin`, and what each arm gives the lineups that played.
    """
    sample = Sample.of_season(data, season)
    last_season = LastSeason.before(season, data).fit
    schedule = sample.games[["game_id"]].merge(games, "left")
    vocabulary = Vocabulary(np.append(sample.matchups.players, last_season.vocabulary.ids))
    arms = {RIDGE.name: NormalEquations(vocabulary), PRIOR_RIDGE.name: NormalEquations(vocabulary, last_season.values)}

    margins, already_added = [], 0
    for known in np.unique(schedule.known.dropna()):
        new_games = schedule.number.between(already_added + 1, known).to_numpy()
        new_rows = sample.rows(new_games, scored=False)
        next_games = (schedule.known == known).to_numpy()
        possessions = sample.possessions[sample.within(next_games, scored=False)]

        points = {"margin": possessions.target}
        for name, equations in arms.items():
            fit = equations.add(new_rows).solve(SETTLED_PENALTY)
            if equations.possessions == 0:
                fit.coefficients[:FREE] = last_season.coefficients[:FREE]
            points[name] = fit.predict(sample.matchups)[possessions.matchup]
        for_home_side = pd.DataFrame(points).mul(possessions.home_offense, axis=0)
        margins.append(for_home_side.groupby(possessions.game_id).sum())
        already_added = known
    return pd.concat(margins).reset_index().merge(games[["game_id", "number"]]).sort_values("number")
