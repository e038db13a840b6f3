"""`one-hot`, `embedding`, `embedding-players` and the sweep over embedding widths."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.tables import Tables
from modeling.teams.features import last_rosters, pregame_features
from modeling.teams.rates import game_counts, profiles
from modeling.teams.sample import GameSplit, forecast_tables, home_won, split_history
from modeling.teams.settings import EmbeddingSettings, GameNetworkSettings, SweepSettings
from modeling.teams.vectors import vector_table
from modeling.training.task import Arrays, Result, Task
from modeling.training.workers import run_all

TRAINER = "modeling.teams.network:fit_stack"


@dataclass(frozen=True)
class GameData:
    """A network's inputs, a row for each game. A team or player not seen in training is all zeros."""

    features: np.ndarray  # standardised on the training rows
    teams: np.ndarray  # one-hot, (games, side, teams)
    known: np.ndarray  # what each of those columns stands for
    won: np.ndarray
    split: GameSplit
    shares: np.ndarray | None = None  # of minutes, (games, side, players)

    @classmethod
    def of(cls, features: np.ndarray, teams: np.ndarray, won: np.ndarray, split: GameSplit) -> "GameData":
        spread = features[split.train].std(0)
        standard = (features - features[split.train].mean(0)) / np.where(spread > 0, spread, np.inf)
        standard = standard.clip(-5, 5)  # a rare flag, such as a neutral site, would otherwise be huge
        known = np.unique(teams[split.train])
        return cls(standard.astype(np.float32), (teams[..., None] == known).astype(np.float32), known, won, split)

    @property
    def inputs(self) -> list[np.ndarray]:
        return [array for array in (self.features, self.teams, self.shares) if array is not None]


@dataclass(frozen=True)
class Trained:
    chances: np.ndarray  # (seeds, test games)
    curves: pd.DataFrame
    weights: Arrays
    parameters: int  # of one member


def game_data(data: Tables, split: GameSplit, settings: GameNetworkSettings) -> GameData:
    games = data["games"]
    teams = games[["home_team_id", "away_team_id"]].to_numpy()
    return GameData.of(pregame_features(data, settings), teams, home_won(games), split)


def fit_one_hot(task: Task[GameNetworkSettings]) -> Result:
    return _fit(task, game_data(task.data, split_history(task.data, task.season), task.settings), None)


def fit_embedding(task: Task[EmbeddingSettings]) -> Result:
    data = game_data(task.data, split_history(task.data, task.season), task.settings)
    result = _fit(task, data, task.settings.width)
    keys = pd.DataFrame({"season": task.season, "team_id": data.known})
    result.tables["team_vectors"] = vector_table(keys, task.settings.seeds, result.weights["network"]["teams"])
    # The vectors describe teams as they were in the games that trained them, which is not how they are this season.
    counts = game_counts(task.data)
    result.tables["team_profiles"] = profiles(counts[counts.season == task.season])
    result.tables["training_profiles"] = profiles(counts[data.split.train.repeat(2)].assign(season=task.season))
    result.summary["trained_on"] = data.split.trained_on
    return result


def fit_embedding_players(task: Task[EmbeddingSettings]) -> Result:
    """Adds the mean of player vectors, weighted by minutes in the team's previous game."""
    games = task.data["games"]
    recorded = games.season.isin(task.data["player_games"].season.unique())
    if not (recorded & (games.season == task.season)).any():
        raise CourtspaceError(f"This model needs rosters, which come from play-by-play; {task.season} has none.")
    task = replace(task, data=task.data | {"games": games[recorded].reset_index(drop=True)})
    data = game_data(task.data, split_history(task.data, task.season), task.settings)
    rosters = last_rosters(task.data)
    known = pd.Index(rosters.player_id[data.split.train[rosters.row // 2]].unique())
    rosters = rosters[rosters.player_id.isin(known)]
    shares = np.zeros((2 * len(data.won), len(known)), np.float32)
    shares[rosters.row, known.get_indexer(rosters.player_id)] = rosters.share
    return _fit(task, replace(data, shares=shares.reshape(len(data.won), 2, -1)), task.settings.width)


def _fit(task: Task, data: GameData, width: int | None) -> Result:
    (trained,) = run_all(TRAINER, [(data, task.settings, width)], task.progress)
    tables = forecast_tables(task.data, task.season, data.split.test, dict(zip(task.settings.seeds, trained.chances)))
    return Result(
        tables | {"curves": trained.curves},
        {"network": trained.weights | {"team_ids": data.known}},
        {"note": data.split.note, "parameters": trained.parameters, "seeds": list(task.settings.seeds)},
    )


def sweep_widths(task: Task[SweepSettings]) -> Result:
    settings, widths = task.settings, sorted(set(task.settings.widths))
    data = game_data(task.data, split_history(task.data, task.season), settings)
    scores = []
    for width, fit in zip(widths, run_all(TRAINER, [(data, settings, width) for width in widths], task.progress)):
        tables = forecast_tables(task.data, task.season, data.split.test, dict(zip(settings.seeds, fit.chances)))
        scores.append(tables["game_scores"].assign(width=width, parameters=fit.parameters))
    return Result({"width_scores": pd.concat(scores)}, summary={"note": data.split.note})
