"""The steps of processing in order: any provider's plays become games, possessions and box scores."""

import numpy as np
import pandas as pd

from modeling.processing.boxscores import player_boxes, team_boxes
from modeling.processing.floor import track_lineups
from modeling.processing.possessions import build_possessions
from modeling.processing.scoreboard import add_side_and_time, check_plays, read_final_scores
from modeling.schema.plays import HOME
from modeling.schema.tables import Tables


def process_plays(games: pd.DataFrame, plays: pd.DataFrame) -> Tables:
    """Turn plays into the workspace's tables. A game that fails a check keeps whatever can still be trusted.

    Args:
        games: A row for each game, as `modeling.schema.plays` describes.
        plays: A row for each play, described there too.

    Returns:
        `games` has every finished game, still without the season, type and site that only its provider knows.
        `team_games` has those whose plays add up, and `possessions` and `player_games` those whose lineups also hold;
        these three are absent if they would be empty. `import_problems` says why each other game fell short.
    """
    # Each check writes its `reason` for the games that fail it, and the next step goes on without them.
    games = read_final_scores(games, plays)
    counts = games.pop("counts")
    is_finished = counts & (games.reason == "")
    plays = _plays_of(plays, is_finished)
    tables = {}

    if len(plays):
        plays = add_side_and_time(games, plays)
        games.loc[is_finished, "reason"] = check_plays(games, plays)
        plays = _plays_of(plays, games.reason == "")

    if len(plays):
        tables["team_games"] = _with_ids(team_boxes(plays), games)
        floor = track_lineups(plays)
        games.loc[floor.problems.index, "reason"] = floor.problems
        plays = _plays_of(plays, games.reason == "")

    if len(plays):
        if len(floor.problems):
            floor = track_lineups(plays)  # The first one is indexed by plays that have since been dropped.
        tables["possessions"] = _with_ids(build_possessions(plays, floor), games)
        tables["player_games"] = _with_ids(player_boxes(plays, floor), games)

    tables["import_problems"] = games.loc[counts & (games.reason != ""), ["game_id", "reason"]]
    finished = games[is_finished].astype({"home_team_id": int, "away_team_id": int})
    tables["games"] = finished.drop(columns="reason").assign(source="play-by-play", has_lineups=finished.reason == "")
    return tables


def _plays_of(plays: pd.DataFrame, is_game_kept: pd.Series) -> pd.DataFrame:
    """Keep the plays of some games. The table is large, so it is copied only if there is something to drop."""
    is_kept = is_game_kept.to_numpy()[plays.game.to_numpy()]
    return plays if is_kept.all() else plays[is_kept].reset_index(drop=True)


def _with_ids(table: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """Replace `game`, `side` and `player` with the workspace's `game_id`, `team_id` and `player_id`."""
    its_game = games[["game_id", "home_team_id", "away_team_id"]].iloc[table.game].set_axis(table.index)
    table = table.assign(game_id=its_game.game_id).drop(columns="game")
    if "side" in table:
        table["team_id"] = np.where(table.pop("side") == HOME, its_game.home_team_id, its_game.away_team_id)
    return table.rename(columns={"player": "player_id"})
