"""Transfer learning: walk through a season, refitting as games arrive and always predicting the next ones.

The arms share a network body, trained on earlier seasons with a vector for each team and season. They
differ only in where the new season's vectors start: at random, at last season's, or at last season's shrunk.
"""

import contextlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.analysis.transfer.player_walk import walk_ratings
from modeling.analysis.transfer.spec import TransferSettings
from modeling.errors import CourtspaceError
from modeling.evaluation.game_splits import VALIDATION_SHARE, GameSplit, home_won, outcomes
from modeling.evaluation.splits import FEWEST_GAMES
from modeling.features.fixtures import team_pairs
from modeling.features.form import pregame_features, without_form
from modeling.models.base import Artifacts, Study
from modeling.models.games.networks.inputs import GameData
from modeling.progress import Progress, part, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.seasons import shift_season
from modeling.training.workers import run_all

ARMS = ["random", "warm", "shrunk"]
WALK_SEASON = "modeling.analysis.transfer.network:walk_season"
EARLY_SHARE = 0.25  # of a season: the games on which the shrinking factor is chosen
REFIT_GROWTH = 0.2  # A refit waits until the games that the last one saw have grown by this share.


class TeamSeason(NamedTuple):
    """What has a vector of its own in this study."""

    season: str
    team: int  # Teams are numbered in the order of their first game, so a later arrival changes no other's number.

    @property
    def previous(self) -> "TeamSeason":
        return TeamSeason(shift_season(self.season, -1), self.team)


@dataclass(frozen=True)
class Walk:
    """All that one seed's walk needs. The rows of `data` are earlier seasons' games, twice, and then the season's."""

    data: GameData  # its teams are positions in `team_seasons`
    team_seasons: list[TeamSeason]
    sides: np.ndarray  # (rows, 2): the home and away sides' positions in `team_seasons`
    early: np.ndarray  # a mask of the rows on which the shrinking factor is chosen
    games_seen: np.ndarray  # for each game of the season, how many were played before its refit


class SeedWalk(NamedTuple):
    """What one seed's walk gives."""

    chances: np.ndarray  # of a home win, shaped (arms, games of the season)
    shrink: float  # the factor on last season's vectors in the arm "shrunk"


class TransferStudy(Study[TransferSettings]):
    """Measure how much last season's team vectors and player ratings help in a new season, and for how long.

    The table `transfer_games` has each arm's chance of a home win, for each regular-season game and seed. With two
    seasons of play-by-play, `transfer_players` has the margins that ratings from a cold and a warm start predict.
    """

    def run(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        games = data.games[data.games.game_type == "regular"].reset_index(drop=True)
        previous = shift_season(season, -1)
        this_season, last_season = games[games.season == season], games[games.season == previous]
        if len(last_season) < FEWEST_GAMES:
            raise CourtspaceError(
                f"Transfer starts from the season before, so it needs {FEWEST_GAMES} games of {previous}."
            )
        if this_season.empty:
            raise CourtspaceError(f"The workspace has no regular-season games in {season}.")

        games_seen = refit_points(this_season, _count_teams(last_season))
        walk = _plan_walk(data.replacing(games=games), season, self.settings, games_seen)
        calls = [(walk, self.settings, seed) for seed in self.settings.seeds]
        walks: list[SeedWalk] = run_all(WALK_SEASON, calls, part(progress, 0, 0.9), "Seed")

        played = outcomes(this_season)
        by_seed = [
            played.assign(seed=seed, **dict(zip(ARMS, walked.chances)))
            for seed, walked in zip(self.settings.seeds, walks)
        ]
        tables = {"transfer_games": pd.concat(by_seed)}
        with contextlib.suppress(CourtspaceError):  # Without two seasons of play-by-play, players have no curve.
            tables["transfer_players"] = walk_ratings(data, season, played.assign(known=games_seen))
        summary = {
            "shrink": float(np.mean([walked.shrink for walked in walks])),
            "shrink_chosen": bool(walk.early.any()),
            "teams": max(_count_teams(this_season), _count_teams(last_season)),  # Some may not have played yet.
        }
        return Artifacts(tables, summary=summary)


def refit_points(games: pd.DataFrame, teams: int) -> np.ndarray:
    """For each game, how many the latest refit had seen. Refits fall between dates, and thin out with time."""
    played_before_its_day = np.searchsorted(games.game_date, games.game_date)
    games_seen = np.zeros(len(games), int)
    at_latest_refit = 0
    for position, played in enumerate(played_before_its_day):
        if played >= at_latest_refit + max(teams, REFIT_GROWTH * at_latest_refit):
            at_latest_refit = played
        games_seen[position] = at_latest_refit
    return games_seen


def _plan_walk(data: LeagueData, season: str, settings: TransferSettings, games_seen: np.ndarray) -> Walk:
    games = data.games
    in_season = (games.season == season).to_numpy()
    earlier_games = np.flatnonzero(~in_season)
    team_seasons, sides = _team_seasons(games)

    # Earlier games are learned twice, once with form blanked as on opening night. Otherwise the body leans on
    # form alone, and the vectors hold nothing to hand on.
    features = pregame_features(data, settings)
    features = np.concatenate([without_form(features[earlier_games]), features])
    game_of_row = np.concatenate([earlier_games, np.arange(len(games))])
    is_blanked = np.arange(len(game_of_row)) < len(earlier_games)

    # A season's vectors can only be validated on games of that season, so these are drawn from all of them.
    is_held_out = (np.random.default_rng(0).random(len(games)) < VALIDATION_SHARE)[game_of_row]
    test = in_season[game_of_row]
    split = GameSplit(train=~test & ~is_held_out, validation=~test & is_held_out, test=test, note="")
    inputs = GameData.of(features, sides[game_of_row], home_won(games)[game_of_row], split)

    by_season = games.groupby("season").season
    share_played = (by_season.cumcount() / by_season.transform("size")).to_numpy()
    played_earlier = {each for each in team_seasons if each.season != season}
    has_last_season = np.array([each.previous in played_earlier for each in team_seasons])
    is_early = ~in_season & (share_played < EARLY_SHARE) & has_last_season[sides].all(axis=1)
    return Walk(inputs, team_seasons, sides[game_of_row], is_early[game_of_row] & ~is_blanked, games_seen)


def _team_seasons(games: pd.DataFrame) -> tuple[list[TeamSeason], np.ndarray]:
    """Every team-season in order, and each side's position among them, shaped (games, 2)."""
    team_numbers, _ = pd.factorize(team_pairs(games).ravel())
    playing = [TeamSeason(season, team) for season, team in zip(games.season.repeat(2), team_numbers.tolist())]
    team_seasons = sorted(set(playing))
    position = {team_season: number for number, team_season in enumerate(team_seasons)}
    return team_seasons, np.array([position[each] for each in playing]).reshape(-1, 2)


def _count_teams(games: pd.DataFrame) -> int:
    return len(np.unique(team_pairs(games)))
