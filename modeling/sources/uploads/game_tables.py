"""Tables with a row for each game: results, lines, forecasts, or any of them together."""

import pandas as pd

from modeling.errors import CourtspaceError
from modeling.schema.tables import OFFICIAL_ID, Tables, made_ids
from modeling.sources.batch import Batch
from modeling.sources.identity.context import Context
from modeling.sources.identity.mentions import Teams, identify_teams, mention
from modeling.sources.nba import facts as nba_facts
from modeling.sources.tables.cells import game_keys, per_value
from modeling.sources.tables.sheets import Sheet
from modeling.sources.uploads import game_facts, lines, scores
from modeling.sources.uploads.calendars import place_games

SIDES = ["home_team_id", "away_team_id"]


def parse_games(sheet: Sheet, context: Context, known: pd.DataFrame, mirrored: bool = False) -> Batch:
    """In a `mirrored` table each game is expected twice, once from each side."""
    games = pd.DataFrame({"game_date": game_facts.read_dates(sheet)})
    sheet.skip(games.game_date.isna(), "is no date", "date")
    game_facts.skip_exhibitions(sheet)
    games["game_id"] = per_value(sheet["game_id"], lambda text: text.str.replace(r"[.,]0+$", "", regex=True))
    games["home_points"], games["away_points"] = scores.read_scores(sheet)

    shared = {"game": games.index.to_numpy(), "game_id": games.game_id, "game_date": games.game_date}
    home = mention(sheet, "home", points=games.home_points, against=games.away_points, **shared)
    away = mention(sheet, "away", points=games.away_points, against=games.home_points, **shared)
    teams = identify_teams(sheet, pd.concat([home, away]), context, known)
    games["home_team_id"], games["away_team_id"] = teams.ids["home"], teams.ids["away"]
    sheet.skip(games.home_team_id == games.away_team_id, "both sides are the same team")

    tables = lines.read_numbers(sheet, games)
    if scores.has_scores(sheet):
        # A game still to be played may be listed for its line or forecast alone.
        played = ~(scores.without_scores(sheet) & bool(tables))
        tables |= _results(sheet, games, played, teams, context, mirrored)
    return Batch(teams.league, tables | teams.corrections)


def parse_by_game_id(sheet: Sheet, context: Context, known: pd.DataFrame) -> Batch:
    """Lines or forecasts that name their games by id, which must be among the `known` games."""
    keys = game_keys(sheet["game_id"])
    games = games_by_key(known).reindex(keys).set_axis(sheet.raw.index)
    if games.game_id.isna().all():
        raise CourtspaceError(
            f"it names games by id, such as '{keys[0]}', and none of them is known. Import the games first or with "
            "it, under the same ids; or give it the columns date, home and away"
        )
    sheet.skip(games.game_id.isna(), "is no game in the workspace", "game_id")
    return Batch(games.league.dropna().iloc[-1], lines.read_numbers(sheet, games))


def games_by_key(known: pd.DataFrame) -> pd.DataFrame:
    """The latest copy of each game, by its id as `game_keys` gives it."""
    games = known if len(known) else known.reindex(columns=["game_id", "league"])
    games = games.set_axis(game_keys(games.game_id))
    return games[~games.index.duplicated(keep="last")]


def _results(
    sheet: Sheet, games: pd.DataFrame, played: pd.Series, teams: Teams, context: Context, mirrored: bool
) -> Tables:
    league = teams.league
    games = games.assign(game_id=_restore_official_ids(games, league))
    official = games.game_id.str.fullmatch(OFFICIAL_ID) & (league != "other")
    sheet.skip(official & games.game_id.map(nba_facts.league_of).isna(), nba_facts.NOT_COUNTED)
    game_facts.skip_unfinished(sheet)
    games["game_type"] = game_facts.game_types(sheet, league, official)
    games["neutral"] = game_facts.neutral_sites(sheet)
    scores.skip_bad_scores(sheet, games, played)
    game_facts.skip_future(sheet, games.game_date.where(played), "date")

    games = _distinct(sheet, games[sheet.kept & played], mirrored).astype(dict.fromkeys(SIDES, int))
    lacks_own_id = games.game_id.duplicated(keep=False) | (games.game_id == "")
    games = games.assign(game_id=games.game_id.mask(lacks_own_id, made_ids(games)))
    games = place_games(games, league, context).assign(source="results", has_lineups=False)
    return {"games": games, "teams": teams.describe(games)}


def _distinct(sheet: Sheet, games: pd.DataFrame, mirrored: bool) -> pd.DataFrame:
    """One row for each game. Rows that contradict each other are all skipped."""

    def skip(rows: pd.Series, why: str) -> None:
        sheet.skip(rows.reindex(sheet.raw.index, fill_value=False), why)

    # Either team may be named first at a neutral site, so rows are compared with the lower id first.
    low_hosts = games.home_team_id < games.away_team_id
    rows = pd.DataFrame(
        {
            "date": games.game_date,
            "low": games[SIDES].min(axis=1),
            "high": games[SIDES].max(axis=1),
            "low_points": games.home_points.where(low_hosts, games.away_points),
            "high_points": games.away_points.where(low_hosts, games.home_points),
            "host": games.home_team_id.mask(games.neutral == 1, -1),
        }
    )
    repeated = rows.duplicated()
    if not mirrored:
        skip(repeated, "it repeats an earlier row")
    by_game = rows.groupby(["date", "low", "high"])
    other_score = (by_game[["low_points", "high_points"]].transform("nunique") > 1).any(axis=1)
    other_host = by_game.host.transform("nunique") > 1
    skip(other_score, "another row gives the same teams another result on that date")
    skip(other_host, "another row gives the same game another host")
    return games[~(repeated | other_score | other_host)]


def _restore_official_ids(games: pd.DataFrame, league: str) -> pd.Series:
    """The file's own ids. An official one gets back the zeros that a spreadsheet dropped."""
    given = games.game_id.astype("str")
    padded = given.str.zfill(10)
    age = (games.game_date.dt.year - pd.to_numeric(padded.str[3:5], errors="coerce")) % 100
    official = padded.str.fullmatch(OFFICIAL_ID) & (padded.str[:2].map(nba_facts.PREFIXES) == league) & (age <= 1)
    return padded.where(official, given.mask(given.str.fullmatch(OFFICIAL_ID) & (league != "other"), ""))
