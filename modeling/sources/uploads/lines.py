"""Betting lines and outside forecasts, as `outside_numbers`: a number for each side of a game.

A ``spread`` is the points added to a side's score, a ``moneyline`` is in American odds, and any other kind
is a chance of winning.
"""

import re
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.schema.tables import Tables
from modeling.sources.tables.cells import decimals, labels, per_value, words
from modeling.sources.tables.sheets import Sheet
from modeling.sources.uploads.game_layouts import FIVETHIRTYEIGHT_MODELS

WIDEST_SPREAD = 60
MOST_FORECASTERS, LONGEST_NAME = 20, 40
ENOUGH_TO_LACK_SIGNS = 10  # If this many spreads are positive and none is negative, their signs were left off.
NO_FAVORITE = ["pk", "pick", "pick'em", "even"]
# In American odds, a mark before three digits: -1,400 groups them, since no price is under 100, but -184.333 cannot.
GROUPED_PRICE = r"[-+−]?\d{1,2}([,. '])\d{3}(?:[,.]\d{1,3})?"
FRACTIONAL_PRICE = r"[-+−]?\d{3,}([,.])\d+"


class Sides(NamedTuple):
    """One kind of number for each row of a sheet. It is NaN where the row has none."""

    home: np.ndarray
    away: np.ndarray


def read_numbers(sheet: Sheet, games: pd.DataFrame) -> Tables:
    """Read whatever lines and forecasts a sheet has. A faulty number is skipped without its row.

    `games` has the date and the teams of each of the sheet's rows.
    """
    by_kind: dict[str, Sides] = {}
    if "home_spread" in sheet or "away_spread" in sheet:
        by_kind["spread"] = _spreads(sheet)
    if "home_odds" in sheet and "away_odds" in sheet:
        by_kind["moneyline"] = _moneylines(sheet)
    for column, model in FIVETHIRTYEIGHT_MODELS.items():
        if column in sheet:
            home_chance = _chances(sheet, column)
            by_kind[model] = Sides(home_chance, 1 - home_chance)
    if "probability" in sheet:
        by_kind |= _forecasts(sheet)
    if not by_kind:
        return {}
    rows = _as_rows(by_kind, games.set_axis(sheet.raw.index), sheet.kept)
    return {"outside_numbers": _without_repeats(rows, sheet)}


def forecast_numbers(forecaster: str, games: pd.DataFrame, home_chance: np.ndarray) -> Tables:
    """Make the numbers of a forecast that comes from no file. `games` has the date and the teams of each chance."""
    return {"outside_numbers": _as_rows(_forecast(forecaster, home_chance), games, np.full(len(games), True))}


def _as_rows(by_kind: dict[str, Sides], games: pd.DataFrame, kept: np.ndarray) -> pd.DataFrame:
    """Make a row for each kept game and each kind.

    The team with the lower id is written as the home side, so that sources which disagree on the host name one game.
    """
    teams = games[["home_team_id", "away_team_id"]].to_numpy()[kept].astype(int)
    is_swapped = teams[:, 0] > teams[:, 1]
    fixtures = pd.DataFrame(np.sort(teams), games.index[kept], ["home_team_id", "away_team_id"])
    fixtures["game_date"] = games.game_date[kept]
    tables = []
    for kind, sides in by_kind.items():
        home, away = sides.home[kept], sides.away[kept]
        table = fixtures.assign(kind=kind, home=np.where(is_swapped, away, home), away=np.where(is_swapped, home, away))
        tables.append(table.dropna())
    return pd.concat(tables)


