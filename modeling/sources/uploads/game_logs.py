"""Team game logs, two rows a game, as games and team box scores: nba_api's, and hoopR's."""

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.schema.tables import BOX, Tables
from modeling.sources.batch import Batch
from modeling.sources.identity.context import Context
from modeling.sources.identity.mentions import identify_teams, mention, team_columns
from modeling.sources.identity.teams import describe_teams
from modeling.sources.nba import facts as nba_facts
from modeling.sources.tables.cells import game_keys, numbers, per_value
from modeling.sources.tables.layouts import Layout
from modeling.sources.tables.sheets import Sheet
from modeling.sources.uploads import game_facts
from modeling.sources.uploads.calendars import place_games
from modeling.sources.uploads.game_layouts import FACT_ALIASES, team_aliases
from modeling.sources.uploads.side_tables import AWAY, HOME, NEUTRAL, read_sites

_NBA_API = ("PTS", "FGM", "FGA", "FG3M", "FG3A", "FTM", "FTA", "OREB", "DREB", "AST", "STL", "BLK", "TOV", "PF")
NBA_API = Layout(
    "an nba_api team game log",
    required=("GAME_ID", "GAME_DATE", "TEAM_ID", "MATCHUP", *_NBA_API),
    optional=("MIN", "TEAM_ABBREVIATION", "VIDEO_AVAILABLE", "SEASON_YEAR", "PLAYER_ID"),
)
HOOPR = Layout(
    "a hoopR team box",
    required=("game_id", "game_date", "game_type", "team", "team_home_away", *BOX),
    optional=(*team_columns("team"), "neutral", "status", "completed", "athlete_id"),
    aliases={
        **FACT_ALIASES,
        **team_aliases("team", ["team"]),
        "team": "team_display_name team_abbreviation team_name team team_id",
        "game_type": "season_type",
        "points": "team_score",
        "threes_made": "three_point_field_goals_made",
        "threes_attempted": "three_point_field_goals_attempted",
        "turnovers": "total_turnovers",
    },
)
OVERTIME_MINUTES = 5


def parse_nba_api(sheet: Sheet, context: Context) -> Batch:
    _refuse_players(sheet)
    ids = pd.Series(numbers(sheet["GAME_ID"]), sheet.raw.index).map("{:010.0f}".format, "ignore").astype("str")
    sheet.skip(ids.isna(), "is not a game id", "GAME_ID")
    league = nba_facts.main_league(ids.dropna(), context.league)
    sheet.skip(ids.map(nba_facts.league_of, "ignore") != league, nba_facts.NOT_COUNTED)
    minutes = np.nan_to_num(per_value(sheet["MIN"], lambda text: text.str.extract(r"^(\d+)")[0].astype(float)))
    rows = pd.DataFrame(
        {
            "game_id": ids,
            "game_date": game_facts.read_dates(sheet, "GAME_DATE"),
            "team_id": numbers(sheet["TEAM_ID"]),
            "hosts": per_value(sheet["MATCHUP"], _hosts),
            "minutes": np.where(minutes > 120, minutes / 5, minutes),  # in most, the sum over five players
            **{name: numbers(sheet[column]) for column, name in zip(_NBA_API, BOX)},
        }
    )
    game_facts.skip_future(sheet, rows.game_date, "GAME_DATE")
    # LeagueGameFinder has neither column. Its turnovers leave out the team's own, so the other logs win.
    source = "game-log" if "VIDEO_AVAILABLE" in sheet or "SEASON_YEAR" in sheet else "game-finder"
    tables = _pair_rows(sheet, rows, league, source, context)
    names = dict(zip(rows.team_id, per_value(sheet["TEAM_ABBREVIATION"], lambda text: text.str.upper())))
    return Batch(league, tables | {"teams": describe_teams(tables["games"], league, names)})


