"""Sides, final scores and game time, read from the plays alone."""

import numpy as np
import pandas as pd

from modeling.sources.feed import Play, is_any

HOME, AWAY = 0, 1


def read_results(games: pd.DataFrame, plays: pd.DataFrame) -> pd.DataFrame:
    """Add sides and scores to `games`, and a `reason` to each game that has no result."""
    scoring = plays[plays.points > 0]
    rise = scoring.groupby("game")[["home_score", "away_score"]].diff()
    rise = rise.fillna(scoring[["home_score", "away_score"]])
    # The home side is the one whose baskets move the home score. A vote outlasts a few late corrections.
    votes = np.sign(rise.home_score - rise.away_score).groupby([scoring.game, scoring.team]).sum()
    ballots = votes.rename("votes").reset_index().sort_values("votes")
    ends = plays[is_any(plays, Play.GAME_END) | (is_any(plays, Play.PERIOD_END) & (plays.period >= 4))]
    ends = ends.sort_values(["kind", "period"], kind="stable").groupby("game").last()
    games = games.assign(
        home_team_id=ballots[ballots.votes > 0].groupby("game").team.last(),
        away_team_id=ballots[ballots.votes < 0].groupby("game").team.first(),
        home_points=ends.home_score,
        away_points=ends.away_score,
    )
    last_period = plays.period.where(plays.points > 0).groupby(plays.game).max()
    over = (ends.kind == Play.GAME_END) | (ends.period >= last_period.reindex(ends.index))
    decided = over.reindex(games.index, fill_value=False) & ((games.home_points - games.away_points).abs() > 0)
    checks = {
        "the game is not finished in this copy": ~decided,
        "the home and away sides cannot be told": ~((games.home_team_id > 0) & (games.away_team_id > 0)),
        "the time of its first play cannot be read, so it has no date": games.game_date.isna(),
    }
    return games.assign(reason=np.select(list(checks.values()), list(checks), ""))


def place_plays(games: pd.DataFrame, plays: pd.DataFrame) -> pd.DataFrame:
    """Add each play's `side` (-1 for neither) and the game time `elapsed` at it, in seconds."""
    game, team = plays.game.to_numpy(), plays.team.to_numpy()
    sides = [team == games[name].to_numpy()[game] for name in ("home_team_id", "away_team_id")]
    periods = plays.groupby(["game", "period"])
    length = np.ceil(periods.clock.max() / 60) * 60
    period_end = length.groupby("game").cumsum().to_numpy()[periods.ngroup().to_numpy()]
    return plays.assign(side=np.select(sides, [HOME, AWAY], -1).astype(np.int8), elapsed=period_end - plays.clock)


def check_plays(games: pd.DataFrame, plays: pd.DataFrame) -> pd.Series:
    """The reason, by game, why its plays cannot be trusted to add up to its result."""
    game = plays.game.to_numpy()

    def count(values: np.ndarray | pd.Series) -> np.ndarray:
        return np.bincount(game, values, len(games))

    home, away = (count(plays.points * (plays.side == side)) for side in (HOME, AWAY))
    sided = ~is_any(plays, Play.OTHER, Play.TECHNICAL_FOUL, Play.PERIOD_START, Play.PERIOD_END, Play.GAME_END)
    checks = {
        "a play has no readable period, clock or order": count(plays.unreadable) > 0,
        "its plays do not add up to the final score": (home != games.home_points) | (away != games.away_points),
        "a play belongs to neither team": count(sided & (plays.side < 0) & (plays.kind != Play.FOUL)) > 0,
        "its periods are out of order": count((plays.period.diff() < 0) & (plays.game.diff() == 0)) > 0,
    }
    return pd.Series(np.select(list(checks.values()), list(checks), ""))
