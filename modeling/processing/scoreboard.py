"""What the scoreboard shows, read from the plays alone: the two sides, the final score and the game time."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from modeling.schema.plays import AWAY, HOME, NEITHER, Play, is_any

REGULATION_PERIODS = 4
SCORES = ["home_score", "away_score"]
# The feed may give these plays no team.
NEED_NO_TEAM = (Play.OTHER, Play.FOUL, Play.TECHNICAL_FOUL, Play.PERIOD_START, Play.PERIOD_END, Play.GAME_END)


def read_final_scores(games: pd.DataFrame, plays: pd.DataFrame) -> pd.DataFrame:
    """Add to `games` each side's team id and points, and the `reason` why a game has no result (or empty text)."""
    home_team, away_team = _home_and_away_teams(plays)
    ending = _last_ending(plays)
    games = games.assign(
        home_team_id=home_team, away_team_id=away_team, home_points=ending.home_score, away_points=ending.away_score
    )

    # Without a play that ends the game, the end of a period will do, provided that nobody scores in a later one.
    last_scoring_period = plays.period.where(plays.points > 0).groupby(plays.game).max()
    has_ended = (ending.kind == Play.GAME_END) | (ending.period >= last_scoring_period.reindex(ending.index))
    has_winner = (games.home_points - games.away_points).abs() > 0
    is_finished = has_ended.reindex(games.index, fill_value=False) & has_winner
    failures = {
        "the game is not finished in this copy": ~is_finished,
        "the home and away sides cannot be told": ~((games.home_team_id > 0) & (games.away_team_id > 0)),
        "the time of its first play cannot be read, so it has no date": games.game_date.isna(),
    }
    return games.assign(reason=first_failure(failures))


def add_side_and_time(games: pd.DataFrame, plays: pd.DataFrame) -> pd.DataFrame:
    """Add each play's `side` and the seconds of game time `elapsed` at it."""
    game, team = plays.game.to_numpy(), plays.team.to_numpy()
    is_home = team == games.home_team_id.to_numpy()[game]
    is_away = team == games.away_team_id.to_numpy()[game]
    side = np.select([is_home, is_away], [HOME, AWAY], NEITHER).astype(np.int8)

    # A period is as long as its highest clock, rounded up to a minute, so no league's rules are needed.
    periods = plays.groupby(["game", "period"])
    period_seconds = np.ceil(periods.clock.max() / 60) * 60
    elapsed_at_period_end = period_seconds.groupby("game").cumsum().to_numpy()[periods.ngroup().to_numpy()]
    return plays.assign(side=side, elapsed=elapsed_at_period_end - plays.clock)


def check_plays(games: pd.DataFrame, plays: pd.DataFrame) -> pd.Series:
    """Give for each game the reason why its plays cannot be trusted to add up to its result, or empty text."""
    game = plays.game.to_numpy()

    def sum_by_game(values: np.ndarray | pd.Series) -> np.ndarray:
        return np.bincount(game, weights=values, minlength=len(games))

    home_points = sum_by_game(np.where(plays.side == HOME, plays.points, 0))
    away_points = sum_by_game(np.where(plays.side == AWAY, plays.points, 0))
    misses_final_score = (home_points != games.home_points) | (away_points != games.away_points)
    lacks_team = (plays.side == NEITHER) & ~is_any(plays, *NEED_NO_TEAM)
    goes_back_a_period = (plays.period.diff() < 0) & (plays.game.diff() == 0)
    failures = {
        "a play has no readable period, clock or order": sum_by_game(plays.unreadable) > 0,
        "its plays do not add up to the final score": misses_final_score,
        "a play belongs to neither team": sum_by_game(lacks_team) > 0,
        "its periods are out of order": sum_by_game(goes_back_a_period) > 0,
    }
    return pd.Series(first_failure(failures))


def first_failure(failures: Mapping[str, np.ndarray | pd.Series]) -> np.ndarray:
    """Give for each row the first reason whose mask is true there, or empty text where none is."""
    return np.select(list(failures.values()), list(failures), "")


def _home_and_away_teams(plays: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Find each game's home team, which is the one whose baskets move the home score, and its away team.

    Every basket casts a vote, so that a few late corrections to the score do not mislead.
    """
    scoring = plays[plays.points > 0]
    rise = scoring.groupby("game")[SCORES].diff().fillna(scoring[SCORES])
    vote_for_home = np.sign(rise.home_score - rise.away_score)
    tally = vote_for_home.groupby([scoring.game, scoring.team]).sum().rename("votes").reset_index().sort_values("votes")
    return tally[tally.votes > 0].groupby("game").team.last(), tally[tally.votes < 0].groupby("game").team.first()


def _last_ending(plays: pd.DataFrame) -> pd.DataFrame:
    """Find by game the play that ends it, or failing that the latest end of a period that could have been the last."""
    ends_late_period = is_any(plays, Play.PERIOD_END) & (plays.period >= REGULATION_PERIODS)
    endings = plays[is_any(plays, Play.GAME_END) | ends_late_period]
    return endings.sort_values(["kind", "period"], kind="stable").groupby("game").last()  # GAME_END sorts last.
