"""Data: what is loaded and from where, and the ways to add more."""

import streamlit as st

from courtspace import access
from courtspace.ui import actions, hosting, widgets
from courtspace.ui.charts import teams
from courtspace.ui.data import load, upload
from courtspace.ui.frame import DEMO, page, switch_workspace
from courtspace.ui.page_states import LoadState
from courtspace.ui.view import View, cached
from modeling.runs.coverage import coverage
from modeling.store import league
from modeling.store.imports import describe_latest, list_imports
from modeling.store.workspace import Workspace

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


def loaded(view: View) -> None:
    rows = view.read(coverage)
    short, span = rows[rows.missing > 0], " to ".join(dict.fromkeys(rows.season.iloc[[0, -1]]))
    gaps = f" Of the regular season, {short.missing.sum():,.0f} are not loaded, in {', '.join(short.season[-4:])}."
    whole = " No regular-season game is missing." * bool(rows.expected.notna().all())
    widgets.finding(
        f"{rows.games.sum():,} games of {span} are loaded, {rows.with_lineups.sum():,} of them with lineups."
        + (gaps if len(short) else whole)
    )
    widgets.chart(teams.coverage(rows))
    widgets.table(rows.assign(last=rows.last_date.dt.date)[::-1], COVERAGE, "coverage")


def sources(view: View, editable: bool) -> None:
    if not view.target.path.exists() or (rows := cached(list_imports, view.target, view.target.stamp())).empty:
        return
    st.subheader("Sources", anchor=False)
    widgets.table(rows.assign(when=rows.imported_at.dt.strftime("%Y-%m-%d %H:%M")), IMPORTS, "sources")
    if editable:
        with st.popover("Undo the latest import", icon=":material/undo:", key=f"undo-{rows.import_id[0]}"):
            st.write(widgets.plain(f"This takes back {describe_latest(rows)}. Stored runs are kept."))
            if st.button("Undo it", key=f"undo-it-{rows.import_id[0]}"):
                actions.undo_import(view.target, int(rows.import_id[0]))
                st.rerun()


def troubles(view: View) -> None:
    if len(rows := view.read(league.troubled_games)):
        st.subheader("Problems and conflicts", anchor=False)
        st.caption("A game with a problem keeps what can be trusted of it. In a conflict, the better source is kept.")
        rows = rows.assign(date=rows.game_date.dt.date, reason=rows.reason.str[0].str.upper() + rows.reason.str[1:])
        columns = {"date": "Date", "home": "Home", "away": "Away", "reason": "What", "game_id": "Game id"}
        widgets.table(rows, columns, "problems")


def workspaces(view: View, current: str) -> None:
    st.subheader("Workspaces", anchor=False)
    served = Workspace()
    names = list(dict.fromkeys(["", *actions.other_workspaces(served), current, DEMO]))
    titles = {"": served.path.stem, DEMO: "The demo league"}
    chosen = st.columns(2)[0].selectbox(
        "Open another, or type a name for a new one",
        [titles.get(name, name) for name in names],
        names.index(current),
        key=f"workspace {current}",
        accept_new_options=True,
        help="A workspace holds one league's games and the runs trained on them.",
    )
    if (name := {title: name for name, title in titles.items()}.get(chosen, chosen)) != current:
        switch_workspace(name)
    if access.is_local() and view.workspace.writable and view.workspace.path.exists():
        st.caption(widgets.plain(f"These pages show {view.workspace.path}."))
        hosting.download_workspace(view)


with page("Data", LoadState, needs_games=False) as (view, state):
    with st.container():
        if has_games := bool(view.read(Workspace.league)):
            loaded(view)
        else:
            widgets.finding("No games are loaded yet.")
        editable = hosting.can_change(view, "load or import games")
    if editable and view.demo_chosen:
        load.leave_the_demo()
    elif editable:
        st.subheader("Load NBA seasons", anchor=False)
        load.show(view, state)
        st.subheader("Import files", anchor=False)
        upload.show(view)
    sources(view, editable)
    if has_games:
        troubles(view)
    if access.is_editor():
        workspaces(view, state.workspace.chosen or "")
