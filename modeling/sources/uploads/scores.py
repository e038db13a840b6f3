"""Final scores, from a cell for each side or from one cell that holds both."""

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.sources.tables.cells import labels, numbers
from modeling.sources.tables.layouts import UnknownLayout
from modeling.sources.tables.sheets import Sheet

MOST_POINTS = 400
FORFEIT_POINTS = 20  # FIBA awards a forfeited game 20-0
BOTH_SCORES = (
    r"(?i)^(?P<outcome>[WL])?[,\s]*(?P<first>\d{1,3})\s*[-–—−:]\s*(?P<second>\d{1,3})(?:\s*\(.*\)|\s*\d?OT\d?)*$"
)
ONE_CELL = ("home_away_score", "away_home_score", "score")  # the first two say whose points come first
TELLING_GAMES = 12  # so many wins by the first number cannot be chance


def has_scores(sheet: Sheet) -> bool:
    """A column called Result may hold something else, such as who won a bet."""
    if _in_two_cells(sheet):
        return True
    has_other_content = any(column in sheet for column in ("home_spread", "away_spread", "home_odds", "probability"))
    column = _one_cell(sheet)
    return column in sheet and (split_scores(sheet[column]).left.notna().any() or not has_other_content)


def split_scores(cells: pd.Series) -> pd.DataFrame:
    """The `left` and `right` number of each cell. After a W or an L, `left` is the score of the row's own team."""
    parts = labels(cells).str.extract(BOTH_SCORES)
    first, second = parts["first"].astype(float), parts["second"].astype(float)
    outcome = parts.outcome.str.upper()
    turned = ((outcome == "W") & (first < second)) | ((outcome == "L") & (first > second))
    unmarked = outcome.isna() & first.notna()
    if unmarked.sum() >= TELLING_GAMES and (first > second)[unmarked].all():
        raise CourtspaceError(
            f"{cells.name} always has the higher score first, and so does not tell who won. Give each side's points "
            "in a column of its own"
        )
    return pd.DataFrame({"left": first.mask(turned, second), "right": second.mask(turned, first)})


def read_scores(sheet: Sheet) -> tuple[np.ndarray, np.ndarray]:
    """The home and away points, with NaN where there are none.

    One cell has the home side's first if the teams' columns do. Where the visitor's column leads, habits differ.
    """
    column = _one_cell(sheet)
    if _in_two_cells(sheet) or column not in sheet:
        return numbers(sheet["home_points"]), numbers(sheet["away_points"])
    both, heading = split_scores(sheet[column]), sheet.headings[column]
    if column == "away_home_score":
        return both.right.to_numpy(), both.left.to_numpy()
    if column == "score" and both.left.notna().any():
        if sheet.header.index(sheet.headings["away"]) < sheet.header.index(sheet.headings["home"]):
            raise UnknownLayout(
                f"{heading} does not tell whose points come first. Choose it as one of the two kinds of score in the "
                f"form on the Data page, or give --map away_home_score={heading} or --map home_away_score={heading}"
            )
        sheet.notes.append(f"{heading} is read with the home side's points first, as the teams are.")
    return both.left.to_numpy(), both.right.to_numpy()


def without_scores(sheet: Sheet) -> pd.Series:
    return sheet[_columns(sheet)[0]].isna() & sheet[_columns(sheet)[1]].isna()


def skip_bad_scores(sheet: Sheet, games: pd.DataFrame, rows: pd.Series) -> None:
    """Among those `rows`."""
    points = games[["home_points", "away_points"]]
    for name, column in zip(points, _columns(sheet)):
        sheet.skip(rows & ~(points[name] <= MOST_POINTS), "is not a score", column)
    sheet.skip(games.home_points == games.away_points, "the game has no winner")
    forfeited = (points.min(axis=1) == 0) & (points.max(axis=1) == FORFEIT_POINTS)
    sheet.skip(forfeited, f"{FORFEIT_POINTS}-0 is the score of a forfeit")


def _in_two_cells(sheet: Sheet) -> bool:
    return "home_points" in sheet and "away_points" in sheet


def _one_cell(sheet: Sheet) -> str:
    return next((column for column in ONE_CELL if column in sheet), "score")


def _columns(sheet: Sheet) -> tuple[str, str]:
    return ("home_points", "away_points") if _in_two_cells(sheet) else (_one_cell(sheet), _one_cell(sheet))
