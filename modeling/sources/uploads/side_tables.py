"""Tables whose rows see a game from one team's side, and say whether that team was at home.

A game may have a row for each team, or only one, such as the winner's. They are turned into rows of home and away.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.sources.batch import Batch
from modeling.sources.identity.context import Context
from modeling.sources.identity.mentions import team_columns
from modeling.sources.tables.cells import flags, game_keys, labels, name_key, numbers, words
from modeling.sources.tables.layouts import UnknownLayout
from modeling.sources.tables.sheets import Sheet
from modeling.sources.uploads import game_facts
from modeling.sources.uploads.game_tables import parse_games
from modeling.sources.uploads.scores import split_scores

HOME, AWAY, NEUTRAL = "home", "away", "neutral"
SITES = {
    **dict.fromkeys(("home", "h", "host", "vs", "vs."), HOME),
    **dict.fromkeys(("away", "a", "@", "at", "road", "r", "visitor", "v"), AWAY),
    **dict.fromkeys(("n", *game_facts.NEUTRAL_WORDS), NEUTRAL),
}
# The row's own team's column, its opponent's, and what they are called once `{}` is home or away.
PAIRED = [
    ("team", "opponent", "{}"),
    *zip(team_columns("team"), team_columns("opponent"), team_columns("{}")),
    ("points", "opponent_points", "{}_points"),
    ("odds", "opponent_odds", "{}_odds"),
    ("spread", "opponent_spread", "{}_spread"),
    ("probability", "opponent_probability", "{}_probability"),
]
FIRST_TOURNAMENT_DAY = 134  # Kaggle numbers each season's days so that the national tournament starts on this one


def parse_sides(sheet: Sheet, context: Context, known: pd.DataFrame) -> Batch:
    sheet.raw = sheet.raw.astype("str")
    if "score" in sheet and "points" not in sheet:
        both = split_scores(sheet["score"]).map("{:.0f}".format, na_action="ignore").astype("str")
        sheet.skip(sheet["score"].notna() & both.left.isna(), "is not a score", "score")
        sheet.raw = sheet.raw.assign(points=both.left, opponent_points=both.right)
    sites = read_sites(sheet, "site")
    sheet.skip(sites.isna(), "is not home, away or neutral", "site")
    partners = _partners(sheet)
    _complete_from(sheet, partners)
    # Where neither row of a game claims to be at home, it was at a neutral site.
    neutral = (sites == NEUTRAL) | ((sites == AWAY) & (partners.map(sites) == AWAY))
    as_games = _as_games(sheet, hosts=sites != AWAY, neutral=neutral)
    batch = parse_games(as_games, context, known, mirrored=True)
    sheet.skipped, sheet.partly = as_games.skipped, as_games.partly
    return batch


def read_sites(sheet: Sheet, column: str) -> pd.Series:
    """`HOME`, `AWAY` or `NEUTRAL`, from a word for the site or from yes and no. Missing where it is neither."""
    said = words(sheet[column])
    as_flags = pd.Series(flags(sheet[column]), said.index).map({1: HOME, 0: AWAY}).astype("str")
    as_words = said.map(SITES).astype("str")
    if (said == "y").any() or re.match(r"(?i)is.?home", str(sheet[column].name)):  # N is no, then, and not neutral
        return as_flags.fillna(as_words)
    if (said == "@").any():  # Sports Reference leaves the cell of a home game empty
        as_words = as_words.mask(said == "", HOME)
    return as_words.fillna(as_flags)


def add_dates(sheet: Sheet, season_tables: Sequence[Sheet]) -> None:
    """Give a table of `DAY_NUMBERS` the dates and types that follow from its tables of `SEASON_STARTS`."""
    starts: dict[float, pd.Timestamp] = {}
    for table in season_tables:
        day_zero = pd.to_datetime(table["day_zero"], format="mixed", errors="coerce")  # Kaggle writes the month first
        starts |= dict(zip(numbers(table["season"]), day_zero))
    if not starts:
        raise CourtspaceError(
            f"it has no dates, only {sheet['day_number'].name}, which counts from each season's DayZero. Import it "
            "together with the file of seasons that gives those, such as MSeasons.csv"
        )
    seasons = pd.Series(numbers(sheet["season"]), sheet.raw.index)
    day_numbers = pd.Series(numbers(sheet["day_number"]), sheet.raw.index)
    first_days = pd.to_datetime(seasons.map(starts))
    sheet.skip(first_days.isna(), "has no DayZero in the file of seasons", "season")
    sheet.skip(~(day_numbers <= 366), "is no day number", "day_number")
    days = first_days + pd.to_timedelta(day_numbers.where(day_numbers <= 366), unit="D")
    playoffs = np.where(day_numbers >= FIRST_TOURNAMENT_DAY, "yes", "no")
    sheet.raw = sheet.raw.assign(date=days.dt.strftime("%Y-%m-%d"), playoffs=playoffs)


def _partners(sheet: Sheet) -> pd.Series:
    """For each row, the number of the one that has the same game from the other side, or NaN."""
    if "opponent" in sheet:
        team, opponent = ("team_id", "opponent_id") if "opponent_id" in sheet else ("team", "opponent")
        days, own, other = (
            labels(sheet["date"]),
            labels(sheet[team]).map(name_key),
            labels(sheet[opponent]).map(name_key),
        )
        rows = dict(zip(zip(days, own, other), sheet.raw.index))
        return pd.Series([rows.get(key) for key in zip(days, other, own)], sheet.raw.index, float)
    if "game_id" not in sheet:
        raise UnknownLayout("it has a row for each team, but neither a column opponent nor a game_id", sheet.header)
    rows = sheet.raw.index.to_series()
    by_game = rows.groupby([game_keys(sheet["game_id"]), labels(sheet["date"])])
    return (by_game.transform("sum") - rows).where(by_game.transform("size") == 2).astype(float)


def _complete_from(sheet: Sheet, partners: pd.Series) -> None:
    """Fill the opponent's columns that the table lacks from the opponent's own row."""
    if "opponent" not in sheet or ("points" in sheet and "opponent_points" not in sheet):
        sheet.skip(partners.isna(), "its game does not have one row for each team")
    for own, theirs, _ in PAIRED:
        if own in sheet and theirs not in sheet:
            sheet.raw[theirs] = partners.map(sheet.raw[own]).astype("str")
            sheet.headings[theirs] = sheet.headings[own]


def _as_games(sheet: Sheet, hosts: pd.Series, neutral: pd.Series) -> Sheet:
    """The same rows under the columns of a table of games."""
    columns = {name: sheet.raw[name] for name in sheet.raw.columns.drop(["score", "probability"], errors="ignore")}
    headings = dict(sheet.headings)
    for own, theirs, name in PAIRED:
        if own in sheet or theirs in sheet:
            for side, is_own in ((HOME, hosts), (AWAY, ~hosts)):
                columns[name.format(side)] = sheet[own].where(is_own, sheet[theirs])
                headings[name.format(side)] = " or ".join(
                    dict.fromkeys(str(sheet[each].name) for each in (own, theirs))
                )
    if "home_probability" in columns:
        columns["probability"], headings["probability"] = columns.pop("home_probability"), headings["home_probability"]
    columns["venue"] = neutral.map({True: NEUTRAL, False: HOME})
    raw = pd.DataFrame(columns, dtype="str")
    return Sheet(sheet.layout, raw, headings, sheet.header, sheet.skipped, sheet.partly, sheet.notes, sheet.name)
