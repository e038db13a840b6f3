"""Load NBA seasons, and say which did not arrive: Home and the Data page share this."""

import streamlit as st

from courtspace import access
from courtspace.ui import actions, jobs
from courtspace.ui.controls import choose, choose_many
from courtspace.ui.frame import link, switch_workspace
from courtspace.ui.page_states import LoadState
from courtspace.ui.view import View, cached
from courtspace.ui.widgets import errors_shown, plain
from modeling.api.data import LEAGUES, standing_shortfalls
from modeling.api.jobs import Job, Work, went_wrong
from modeling.api.workspaces import Workspace


def show(view: View, state: LoadState) -> None:
    from modeling.api import downloads

    held = cached(Workspace.league, view.target, view.target.stamp())
    left, right = st.columns([1, 4])
    with left:
        league = choose(state.league, "League", downloads.FETCHABLE_LEAGUES, held, LEAGUES.__getitem__)
    seasons = downloads.available_seasons(league)
    latest = view.seasons.season.iloc[-1] if held == league else None
    usual = downloads.seasons_to_suggest(league, latest)
    with right:
        chosen = choose_many(state.seasons_to_load, "Seasons to load", seasons[::-1], usual[::-1])
    elsewhere = held not in (None, league)
    row = st.container(horizontal=True, vertical_alignment="center")
    pressed = row.button(
        f"Load {LEAGUES[league]} seasons", type="primary", icon=":material/cloud_download:", disabled=not chosen
    )
    place = f"They go into a workspace of their own, called {league}. " if elsewhere else ""
    row.caption(
        "Downloads the play-by-play, imports it and trains the first models. Loading again takes only what is new. "
        f"{place}{downloads.TERMS}"
    )
    if pressed:
        with errors_shown():
            target = actions.open_workspace(Workspace(), league) if elsewhere else view.target
            if target.league() not in (None, league):
                target = actions.open_workspace(Workspace(), f"{league}-seasons")
            actions.submit(target, Work(fetch=sorted(chosen), league=league))
            if elsewhere:
                switch_workspace(target.path.stem)
            state.follow_latest_runs()
            st.rerun()
    jobs.show(view, _is_load)


def leave_the_demo() -> None:
    """In place of the forms that add games, which would change a workspace other than the one shown."""
    st.info("The demo league is simulated and takes no real games. Load or import them in your own workspace.")
    if st.button("Open my workspace", type="primary"):
        switch_workspace("")


def report(view: View) -> None:
    """For Home: a load that is under way or went wrong, and the seasons that did not arrive."""
    loads = [job for _, job in view.jobs if _is_load(job)]
    latest_went_wrong = bool(loads) and went_wrong(loads[0])
    jobs.show(view, _is_load, most=1 if latest_went_wrong else 0)
    if shortfalls := standing_shortfalls(loads, view.seasons):
        st.warning(plain("\n".join(shortfall.sentence for shortfall in shortfalls)))
        if access.is_editor():
            link("Data", "Load it again later, or import its files")


def _is_load(job: Job) -> bool:
    return bool(job.work.fetch)
