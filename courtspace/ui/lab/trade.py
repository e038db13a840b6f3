"""A trade or an absence, with editable minutes."""

from typing import Any

import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.controls import choose_many
from courtspace.ui.lab.scenario import INTERVAL, RATING, Scenario

OPENING_EDITS = "edits that the minutes table opened with"  # in the session


def _edited_minutes(scenario: Scenario, table: pd.DataFrame) -> pd.Series:
    """The `after` column with the analyst's edits, which are part of the page's state."""
    state, longest = scenario.state, scenario.lab.shape.minutes
    edits = {
        player: minutes
        for player, minutes in (state.edited_minutes.chosen or {}).items()
        if player in table.index and 0 <= minutes <= longest
    }

    def with_edits(minutes: dict[int, float]) -> pd.Series:
        after = table.after.copy()
        after.update(pd.Series(minutes, dtype=float))
        return after

    def table_key() -> str:
        """The browser's table keeps edits of its own, so each state and each move gets a new table."""
        move = [choice.linked for choice in (state.season, state.team, state.leaving, state.joining)]
        return f"minutes {state.identity} {move}"

    key = table_key()
    # The table is always handed the minutes that it opened with. Handed its own edits back, it would ask for a rerun
    # a moment later, and if the address had changed meanwhile that would look like the Back button.
    if key not in st.session_state:
        st.session_state[OPENING_EDITS] = edits
    opening_edits = st.session_state[OPENING_EDITS]

    def keep_edits() -> None:
        cells = st.session_state[key]["edited_rows"]
        typed = {int(table.index[int(row)]): float(cell["after"]) for row, cell in cells.items()}
        if key == table_key() and opening_edits | typed != edits:
            state.edited_minutes.change(opening_edits | typed)

    config: dict[str, Any] = {
        "name": "Player",
        "before": st.column_config.NumberColumn("Before", format="%.1f"),
        "after": st.column_config.NumberColumn(
            "After (edit me)", min_value=0, max_value=longest, format="%.1f", required=True
        ),
    }
    st.data_editor(
        table.assign(after=with_edits(opening_edits)),
        column_config=config,
        disabled=["name", "before"],
        hide_index=True,
        key=key,
        on_change=keep_edits,
    )
    return with_edits(edits)


def trade(scenario: Scenario) -> None:
    lab, roster, (left, right) = scenario.lab, scenario.lab.roster(scenario.team), st.columns(2)
    with left:
        leaving = choose_many(scenario.state.leaving, "Traded away or absent", roster, roster[:1], scenario.option)
    with right:
        outsiders = [player for player in scenario.everyone if player not in roster]
        joining = choose_many(scenario.state.joining, "Joining", outsiders, name=scenario.option)
    table = scenario.answers.trade_minutes(scenario.team, leaving, joining)
    table.insert(0, "name", lab.names[table.index])

    summary, (editor, figures) = st.container(), st.columns([2, 3], gap="large")
    with editor:
        st.markdown("**Minutes a game**")
        edited = _edited_minutes(scenario, table)
        st.caption(f"These add up to {edited.sum():.0f}, and are scaled to {5 * lab.shape.minutes:g}.")
    rows = scenario.answers.trade(table.assign(after=edited))
    change = rows.loc["change"]
    with summary:
        text = (
            f"The {scenario.teams.name[scenario.team]} change by {change.net:+.1f} points per 100 "
            f"possessions, or {change.wins:+.1f} wins"
        )
        widgets.finding(
            f"{text} in {lab.shape.games} games (90% interval {change.wins_low:+.1f} to {change.wins_high:+.1f})."
        )
        scenario.warn_of_little_seen(joining)
    with figures:
        st.markdown("**The team**")
        columns: dict[str, widgets.Column] = {
            "label": "Scenario",
            "net": ("Net", RATING),
            **INTERVAL,
            "wins": ("Wins", "%.1f"),
        }
        columns |= {"wins_low": ("Fewest", "%.1f", "90% interval"), "wins_high": ("Most", "%.1f", "90% interval")}
        widgets.table(rows.assign(label=rows.index.str.capitalize()), columns, "trade")
        st.caption(
            "Before is the season's minutes spread over all the team's games, so it already allows for missed games. "
            "Wins are against an average schedule, and the intervals cover the ratings, not a season's luck."
        )
