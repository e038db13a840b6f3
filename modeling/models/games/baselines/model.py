"""Game models without a network: `home-rate`, `elo` and `logistic`."""

from collections import defaultdict

import numpy as np
import pandas as pd

from modeling.evaluation.game_splits import forecast_tables, home_won, split_history
from modeling.features.form import pregame_features
from modeling.features.settings import FormSettings
from modeling.features.team_rates import season_games
from modeling.models.base import Artifacts
from modeling.models.games.baselines.spec import EloSettings
from modeling.schema.settings import Settings
from modeling.training.task import Task

EVEN_GAMES = 20  # imagined games, half of them home wins, that the home rate starts from
INVERSE_PENALTIES = np.logspace(-3, 0, 7)


def fit_home_rate(task: Task[Settings]) -> Artifacts:
    """The share of earlier dates' games that the home side won."""
    games, test = task.data.games, season_games(task.data, task.season).to_numpy()
    hosted = pd.DataFrame({"wins": home_won(games) & ~games.neutral, "games": ~games.neutral})
    before = hosted.groupby(games.game_date).sum().cumsum().shift(fill_value=0).loc[games.game_date]
    chance = np.where(games.neutral, 0.5, (before.wins + EVEN_GAMES / 2) / (before.games + EVEN_GAMES))
    return Artifacts(forecast_tables(task.data, task.season, test, {0: chance[test]}))


def fit_elo(task: Task[EloSettings]) -> Artifacts:
    """Elo whose step grows with the margin of victory, and less so when the favourite wins."""
    games, settings = task.data.games, task.settings
    test = season_games(task.data, task.season).to_numpy()
    ratings: dict[int, float] = defaultdict(float)
    chances = []
    for _, season in games.groupby("season"):
        for team in ratings:
            ratings[team] *= settings.carry
        margins = season.home_points - season.away_points
        for home, away, margin, neutral in zip(season.home_team_id, season.away_team_id, margins, season.neutral):
            edge = ratings[home] - ratings[away] + (0 if neutral else settings.home_edge)
            chances.append(1 / (1 + 10 ** (-edge / 400)))
            weight = (abs(margin) + 3) ** 0.8 / max(7.5 + 0.006 * (edge if margin > 0 else -edge), 1)
            change = settings.step * weight * ((margin > 0) - chances[-1])
            ratings[home] += change
            ratings[away] -= change
    return Artifacts(forecast_tables(task.data, task.season, test, {0: np.array(chances)[test]}))


def fit_logistic(task: Task[FormSettings]) -> Artifacts:
    """Logistic regression on form. Validation picks the penalty, and then joins the training games."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import StandardScaler

    split = split_history(task.data, task.season)
    features, won = pregame_features(task.data, task.settings).astype(float), home_won(task.data.games)

    def fit(inverse_penalty: float, rows: np.ndarray) -> Pipeline:
        return make_pipeline(StandardScaler(), LogisticRegression(C=inverse_penalty)).fit(features[rows], won[rows])

    def validate(inverse_penalty: float) -> float:
        chances = fit(inverse_penalty, split.train).predict_proba(features[split.validation])
        return log_loss(won[split.validation], chances, labels=[False, True])

    chosen = min(INVERSE_PENALTIES, key=validate)
    chances = fit(chosen, split.train | split.validation).predict_proba(features[split.test])[:, 1]
    tables = forecast_tables(task.data, task.season, split.test, {0: chances})
    return Artifacts(tables, summary={"note": split.note, "chosen": {"penalty": round(1 / chosen, 1)}})
