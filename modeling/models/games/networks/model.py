"""`one-hot`, `embedding`, `embedding-players` and the sweep over embedding widths."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.game_splits import GameSplit, forecast_tables, home_won, split_history
from modeling.features.form import last_rosters, pregame_features
from modeling.features.team_rates import game_counts, profiles
from modeling.models.base import Artifacts
from modeling.models.games.networks.spec import EmbeddingSettings, GameNetworkSettings, SweepSettings
from modeling.models.styles.vectors import vector_table
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import Arrays, Tables
from modeling.training.task import Task
from modeling.training.workers import run_all

FIT_SEED = "modeling.models.games.networks.network:fit_seed"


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


@dataclass(frozen=True)
class SeedFit:
    """What one seed's training gives."""

    chances: np.ndarray  # of a home win, in each test game
    curve: pd.DataFrame
    weights: Arrays
    parameters: int


def game_data(data: LeagueData, split: GameSplit, settings: GameNetworkSettings) -> GameData:
    games = data.games
    teams = games[["home_team_id", "away_team_id"]].to_numpy()
    return GameData.of(pregame_features(data, settings), teams, home_won(games), split)


def fit_one_hot(task: Task[GameNetworkSettings]) -> Artifacts:
    return _fit(task, game_data(task.data, split_history(task.data, task.season), task.settings), None)


def fit_embedding(task: Task[EmbeddingSettings]) -> Artifacts:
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


def fit_embedding_players(task: Task[EmbeddingSettings]) -> Artifacts:
    """Adds the mean of player vectors, weighted by minutes in the team's previous game."""
    games = task.data.games
    recorded = games.season.isin(task.data.player_games.season.unique())
    if not (recorded & (games.season == task.season)).any():
        raise CourtspaceError(f"This model needs rosters, which come from play-by-play; {task.season} has none.")
    task = replace(task, data=task.data.replacing(games=games[recorded].reset_index(drop=True)))
    data = game_data(task.data, split_history(task.data, task.season), task.settings)
    rosters = last_rosters(task.data)
    known = pd.Index(rosters.player_id[data.split.train[rosters.row // 2]].unique())
    rosters = rosters[rosters.player_id.isin(known)]
    shares = np.zeros((2 * len(data.won), len(known)), np.float32)
    shares[rosters.row, known.get_indexer(rosters.player_id)] = rosters.share
    return _fit(task, replace(data, shares=shares.reshape(len(data.won), 2, -1)), task.settings.width)


def _fit(task: Task, data: GameData, width: int | None) -> Artifacts:
    seeds = task.settings.seeds
    fits = run_all(FIT_SEED, [(data, task.settings, width, seed) for seed in seeds], task.progress)
    weights_by_seed = {name: np.stack([fit.weights[name] for fit in fits]) for name in fits[0].weights}
    return Artifacts(
        _forecast_tables(task, data, fits) | {"curves": pd.concat([fit.curve for fit in fits], ignore_index=True)},
        {"network": weights_by_seed | {"team_ids": data.known}},
        {"note": data.split.note, "parameters": fits[0].parameters, "seeds": list(seeds)},
    )


def sweep_widths(task: Task[SweepSettings]) -> Artifacts:
    settings, widths = task.settings, sorted(set(task.settings.widths))
    data = game_data(task.data, split_history(task.data, task.season), settings)
    pairs = list(product(widths, settings.seeds))
    fits = dict(zip(pairs, run_all(FIT_SEED, [(data, settings, *pair) for pair in pairs], task.progress)))
    scores = []
    for width in widths:
        by_seed = [fits[width, seed] for seed in settings.seeds]
        game_scores = _forecast_tables(task, data, by_seed)["game_scores"]
        scores.append(game_scores.assign(width=width, parameters=by_seed[0].parameters))
    return Artifacts({"width_scores": pd.concat(scores)}, summary={"note": data.split.note})


def _forecast_tables(task: Task, data: GameData, fits: list[SeedFit]) -> Tables:
    chances = {seed: fit.chances for seed, fit in zip(task.settings.seeds, fits)}
    return forecast_tables(task.data, task.season, data.split.test, chances)
