"""The one parser: a feed's plays become games, possessions and box scores.

A game that fails a check keeps what can still be trusted, is listed in `import_problems`, and never
stops the others.
"""

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.processing.boxscores import player_boxes, team_boxes
from modeling.processing.floor import track
from modeling.processing.possessions import build_possessions
from modeling.sources import nba
from modeling.sources.batch import Batch
from modeling.sources.feed import Feed
from modeling.sources.results import HOME, check_plays, place_plays, read_results
from modeling.sources.teams import describe_teams


def parse_feed(feed: Feed) -> Batch:
    """The tables of the games that count."""
    games = read_results(feed.games, feed.plays)
    league, wanted = nba.main_league(games.game_id, None), games.game_id.map(nba.league_of).notna()
    if games.game_id.map(nba.league_of).nunique() > 1:
        raise CourtspaceError("it mixes NBA and WNBA games, and one workspace holds one league")
    finished = wanted & (games.reason == "")

    def only(plays: pd.DataFrame, kept: pd.Series) -> pd.DataFrame:
        rows = kept.to_numpy()[plays.game.to_numpy()]
        return plays if rows.all() else plays[rows].reset_index(drop=True)

    def identify(table: pd.DataFrame) -> pd.DataFrame:
        rows = games[["game_id", "home_team_id", "away_team_id"]].iloc[table.game].set_axis(table.index)
        table = table.assign(game_id=rows.game_id).drop(columns="game")
        if "side" in table:
            table["team_id"] = np.where(table.pop("side") == HOME, rows.home_team_id, rows.away_team_id)
        return table.rename(columns={"player": "player_id"})

    tables = {}
    plays = only(feed.plays, finished)
    if len(plays):
        plays = place_plays(games, plays)
        games.loc[finished, "reason"] = check_plays(games, plays)
        plays = only(plays, games.reason == "")
    if len(plays):
        tables["team_games"] = identify(team_boxes(plays))
        floor = track(plays)
        games.loc[floor.reasons.index, "reason"] = floor.reasons
        if len(floor.reasons) and len(plays := only(plays, games.reason == "")):
            floor = track(plays)
    if len(plays):
        tables["possessions"] = identify(build_possessions(plays, floor))
        tables["player_games"] = identify(player_boxes(plays, floor))
        seen = floor.roster.player.unique().tolist()
        tables["players"] = nba.players({player: feed.player_names.get(player, "") for player in seen}, league)

    tables["import_problems"] = games.loc[wanted & (games.reason != ""), ["game_id", "reason"]]
    results = games[finished].astype({"home_team_id": int, "away_team_id": int})
    results = results.assign(source="play-by-play", has_lineups=results.pop("reason") == "")
    tables["games"] = nba.describe_games(results)
    tables["teams"] = describe_teams(tables["games"], league, feed.team_names)
    return Batch(league, tables)
