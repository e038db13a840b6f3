"""What is loaded, where it came from, and what is wrong with it."""

import streamlit as st

from courtspace.ui import actions, widgets
from courtspace.ui.charts import teams
from courtspace.ui.view import View, cached
from modeling.api import data
from modeling.api.workspaces import season_span

COVERAGE: dict[str, widgets.Column] = {
    "season": "Season",
    "regular": ("Regular season", "%,d"),
    "expected": ("Expected", "%,d", "Regular-season games in the league's schedule; for a running season, so far"),
    "to_come": ("To come", "%,d"),
    "games": ("All games", "%,d", "With the play-in, the playoffs and the Cup final"),
    "with_boxes": ("Box scores", "%,d"),
    "with_lineups": ("Lineups", "%,d"),
    "with_lines": ("Lines", "%,d", "Games with a betting line or an outside forecast"),
    "last": "Through",
}
IMPORTS: dict[str, widgets.Column] = {"file": "Source", "layout": "Understood as", "rows": ("Rows", "%,d")}
IMPORTS |= {"skipped": ("Skipped", "%,d"), "when": "Imported (UTC)"}


def coverage(view: View) -> None:
    rows = view.read(data.coverage)
    short, span = rows[rows.missing > 0], season_span(rows.season)
    text = f"{rows.games.sum():,} games of {span} are loaded, {rows.with_lineups.sum():,} of them with lineups."
    if len(short):
        text += f" Of the regular season, {short.missing.sum():,.0f} are not loaded, in {', '.join(short.season[-4:])}."
    elif rows.expected.notna().all():
        text += " No regular-season game is missing."
    widgets.finding(text)
    widgets.chart(teams.coverage(rows))
    widgets.table(rows.assign(last=rows.last_date.dt.date)[::-1], COVERAGE, "coverage")


def sources(view: View, editable: bool) -> None:
    if not view.target.path.exists():
        return
    rows = cached(data.list_imports, view.target, view.target.stamp())
    if rows.empty:
        return
    st.subheader("Sources", anchor=False)
    widgets.table(rows.assign(when=rows.imported_at.dt.strftime("%Y-%m-%d %H:%M")), IMPORTS, "sources")
    if editable:
        with st.popover("Undo the latest import", icon=":material/undo:", key=f"undo-{rows.import_id[0]}"):
            st.write(widgets.plain(f"This takes back {data.describe_latest(rows)}. Stored runs are kept."))
            if st.button("Undo it", key=f"undo-it-{rows.import_id[0]}"):
                actions.undo_import(view.target, int(rows.import_id[0]))
                st.rerun()


def troubles(view: View) -> None:
    if len(rows := view.read(data.troubled_games)):
        st.subheader("Problems and conflicts", anchor=False)
        st.caption("A game with a problem keeps what can be trusted of it. In a conflict, the better source is kept.")
        rows = rows.assign(date=rows.game_date.dt.date, reason=rows.reason.str[0].str.upper() + rows.reason.str[1:])
        columns = {"date": "Date", "home": "Home", "away": "Away", "reason": "What", "game_id": "Game id"}
        widgets.table(rows, columns, "problems")
