"""Betting lines and outside forecasts, as `outside_numbers`: a number for each side of a game.

A ``spread`` is the points added to a side's score, a ``moneyline`` is in American odds, and any other kind
is a chance of winning.
"""

import re
from pathlib import PurePath

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.schema.tables import Tables
from modeling.sources.cells import decimals, labels, per_value, words
from modeling.sources.game_layouts import FIVETHIRTYEIGHT_MODELS
from modeling.sources.sheets import Sheet

WIDEST_SPREAD = 60
MOST_FORECASTERS, LONGEST_NAME = 20, 40
# In American odds, a mark before three digits: -1,400 groups them, since no price is under 100, but -184.333 cannot.
GROUPED_PRICE = r"[-+−]?\d{1,2}([,. '])\d{3}(?:[,.]\d{1,3})?"
FRACTIONAL_PRICE = r"[-+−]?\d{3,}([,.])\d+"
Sides = tuple[np.ndarray, np.ndarray]


def read_numbers(sheet: Sheet, games: pd.DataFrame) -> Tables:
    """Whatever lines and forecasts the sheet has for its rows' `games`. A faulty one is skipped alone."""
    kinds: dict[str, Sides] = {}
    usable = sheet.kept
    if "home_spread" in sheet or "away_spread" in sheet:
        kinds["spread"] = _spreads(sheet)
    if "home_odds" in sheet and "away_odds" in sheet:
        kinds["moneyline"] = _moneylines(sheet)
    for column, model in FIVETHIRTYEIGHT_MODELS.items():
        if column in sheet:
            chance = _chances(sheet, column)
            kinds[model] = chance, 1 - chance
    if "probability" in sheet:
        home = _chances(sheet, "probability")
        home = np.where(np.isnan(home), 1 - _chances(sheet, "away_probability"), home)
        away = 1 - home
        file = PurePath(sheet.name).name.partition(".")[0]
        names = per_value(sheet["forecaster"], lambda text: text.mask(text == "", file).str[:LONGEST_NAME])
        if len(set(names)) > MOST_FORECASTERS:
            raise CourtspaceError(f"it is over the limit of {MOST_FORECASTERS} forecasters")
        kinds |= {f"{name} (imported)": (np.where(names == name, home, np.nan), away) for name in dict.fromkeys(names)}
    if not kinds:
        return {}

    # The lower team id goes first, so that sources which disagree on the host name the same game.
    teams = games[["home_team_id", "away_team_id"]].to_numpy()[usable].astype(int)
    key = pd.DataFrame(np.sort(teams), sheet.raw.index[usable], ["home_team_id", "away_team_id"])
    key["game_date"] = games.game_date[usable]
    tables = []
    for kind, sides in kinds.items():
        first, second = np.take_along_axis(np.column_stack(sides)[usable], teams.argsort(1), axis=1).T
        tables.append(key.assign(kind=kind, home=first, away=second).dropna())
    rows = pd.concat(tables)
    by_game = rows.groupby([*key.columns, "kind"])
    differs = ~np.isclose(rows[["home", "away"]], by_game[["home", "away"]].transform("last")).all(axis=1)
    for row, kind in rows.kind[differs].items():
        sheet.partly.setdefault(row, f"a later row has another {kind} for the same game")
    return {"outside_numbers": rows.drop_duplicates([*key.columns, "kind"], keep="last")}


def _checked(sheet: Sheet, column: str, values: np.ndarray, valid: np.ndarray, why: str) -> np.ndarray:
    sheet.report(sheet[column].notna() & ~valid & sheet.kept, why, column)
    return np.where(valid, values, np.nan)


def _spreads(sheet: Sheet) -> Sides:
    home, away = (_points_given(sheet, column) for column in ("home_spread", "away_spread"))
    spread = np.where(np.isnan(home), -away, home)
    if "whos_favored" in sheet:
        side = words(sheet["whos_favored"])
        sign = np.select([side == "home", side == "away", spread == 0], [-1, 1, 0], np.nan)
        sheet.report(np.isnan(sign) & ~np.isnan(spread) & sheet.kept, "is not 'home' or 'away'", "whos_favored")
        spread = np.abs(spread) * sign
    else:
        given = np.concatenate([home, away])
        if (given > 0).sum() >= 10 and not (given < 0).any():
            raise CourtspaceError(
                f"{sheet['home_spread' if 'home_spread' in sheet else 'away_spread'].name} has no signs. Write the "
                "home side's spread (-6.5 when it is favored by 6.5), or add a column whos_favored with 'home' or "
                "'away'"
            )
        contradicted = home * away > 0
        spread = _checked(sheet, "home_spread", spread, ~contradicted, "has the same sign as the other side's")
    return spread + 0.0, 0.0 - spread


def _points_given(sheet: Sheet, column: str) -> np.ndarray:
    level = words(sheet[column]).isin(["pk", "pick", "pick'em", "even"])
    spread = np.where(level, 0, decimals(sheet[column]))
    return _checked(sheet, column, spread, np.abs(spread) <= WIDEST_SPREAD, "is not a point spread")


def _moneylines(sheet: Sheet) -> Sides:
    """From American or decimal odds, whichever most of them are."""
    names = ("home_odds", "away_odds")
    plain = np.stack([decimals(sheet[name]) for name in names])
    is_decimal = (plain > 1) & (plain < 100)
    if is_decimal.sum() > np.isfinite(plain).sum() / 2:
        profit = np.where(plain > 1, plain - 1, np.nan)
        prices, why = np.where(profit >= 1, 100 * profit, -100 / profit), "is not in decimal odds, as the rest are"
    else:
        prices = _american_prices(pd.concat([sheet[name].astype("str") for name in names])).reshape(2, -1)
        why = "is not in American odds, as the rest are"
    home, away = (_checked(sheet, name, side, np.abs(side) >= 100, why) for name, side in zip(names, prices))
    return home.round(6), away.round(6)


def _american_prices(cells: pd.Series) -> np.ndarray:
    """A mark that the same columns use for fractions does not also group digits."""
    texts = labels(cells)

    def marks(pattern: str, among: pd.Series) -> set[str]:
        return {found[1] for text in among.unique() if (found := re.fullmatch(pattern, text))}

    round_thousands = texts.str.fullmatch(r"[-+−]?\d{3}[,.]000")  # -100,000 or -110.000: only the others can tell
    for mark in marks(GROUPED_PRICE, texts) - marks(FRACTIONAL_PRICE, texts[~round_thousands]):
        texts = texts.str.replace(rf"(?<=\d){re.escape(mark)}(\d{{3}})\b", r"\1", regex=True)
    return np.where(words(texts).isin(["ev", "even"]), 100, decimals(texts))


def _chances(sheet: Sheet, column: str) -> np.ndarray:
    chance = decimals(sheet[column])
    if (chance > 1).sum() > np.isfinite(chance).sum() / 2:
        chance = chance / 100
    return _checked(sheet, column, chance, (chance >= 0) & (chance <= 1), "is not a probability")