def parse_hoopr(sheet: Sheet, context: Context, known: pd.DataFrame) -> Batch:
    _refuse_players(sheet)
    sites = read_sites(sheet, "team_home_away")
    rows = pd.DataFrame(
        {
            "game_id": game_keys(sheet["game_id"]),
            "game_date": game_facts.read_dates(sheet, "game_date"),
            "hosts": sites.map({HOME: 1, AWAY: 0, NEUTRAL: 0}),
            "minutes": 0,  # it does not say, so overtimes go unseen
            **{name: numbers(sheet[name]) for name in BOX},
        }
    )
    sheet.skip(rows.game_id == "", "", "game_id")
    sheet.skip(sheet["game_type"].isna(), "", "game_type")
    game_facts.skip_exhibitions(sheet)
    game_facts.skip_unfinished(sheet)
    game_facts.skip_future(sheet, rows.game_date, "game_date")

    against = rows.groupby("game_id").points.transform("sum") - rows.points
    facts = {"game": rows.game_id, "game_id": rows.game_id, "game_date": rows.game_date, "points": rows.points}
    teams = identify_teams(sheet, mention(sheet, "team", against=against, **facts), context, known)
    rows["team_id"] = teams.ids["team"]
    sheet.skip(rows.game_id.isin(rows.game_id[rows.team_id.isna()]), "its game's other row is skipped")
    rows["game_type"] = game_facts.game_types(sheet, teams.league, pd.Series(False, rows.index))
    rows["neutral"] = game_facts.neutral_sites(sheet) == 1
    sheet.skip(sites.isna(), "is not home, away or neutral", "team_home_away")
    tables = _pair_rows(sheet, rows, teams.league, "hoopR", context)
    return Batch(teams.league, tables | teams.corrections | {"teams": teams.describe(tables["games"])})


def _refuse_players(sheet: Sheet) -> None:
    if "PLAYER_ID" in sheet or "athlete_id" in sheet:
        raise CourtspaceError("it is a game log of players; only those of teams are read")


def _pair_rows(sheet: Sheet, rows: pd.DataFrame, league: str, source: str, context: Context) -> Tables:
    sheet.skip(rows.duplicated(), "it repeats an earlier row")
    counted = rows[sheet.kept]
    by_game, gaps = counted.groupby("game_id"), counted.isna().any(axis=1)
    checks = {
        "its game log lacks a team, a date or a box-score count": gaps.groupby(counted.game_id).any(),
        "its game log does not have one row for each team": (by_game.size() != 2) | (by_game.team_id.nunique() != 2),
        "its two game-log rows have different dates": by_game.game_date.nunique() != 1,
        "its game log has no winner": by_game.points.nunique() != 2,
        "its game log has an impossible count": by_game[BOX].max().max(axis=1) > 999,
    }
    reasons = pd.Series(np.select(list(checks.values()), list(checks), ""), by_game.size().index, name="reason")
    for reason in checks:
        sheet.skip(rows.game_id.map(reasons) == reason, reason)

    # At a neutral site both rows may name the other team as host; the order of team ids then decides.
    rows = rows[sheet.kept].astype({"team_id": int}).sort_values(["game_id", "hosts", "team_id"])
    away, home = (rows.iloc[start::2].reset_index(drop=True) for start in (0, 1))
    games = home.filter(["game_id", "game_date", "game_type", "neutral"]).assign(
        home_team_id=home.team_id, away_team_id=away.team_id, home_points=home.points, away_points=away.points
    )
    games = place_games(games, league, context).assign(source=source, has_lineups=False)
    games["neutral"] |= home.hosts == away.hosts
    # The logged minutes are a few off in LeagueGameFinder.
    regulation = nba_facts.regulation_minutes(league)
    overtimes = ((rows.groupby("game_id").minutes.transform("max") - regulation) / OVERTIME_MINUTES).round()
    boxes = rows[["game_id", "team_id", *BOX]].assign(minutes=regulation + OVERTIME_MINUTES * overtimes.clip(lower=0))
    return {"games": games, "team_games": boxes, "import_problems": reasons[reasons != ""].reset_index()}


def _hosts(matchup: pd.Series) -> np.ndarray:
    """``BOS vs. CLE`` is 1 and ``BOS @ CLE`` is 0."""
    return np.select([matchup.str.contains("@"), matchup.str.contains(r"(?i)\svs?\.?\s")], [0, 1], np.nan)