def _without_repeats(rows: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """Keep the last number of each kind for each game, and report the earlier rows that differ from it."""
    key = ["home_team_id", "away_team_id", "game_date", "kind"]
    last = rows.groupby(key)[["home", "away"]].transform("last")
    differs = ~np.isclose(rows[["home", "away"]], last).all(axis=1)
    for row, kind in rows.kind[differs].items():
        sheet.partly.setdefault(row, f"a later row has another {kind} for the same game")
    return rows.drop_duplicates(key, keep="last")


def _checked(sheet: Sheet, column: str, values: np.ndarray, valid: np.ndarray, why: str) -> np.ndarray:
    """Replace the values that are not valid with NaN, and report those whose cell was not empty."""
    sheet.report(sheet[column].notna() & ~valid & sheet.kept, why, column)
    return np.where(valid, values, np.nan)


def _forecasts(sheet: Sheet) -> dict[str, Sides]:
    """Read win probabilities by their forecaster. Where a row names none, the file's name stands in."""
    home_chance = _chances(sheet, "probability")
    home_chance = np.where(np.isnan(home_chance), 1 - _chances(sheet, "away_probability"), home_chance)
    file_name = PurePath(sheet.name).name.partition(".")[0]
    forecaster = per_value(sheet["forecaster"], lambda text: text.mask(text == "", file_name).str[:LONGEST_NAME])
    if len(set(forecaster)) > MOST_FORECASTERS:
        raise CourtspaceError(f"it is over the limit of {MOST_FORECASTERS} forecasters")
    forecasts: dict[str, Sides] = {}
    for name in dict.fromkeys(forecaster):
        forecasts |= _forecast(name, np.where(forecaster == name, home_chance, np.nan))
    return forecasts


def _forecast(forecaster: str, home_chance: np.ndarray) -> dict[str, Sides]:
    return {f"{forecaster} (imported)": Sides(home_chance, 1 - home_chance)}


def _spreads(sheet: Sheet) -> Sides:
    """Read point spreads, which are negative for the favorite. A file may give a side's, both, or who is favored."""
    home, away = _spread_column(sheet, "home_spread"), _spread_column(sheet, "away_spread")
    spread = np.where(np.isnan(home), -away, home)
    if "whos_favored" in sheet:
        favorite = words(sheet["whos_favored"])
        sign = np.select([favorite == "home", favorite == "away", spread == 0], [-1, 1, 0], np.nan)
        sheet.report(np.isnan(sign) & ~np.isnan(spread) & sheet.kept, "is not 'home' or 'away'", "whos_favored")
        spread = np.abs(spread) * sign
    else:
        given = np.concatenate([home, away])
        if (given > 0).sum() >= ENOUGH_TO_LACK_SIGNS and not (given < 0).any():
            heading = sheet["home_spread" if "home_spread" in sheet else "away_spread"].name
            raise CourtspaceError(
                f"{heading} has no signs. Write the home side's spread (-6.5 when it is favored by 6.5), or add a "
                "column whos_favored with 'home' or 'away'"
            )
        has_same_sign = home * away > 0
        spread = _checked(sheet, "home_spread", spread, ~has_same_sign, "has the same sign as the other side's")
    return Sides(spread + 0.0, -spread + 0.0)  # Adding zero turns -0.0 into 0.0.


def _spread_column(sheet: Sheet, column: str) -> np.ndarray:
    spread = np.where(words(sheet[column]).isin(NO_FAVORITE), 0, decimals(sheet[column]))
    return _checked(sheet, column, spread, np.abs(spread) <= WIDEST_SPREAD, "is not a point spread")


def _moneylines(sheet: Sheet) -> Sides:
    """Read prices as American odds, from American or decimal odds, whichever most of them are."""
    columns = ("home_odds", "away_odds")
    as_written = np.stack([decimals(sheet[column]) for column in columns])  # (side, rows)
    looks_decimal = (as_written > 1) & (as_written < 100)
    if looks_decimal.sum() > np.isfinite(as_written).sum() / 2:
        profit = np.where(as_written > 1, as_written - 1, np.nan)  # on a stake of 1
        prices = np.where(profit >= 1, 100 * profit, -100 / profit)
        why = "is not in decimal odds, as the rest are"
    else:
        prices = _american_prices(pd.concat([sheet[column].astype("str") for column in columns])).reshape(2, -1)
        why = "is not in American odds, as the rest are"
    home, away = (_checked(sheet, column, side, np.abs(side) >= 100, why) for column, side in zip(columns, prices))
    return Sides(home.round(6), away.round(6))


def _american_prices(cells: pd.Series) -> np.ndarray:
    """Read American odds. A mark that these cells use for fractions does not also group digits."""
    texts = labels(cells)

    def marks(pattern: str, among: pd.Series) -> set[str]:
        return {found[1] for text in among.unique() if (found := re.fullmatch(pattern, text))}

    round_thousands = texts.str.fullmatch(r"[-+−]?\d{3}[,.]000")  # -100,000 or -110.000: only the others can tell
    grouping_marks = marks(GROUPED_PRICE, texts) - marks(FRACTIONAL_PRICE, texts[~round_thousands])
    for mark in grouping_marks:
        texts = texts.str.replace(rf"(?<=\d){re.escape(mark)}(\d{{3}})\b", r"\1", regex=True)
    return np.where(words(texts).isin(["ev", "even"]), 100, decimals(texts))


def _chances(sheet: Sheet, column: str) -> np.ndarray:
    """Read probabilities, which are taken for percentages if most of them are over 1."""
    chance = decimals(sheet[column])
    if (chance > 1).sum() > np.isfinite(chance).sum() / 2:
        chance = chance / 100
    return _checked(sheet, column, chance, (chance >= 0) & (chance <= 1), "is not a probability")
