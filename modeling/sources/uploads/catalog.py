"""Every layout that is recognized, and what the user may say about a table's layout and columns."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from modeling.errors import CourtspaceError
from modeling.sources.batch import ANY_FILE
from modeling.sources.nba import feed
from modeling.sources.tables.layouts import Choices, Layout, UnknownLayout, match
from modeling.sources.tables.sheets import Sheet
from modeling.sources.tables.tabular import Table
from modeling.sources.uploads import game_layouts, game_logs, possession_tables
from modeling.sources.uploads.archives import Member

# By the word for each in `--map layout=WORD`. A table gets the first that it fits.
LAYOUTS = {
    "play-by-play": feed.LAYOUT,
    "possessions": possession_tables.POSSESSIONS,
    "possession-lists": possession_tables.LISTED_POSSESSIONS,
    "game-log": game_logs.NBA_API,
    "team-box": game_logs.HOOPR,
    "betting-lines": game_layouts.BETTING_LINES,
    "games": game_layouts.GAMES,
    "sides": game_layouts.SIDES,
    "fivethirtyeight": game_layouts.FIVETHIRTYEIGHT,
    "day-numbers": game_layouts.DAY_NUMBERS,
    "season-starts": game_layouts.SEASON_STARTS,
    "by-game-id": game_layouts.BY_GAME_ID,
}
# Other play-by-play has scores and teams too, so it must be refused before it is taken for a table of games.
RECOGNIZED = list(dict.fromkeys([feed.LAYOUT, feed.V3, feed.V2, feed.ESPN, *LAYOUTS.values()]))
SYNONYMS = {"model": "forecaster", "season_type": "game_type"}  # for our own columns
LAYOUT_CHOICE, LEAVE_OUT = "layout", "none"

# Headings that would change the result if they hold what they seem to, and the columns that would read them.
TELLING_HEADINGS = {
    r"play.?off|post.?season": ("playoffs", "game_type", "playoff_round"),
    r"neutral(?<!/neutral)": ("neutral",),
    r"status": ("status", "completed"),
    r"spread|handicap|^(closing.?)?line$": ("home_spread", "away_spread", "spread"),
    r"money.?line": ("home_odds", "odds"),
}


class LeftOut(UnknownLayout):
    """The user does not want this table."""


def choices_for(columns: Mapping[str, Choices], member: Member, table: Table) -> dict[str, str]:
    """What was said of one table, the more particular last."""
    said = {_column(target): heading for target, heading in general_choices(columns, member, table).items()}
    for name in (member.name, member.name_of(table), member.key_of(table)):
        said |= columns.get(name, {})
    return said


def general_choices(columns: Mapping[str, Choices], member: Member, table: Table) -> dict[str, str]:
    """Those for `ANY_FILE` that reach this table. ``games.csv:home`` is for one file, archive or worksheet alone."""
    names = ("", member.path.name, member.name, PurePosixPath(member.name).name, table.title, member.name_of(table))
    in_order = sorted(columns.get(ANY_FILE, {}).items(), key=lambda item: ":" in item[0])
    return {target: heading for target, heading in in_order if target.rpartition(":")[0] in names}


def is_no_heading(target: str, heading: str) -> bool:
    """Whether a choice names a layout or leaves a column out, and so holds for a table with any header."""
    return not heading or _column(target) == LAYOUT_CHOICE


def _column(target: str) -> str:
    column = target.rpartition(":")[2]
    return SYNONYMS.get(column, column)


def recognize(table: Table, chosen: Choices) -> tuple[int, Layout]:
    """Which of the table's possible headers is the one, and its layout."""
    word = chosen.get(LAYOUT_CHOICE)
    if word == LEAVE_OUT:
        raise LeftOut("it was left out")
    return match(table.headers, [LAYOUTS[word]] if word else RECOGNIZED, chosen)


def check_choices(columns: Mapping[str, Choices]) -> None:
    known = {column for layout in LAYOUTS.values() for column in layout.columns}
    for target, heading in (item for chosen in columns.values() for item in chosen.items()):
        column = _column(target)
        if column == LAYOUT_CHOICE and heading not in (*LAYOUTS, LEAVE_OUT):
            raise CourtspaceError(f"There is no layout '{heading}'. Choose from: {', '.join([*LAYOUTS, LEAVE_OUT])}.")
        if column != LAYOUT_CHOICE and column not in known:
            examples = ", ".join(game_layouts.GAMES.columns)
            raise CourtspaceError(f"Courtspace reads no column '{column}'. Those of a table of games are: {examples}.")


def unread_columns(sheet: Sheet, chosen: Choices) -> list[str]:
    """Notes on the headings that look important and were not read."""
    notes = []
    unread = [heading for heading in sheet.header if heading not in sheet.headings.values()]
    for pattern, columns in TELLING_HEADINGS.items():
        readable = [column for column in columns if column in sheet.layout.columns]
        heading = next((heading for heading in unread if re.search(pattern, heading.casefold())), None)
        if heading and readable and not any(column in sheet or column in chosen for column in readable):
            notes.append(
                f"The column {heading} was not read. To use it, choose it in the form on the Data page or give "
                f"--map {readable[0]}={heading}."
            )
    return notes
