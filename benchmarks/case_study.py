"""The textbook case study's synthetic experiment, rebuilt from its description.

usage: python benchmarks/case_study.py

Five seasons of 1,230 games among 30 teams, and 17 features whose ratings are drawn for the very game being
predicted. The study's own generator is not used. NOISE was set so that logistic regression lands near its
figure; where the two networks then land is the result.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression

from modeling.evaluation.game_splits import GameSplit
from modeling.models.games.networks.inputs import GameData
from modeling.models.games.networks.network import fit_seed
from modeling.models.games.networks.spec import GameNetworkSettings

TEAMS, GAMES, SEASONS, SEEDS = 30, 1230, 5, 6
NOISE = 13.0  # of a game's margin, in points
HOME_EDGE = 3  # points
POINTS_A_DAY_OF_REST = 0.5
AS_PRINTED = {"one-hot": 0.2188, "embedding": 0.2176, "logistic": 0.2147}


def synthetic(seed: int) -> GameData:
    """A league whose first three seasons train, whose fourth validates and whose fifth tests."""
    rng = np.random.default_rng(seed)
    season = np.arange(SEASONS).repeat(GAMES)
    quality = rng.normal(0, 2.2, (TEAMS, 2)) + rng.normal(0, 0.8, (SEASONS, TEAMS, 2)).cumsum(0)
    teams = rng.permuted(np.tile(np.arange(TEAMS), (len(season), 1)), axis=1)[:, :2]
    ratings = quality[season[:, None], teams] + rng.normal(0, 1.5, (len(season), 2, 2))  # (games, side, end)
    rest = rng.integers(4, size=(len(season), 2))
    home_net, away_net = ratings.sum(axis=2).T
    net_gap, rest_gap = home_net - away_net, rest[:, 0] - rest[:, 1]
    margin = net_gap + HOME_EDGE + POINTS_A_DAY_OF_REST * rest_gap + rng.normal(0, NOISE, len(season))
    pace_and_factors = rng.standard_normal((len(season), 8))
    features = np.column_stack([ratings.reshape(-1, 4), pace_and_factors, rest, rest == 0, net_gap])
    return GameData.of(features, teams, margin > 0, GameSplit(season < 3, season == 3, season == 4, ""))


def scores(seed: int) -> list[float]:
    """The Brier scores in one league, in the order of `AS_PRINTED`."""
    data = synthetic(seed)
    settings, train, test = GameNetworkSettings(), data.split.train, data.split.test
    logistic = LogisticRegression().fit(data.features[train], data.home_won[train]).predict_proba(data.features[test])
    chances = [*(fit_seed(data, settings, width, seed).chances for width in (None, 15)), logistic[:, 1]]
    return [np.mean((each - data.home_won[test]) ** 2) for each in chances]


if __name__ == "__main__":
    for (name, printed), ours in zip(AS_PRINTED.items(), np.mean([scores(seed) for seed in range(SEEDS)], axis=0)):
        print(f"{name:10} {ours:.4f}  (the study's own data: {printed})")
