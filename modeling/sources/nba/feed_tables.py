"""From NBA.com's feed to a batch: its plays are processed, and then joined by what only this provider knows."""

from modeling.errors import CourtspaceError
from modeling.schema.plays import ProcessPlays
from modeling.sources.batch import Batch
from modeling.sources.identity.teams import describe_teams
from modeling.sources.nba import facts as nba_facts
from modeling.sources.nba.feed import Feed


def parse_feed(feed: Feed, process_plays: ProcessPlays) -> Batch:
    """Make the tables of the games that count, with their seasons and the names of their teams and players."""
    league_of_game = feed.games.game_id.map(nba_facts.league_of)
    if league_of_game.nunique() > 1:
        raise CourtspaceError("it mixes NBA and WNBA games, and one workspace holds one league")
    league = nba_facts.main_league(feed.games.game_id, held=None)

    tables = process_plays(feed.games.assign(counts=league_of_game.notna()), feed.plays)
    tables["games"] = nba_facts.describe_games(tables["games"])
    tables["teams"] = describe_teams(tables["games"], league, feed.team_names)
    if "player_games" in tables:
        player_ids = tables["player_games"].player_id.unique().tolist()
        names = {player_id: feed.player_names.get(player_id, "") for player_id in player_ids}
        tables["players"] = nba_facts.players(names, league)
    return Batch(league, tables)
