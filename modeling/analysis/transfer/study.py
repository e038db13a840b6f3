"""Transfer learning: walk through a season, refitting as games arrive and always predicting the next ones.

The arms share a network body, trained on earlier seasons with a vector for each team and season. They
differ only in where the new season's vectors start: at random, at last season's, or at last season's shrunk.
"""

import contextlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.analysis.transfer.player_walk import walk_ratings
from modeling.analysis.transfer.spec import TransferSettings
from modeling.errors import CourtspaceError
from modeling.evaluation.game_splits import VALIDATION_SHARE, GameSplit, home_won, outcomes
from modeling.evaluation.splits import FEWEST_GAMES
from modeling.features.form import pregame_features, without_form
from modeling.models.base import Artifacts
from modeling.models.games.networks.model import GameData
from modeling.progress import part
from modeling.schema.seasons import shift_season
from modeling.training.task import Task
from modeling.training.workers import run_all

ARMS = ["random", "warm", "shrunk"]
SEASON_STEP = 10_000  # a team-season's key is its season's number times this, plus its team's


@dataclass(frozen=True)
class Walk:
    data: GameData  # its teams are team-seasons
    keys: np.ndarray  # (games, side): the team-season of each side
    early: np.ndarray  # a mask of the earlier games on which the shrinking factor is chosen
    known: np.ndarray  # for each game of the season, how many were played before its refit


def fit(task: Task[TransferSettings]) -> Artifacts:
    data = task.data.replacing(games=task.data.games.query("game_type == 'regular'").reset_index(drop=True))
    games, previous = data.games, shift_season(task.season, -1)
    if (games.season == previous).sum() < FEWEST_GAMES:
        raise CourtspaceError(
            f"Transfer starts from the season before, so it needs {FEWEST_GAMES} games of {previous}."
        )
    test = (games.season == task.season).to_numpy()
    if not test.any():
        raise CourtspaceError(f"The workspace has no regular-season games in {task.season}.")
    teams = pd.factorize(games[["home_team_id", "away_team_id"]].to_numpy().ravel())[0].reshape(-1, 2)
    keys = games.season.str[:4].astype(int).to_numpy()[:, None] * SEASON_STEP + teams
    progress = games.groupby("season").cumcount() / games.groupby("season").season.transform("size")
    early = ~test & (progress < 0.25).to_numpy() & np.isin(keys - SEASON_STEP, keys[~test]).all(1)
    # Earlier games are learned twice, once with form blanked as on opening night. Otherwise the body leans on
    # form alone, and the vectors hold nothing to hand on.
    features = pregame_features(data, task.settings)
    features = np.concatenate([without_form(features[~test]), features])
    rows = np.concatenate([np.flatnonzero(~test), np.arange(len(games))])
    # A season's vectors can only be validated on games of that season, so these are drawn from all of them.
    held = (np.random.default_rng(0).random(len(games)) < VALIDATION_SHARE)[rows]
    split = GameSplit(~test[rows] & ~held, ~test[rows] & held, test[rows], "")
    inputs = GameData.of(features, keys[rows], home_won(games)[rows], split)
    teams_last_season = len(np.unique(teams[games.season == previous]))
    known = refit_points(games[test], teams_last_season)
    walk = Walk(inputs, keys[rows], np.pad(early, ((~test).sum(), 0)), known)

    calls = [(walk, task.settings, seed) for seed in task.settings.seeds]
    walks = run_all("modeling.analysis.transfer.network:walk_season", calls, part(task.progress, 0, 0.9), "Seed")
    played = outcomes(games[test])
    by_seed = [
        played.assign(seed=seed, **dict(zip(ARMS, chances))) for seed, (chances, _) in zip(task.settings.seeds, walks)
    ]
    result = Artifacts({"transfer_games": pd.concat(by_seed)})
    result.summary = {
        "shrink": float(np.mean([factor for _, factor in walks])),
        "shrink_chosen": bool(early.any()),
        "teams": max(len(np.unique(teams[test])), teams_last_season),  # some may not have played yet
    }
    with contextlib.suppress(CourtspaceError):  # without two seasons of play-by-play there is no curve for players
        result.tables["transfer_players"] = walk_ratings(task, played.assign(known=walk.known))
    return result


def refit_points(games: pd.DataFrame, teams: int) -> np.ndarray:
    """For each game, how many the latest refit had seen. Refits fall between dates, and thin out with time."""
    earlier = np.searchsorted(games.game_date, games.game_date)
    known, latest = np.zeros(len(games), int), 0
    for position, played in enumerate(earlier):
        if played >= latest + max(teams, latest / 5):
            latest = played
        known[position] = latest
    return known
