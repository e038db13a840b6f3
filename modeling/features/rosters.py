"""Who played in a team's previous game, as a stand-in for who will play in its next."""

import pandas as pd

from modeling.features.team_rates import sides
from modeling.schema.league_data import LeagueData


def last_rosters(data: LeagueData) -> pd.DataFrame:
    """For each `row` of `sides`, each `player_id` of that team's previous game, with his `share` of its minutes.

    Games without player box scores are passed over.
    """
    rows = _recorded_games(data)
    rows["game_id"] = rows.groupby("team_id").game_id.shift().groupby(rows.team_id).ffill()
    return _minute_shares(rows, data)


def current_rosters(data: LeagueData) -> pd.DataFrame:
    """The same for each team's next game: `team_id`, `player_id` and `share`."""
    latest_games = _recorded_games(data).dropna().drop_duplicates("team_id", keep="last")
    return _minute_shares(latest_games, data)[["team_id", "player_id", "share"]]


def _recorded_games(data: LeagueData) -> pd.DataFrame:
    """The `game_id` and `team_id` of `sides`. The id of a game without player box scores is missing."""
    rows = sides(data.games)[["game_id", "team_id"]]
    is_recorded = rows.game_id.isin(data.player_games.game_id.unique())
    return rows.assign(game_id=rows.game_id.where(is_recorded))


def _minute_shares(rows: pd.DataFrame, data: LeagueData) -> pd.DataFrame:
    played = data.player_games[["game_id", "team_id", "player_id", "seconds"]]
    rosters = rows.reset_index(names="row").merge(played)
    return rosters.assign(share=rosters.seconds / rosters.groupby("row").seconds.transform("sum"))
