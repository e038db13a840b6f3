"""The form in which an uploaded table's kind and columns can be seen and changed."""

from collections.abc import Sequence

import streamlit as st

from courtspace.ui.widgets import plain
from modeling.api.uploads import LAYOUT_CHOICE, LAYOUTS, LEAVE_OUT, FoundTable, Layout

Choices = dict[str, str]  # where the user departs from the guess

LABELS = {
    "home": "Home team",
    "away": "Away team",
    "home_id": "Home id",
    "away_id": "Away id",
    "score": "Both scores (such as 110-104)",
    "home_away_score": "Both scores, home first",
    "away_home_score": "Both scores, away first",
    "home_spread": "Home spread (negative if favored)",
    "away_spread": "Away spread (negative if favored)",
    "spread": "Spread (negative if favored)",
    "whos_favored": "Favorite (home or away)",
    "probability": "Chance of a home win",
    "playoffs": "Playoffs (yes or no)",
    "neutral": "Neutral site (yes or no)",
    "completed": "Completed (yes or no)",
    "exhibition": "Exhibition (yes or no)",
    "site": "Site (home, away or neutral)",
    "home_offense": "Home side has the ball (1 or -1)",
    "offense_team": "Team with the ball",
}
COMMON_KINDS = ("games", "sides", "possessions", "by-game-id")
# These are asked for at once; the other optional columns only where the table has them, or on request.
COMMON_COLUMNS = ("home_id", "away_id", "game_id", "game_type", "playoffs", "neutral", "opponent", "opponent_points")
ORDERED_SCORES = ("home_away_score", "away_home_score")
PER_ROW = 4


def label(column: str, layout: Layout | None = None) -> str:
    if column == "probability" and layout is LAYOUTS["sides"]:
        return "Chance that the team wins"
    return LABELS.get(column, column.replace("_", " ").capitalize())


def short_label(column: str, layout: Layout | None = None) -> str:
    return label(column, layout).partition(" (")[0].lower()


def show(tables: Sequence[FoundTable], choices: dict[str, Choices], upload: str) -> None:
    """The form for one table at a time. It keeps every table's `choices`, by its key, up to date."""
    if not tables:
        return
    unrecognized = [position for position, table in enumerate(tables) if not table.is_recognized]
    with st.expander("Which column is which?", expanded=bool(unrecognized)):
        position = 0
        if len(tables) > 1:
            position = st.selectbox(
                "Table",
                range(len(tables)),
                unrecognized[0] if unrecognized else 0,
                format_func=lambda position: f"{position + 1}. {tables[position].name}",
                key=f"table {upload}",
            )
        table = tables[position]
        _table_form(table, choices.setdefault(table.key, {}), f"{upload} {position}")


def _table_form(table: FoundTable, chosen: Choices, scope: str) -> None:
    guess = next((word for word, layout in LAYOUTS.items() if layout is table.layout), COMMON_KINDS[0])
    kinds = list(dict.fromkeys([guess, *COMMON_KINDS, LEAVE_OUT]))
    kind, kind_key = chosen.get(LAYOUT_CHOICE, guess), f"kind {scope}"

    def change_kind() -> None:
        chosen.clear()
        chosen[LAYOUT_CHOICE] = st.session_state[kind_key]

    st.session_state[kind_key] = kind
    question = f"Read {plain(table.name)} as"
    st.radio(question, kinds, format_func=_kind_name, key=kind_key, on_change=change_kind, horizontal=True)
    if kind == LEAVE_OUT:
        return

    layout = LAYOUTS[kind]
    places = layout.locate(table.header, chosen)
    every_column = st.session_state.get(f"every column {scope}", False)
    shown = [
        column
        for column in layout.columns
        if every_column or column in (*places, *chosen) or _is_common(column, layout, places)
    ]

    def change_column(column: str, key: str) -> None:
        heading = st.session_state[key] or ""
        for other in [other for other, taken in chosen.items() if heading and taken == heading]:
            del chosen[other]
        chosen.update({LAYOUT_CHOICE: kind, column: heading})

    headings = [heading for heading in table.header if heading]
    for start in range(0, len(shown), PER_ROW):
        for place, column in zip(st.columns(PER_ROW, vertical_alignment="bottom"), shown[start : start + PER_ROW]):
            key = f"column {scope} {kind} {column}"
            # One choice can move other columns, so each menu is set to what will in fact be read.
            st.session_state[key] = table.header[places[column]] if column in places else None
            text = f"{label(column, layout)} \\*" if column in layout.required else label(column, layout)
            place.selectbox(
                text, headings, None, key=key, placeholder="None", on_change=change_column, args=(column, key)
            )
    st.caption(_needed(layout))
    if every_column or len(shown) < len(layout.columns):
        st.toggle("Show the rarer columns too", key=f"every column {scope}")


def _is_common(column: str, layout: Layout, places: dict[str, int]) -> bool:
    if column in ORDERED_SCORES:
        return any(score in places for score in ("score", *ORDERED_SCORES))
    return column not in layout.optional or column in COMMON_COLUMNS


def _kind_name(kind: str) -> str:
    name = "nothing: leave it out" if kind == LEAVE_OUT else LAYOUTS[kind].name
    return name[0].upper() + name[1:]


def _needed(layout: Layout) -> str:
    if not layout.one_of:
        return "Columns with a star are needed."
    choices = [group for group in layout.one_of if group[0] not in ORDERED_SCORES]
    groups = (" and ".join(short_label(column, layout) for column in group) for group in choices)
    return f"Columns with a star are needed, and so is at least one of: {'; '.join(groups)}."
