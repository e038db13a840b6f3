"""What a table says of each game's type, site and status. A cell that is not understood skips its row."""

import re

import numpy as np
import pandas as pd

from modeling.sources.nba import facts as nba_facts
from modeling.sources.tables.cells import flags, numbers, words
from modeling.sources.tables.dates import dates, has_midnight_stamps, in_the_future
from modeling.sources.tables.sheets import Sheet

EXHIBITION = "exhibition"
ESPN_TYPES = {1: EXHIBITION, 2: "regular", 3: "playoffs", 4: EXHIBITION, 5: "play-in"}
FIVETHIRTYEIGHT_ROUNDS = {"": "regular", "0": "regular", "p": "play-in"} | dict.fromkeys("1tqscf", "playoffs")
# The first pattern that a cell has gives its type.
TYPE_WORDS = [
    (r"^pre$|pre.?season|exhibition|friendly|scrimmage|all.?star|off.?season|pretemporada|amistoso", EXHIBITION),
    (r"play.?ins?\b", "play-in"),
    (r"cup.?final$", "cup-final"),
    (r"play.?off|post.?season|^(post|po|p)$", "playoffs"),
    (r"regul[ai]r|r[eé]guli[eè]re|regolare|hauptrunde|^(reg\b.*|rs|r|std|standard|season|league)$", "regular"),
    (r"in.?season|(nba|emirates|commissioner.?s) cup|^(non.?)?conf(erence)?( game)?$", "regular"),
    (r"^group\b|^top.?16$|round.?robin|^(round|week|match.?day) \d+$", "regular"),
    (r"\b(semi|quarter)?.?finals?\b|^(ff|f4)$|third.place", "playoffs"),
]
UNFINISHED = (
    r"schedul|postpon|ppd|cancel|suspend|forfeit|walk.?over|award|abandon|delay|progress|live|half|qtr|quarter"
    r"|period|^q\d|\d:\d\d|upcoming|^not\b|^un|incomplete|^(pre|in|ns|tbd|1|2)$"
)
FINISHED = (
    r"^((status|game|match).)?(final|finish|complete|closed|played|ended|over$|full.?time|after over"
    r"|(f|ft|aot|post)\b|\d?ot$|3(\.0)?$)"
)
NEUTRAL_WORDS = ("neutral", "neutral site")


def read_dates(sheet: Sheet, column: str = "date") -> pd.Series:
    days = pd.Series(dates(sheet[column]), sheet.raw.index)
    if has_midnight_stamps(sheet[column]):
        sheet.notes.append(f"Every time in {sheet[column].name} is midnight, so they are read as plain dates.")
    return days


def skip_future(sheet: Sheet, days: pd.Series, column: str) -> None:
    sheet.skip(in_the_future(days), "is in the future, so the game can have no result", column)


def skip_exhibitions(sheet: Sheet) -> None:
    exhibition = (_stated_types(sheet) == EXHIBITION) | (flags(sheet["exhibition"]) == 1)
    sheet.skip(exhibition | words(sheet["competition"]).isin(["allstar", "exh"]), nba_facts.NOT_COUNTED)
    _skip_unknown_flags(sheet, "exhibition")


def game_types(sheet: Sheet, league: str, has_official_id: pd.Series) -> pd.Series:
    """Missing where the file does not say. An official id tells the type, whatever the cells hold."""
    stated = _stated_types(sheet)
    flagged = pd.Series(flags(sheet["playoffs"]), sheet.raw.index).map({1: "playoffs", 0: "regular"}).astype("str")
    flagged = flagged.fillna(_types_in_words(words(sheet["playoffs"])))
    checks = [("game_type", stated, "is no known type of game"), ("playoffs", flagged, "is neither yes nor no")]
    if "playoff_round" in sheet:
        stated = words(sheet["playoff_round"]).str.removesuffix(".0").map(FIVETHIRTYEIGHT_ROUNDS).astype("str")
        checks.append(("playoff_round", stated, "is no known round"))
    for column, types, why in checks:
        _skip_unknown(sheet, column, types.isna() & ~has_official_id, why)
    disputed = (stated != flagged) & stated.isin(["regular", "playoffs"]) & flagged.notna()
    sheet.skip(disputed & ~has_official_id, f"disagrees with {sheet['game_type'].name}", "playoffs")

    types = stated.fillna(flagged).mask(words(sheet["notes"]).str.contains("play-in"), "play-in")
    return types.mask((words(sheet["competition"]) == "cc") & (league != "other"), "cup-final")


def neutral_sites(sheet: Sheet) -> np.ndarray:
    """1 for a neutral site, 0 for the home side's own, and NaN where the file does not say."""
    said = words(sheet["neutral"])
    neutral = np.select([said.isin(NEUTRAL_WORDS), said.isin(["h", "home"])], [1, 0], flags(sheet["neutral"]))
    if said.isin(["h", "home"]).any():
        neutral[said == "n"] = 1
    elif said.isin(["n", ""]).all() and (said == "").sum() >= (said == "n").sum():
        _skip_unknown(sheet, "neutral", said == "n", "may mean neutral or no")
    _skip_unknown(sheet, "neutral", np.isnan(neutral), "is neither yes nor no")
    return np.where(words(sheet["venue"]).isin([*NEUTRAL_WORDS, "n"]), 1, neutral)


def skip_unfinished(sheet: Sheet) -> None:
    """Games that are still to be played, or were not played out."""
    status = words(sheet["status"])
    unfinished = status.map(lambda text: bool(re.search(UNFINISHED, text)))
    finished = status.map(lambda text: bool(re.search(FINISHED, text))) & ~unfinished
    # An empty status is a finished game's only in a column that marks nothing but the exceptions.
    sheet.skip(unfinished | ((status == "") & finished.any()), "is not final", "status")
    _skip_unknown(sheet, "status", ~finished, "is no known status, such as Final")
    sheet.skip(flags(sheet["completed"]) == 0, "says that the game is not finished", "completed")
    _skip_unknown_flags(sheet, "completed")
    sheet.skip(words(sheet["notes"]).str.contains("forfeit|abandon"), "says that it was not played out", "notes")


def _stated_types(sheet: Sheet) -> pd.Series:
    codes = pd.Series(numbers(sheet["game_type"]), sheet.raw.index)
    # Under another heading, 1 and 2 may as well be the regular season and the playoffs.
    are_espns = re.fullmatch(r"(?i)season.?type", str(sheet["game_type"].name)) or codes.dropna().isin([2, 3, 5]).all()
    types = _types_in_words(words(sheet["game_type"]))
    return types.fillna(codes.map(ESPN_TYPES).astype("str")) if are_espns else types


def _types_in_words(said: pd.Series) -> pd.Series:
    def type_of(text: str) -> str | None:
        return next((name for pattern, name in TYPE_WORDS if re.search(pattern, text)), None)

    return said.map({text: type_of(text) for text in said.unique()}).astype("str")


def _skip_unknown_flags(sheet: Sheet, column: str) -> None:
    _skip_unknown(sheet, column, np.isnan(flags(sheet[column])), "is neither yes nor no")


def _skip_unknown(sheet: Sheet, column: str, unread: np.ndarray | pd.Series, why: str) -> None:
    """An empty cell says nothing, and so is not misunderstood."""
    unknown = (words(sheet[column]) != "") & unread & sheet.kept
    if unknown.any():
        sheet.skip(unknown, why, column)
        sheet.notes.append(
            f"Rows whose {sheet[column].name} is not understood are skipped. Correct those cells, or leave the column "
            f"out: clear it in the form on the Data page, or give --map {column}= with no heading."
        )
