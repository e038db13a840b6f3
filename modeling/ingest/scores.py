"""Final scores, from a cell for each side or from one cell that holds both."""

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.ingest.cells import labels, numbers
from modeling.ingest.sheets import Sheet

MOST_POINTS = 400
FORFEIT_POINTS = 20  # FIBA awards a forfeited game 20-0
BOTH_SCORES = (
    r"(?i)^(?P<outcome>[WL])?[,\s]*(?P<first>\d{1,3})\s*[-–—−:]\s*(?P<second>\d{1,3})(?:\s*\(.*\)|\s*\d?OT\d?)*$"
)
TELLING_GAMES = 12  # so many wins by the first number cannot be chance


def has_scores(sheet: Sheet) -> bool:
    """A column called Result may hold something else, such as who won a bet."""
    if _in_two_cells(sheet):
        return True
    has_other_content = any(column in sheet for column in ("home_spread", "away_spread", "home_odds", "probability"))
    return "score" in sheet and (split_scores(sheet["score"]).left.notna().any() or not has_other_content)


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
    """The home and away points, with NaN where there are none. In one cell they are in the teams' own order."""
    if _in_two_cells(sheet) or "score" not in sheet:
        return numbers(sheet["home_points"]), numbers(sheet["away_points"])
    both = split_scores(sheet["score"])
    home_first = sheet.header.index(sheet.headings["home"]) < sheet.header.index(sheet.headings["away"])
    if both.left.notna().any():
        side = "home" if home_first else "away"
        sheet.notes.append(f"{sheet['score'].name} is read with the {side} side's points first, as the teams are.")
    home, away = (both.left, both.right) if home_first else (both.right, both.left)
    return home.to_numpy(), away.to_numpy()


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


def _columns(sheet: Sheet) -> tuple[str, str]:
    return ("home_points", "away_points") if _in_two_cells(sheet) else ("score", "score")
