"""The frame around every page. A deep link runs a page without the home page, so each page opens its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import pyarrow
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from courtspace import access
from courtspace.ui import actions, address
from courtspace.ui.state import PageState
from courtspace.ui.view import View, cached
from courtspace.ui.widgets import errors_shown, plain
from modeling.api.workspaces import Workspace

S = TypeVar("S", bound=PageState)
PAGES = {
    "Home": ("streamlit_app.py", "home"),
    "Team Map": ("pages/Team_Map.py", "scatter_plot"),
    "Transfer Learning": ("pages/Transfer_Learning.py", "trending_up"),
    "Lineup Lab": ("pages/Lineup_Lab.py", "groups"),
    "Players": ("pages/Players.py", "person"),
    "Games": ("pages/Games.py", "sports_basketball"),
    "Model Comparison": ("pages/Model_Comparison.py", "leaderboard"),
    "Training": ("pages/Training.py", "model_training"),
    "Data": ("pages/Data.py", "database"),
}
# On a phone, a chart that needs its width scrolls sideways.
STYLE = """<style>
.stMainBlockContainer { padding-top: 3rem; max-width: 1280px }
@media (max-width: 640px) {
    [class*="st-key-wide-"] { overflow-x: auto; overflow-y: hidden }
    [class*="st-key-wide-"] > .stElementContainer { min-width: 720px }
}
</style>"""
WORKSPACE, DEMO = "workspace", ".demo"  # the URL's parameter, and its value for the demo league

# A host may give as little as 690 MB. Arrow's own allocator keeps what it has used, and the system's gives it back.
pyarrow.set_memory_pool(pyarrow.system_memory_pool())


def link(title: str, label: str | None = None, **parameters: str) -> None:
    path, icon = PAGES[title]
    kept = {WORKSPACE: st.query_params[WORKSPACE]} if st.query_params.get(WORKSPACE) else {}
    st.page_link(path, label=label or title, icon=f":material/{icon}:", query_params=kept | parameters)


def switch_workspace(name: str) -> None:
    """No name stands for the one that the server was started with."""
    st.query_params.from_dict({WORKSPACE: name} if name else {})
    st.rerun()


@contextmanager
def page(title: str, state_type: type[S], needs_games: bool = True) -> Iterator[tuple[View, S]]:
    """Set the page up, and give it its state. If its body raises an error meant for the user, the message is shown."""
    home = title == "Home"
    st.set_page_config("Courtspace" if home else f"{title} · Courtspace", "🏀", "wide")
    st.html(STYLE)
    state = address.read_state(title, state_type)
    with st.sidebar:
        st.subheader("Courtspace", anchor=False)
        for name in PAGES:
            link(name)
        with errors_shown():
            access.sidebar()
    st.title("Courtspace" if home else title, anchor=False)
    notices, view = st.container(), None
    with errors_shown():
        view = _open_view(state, notices, needs_games)
    if view is None:
        if state.workspace.chosen and st.button("Open the usual workspace"):
            switch_workspace("")
        st.button("Try again")
        st.stop()
    with errors_shown():
        yield view, state
    with notices:
        view.explain_linked_runs()
    address.write_state()
    pyarrow.system_memory_pool().release_unused()


def _open_view(state: PageState, notices: DeltaGenerator, needs_games: bool) -> View:
    served, name = Workspace(), state.workspace.chosen or ""
    if name and not access.is_editor():
        notices.warning("This link names another workspace, which only an editor can open. This is the usual one.")
        name = ""
    if name == DEMO:
        target = served.demo
    elif name:
        target = actions.open_workspace(served, name)
    else:
        target = served
    workspace = target if cached(Workspace.league, target, target.stamp()) else served.demo
    address.enter_workspace(workspace)
    view = View(workspace, target, state, workspace.stamp())
    held = view.read(Workspace.league)
    demo = next((job for _, job in view.jobs if job.work.demo), None)
    never_built = demo is None and not held
    interrupted = demo is not None and demo.state == "interrupted"
    if workspace == served.demo and (never_built or interrupted):
        actions.start_demo()
        st.rerun()
    if held in (None, "simulated"):
        notices.badge("Simulated league: made-up teams and games", icon=":material/science:", color="orange")
    with st.sidebar if held else notices:
        if name and name != DEMO:
            st.caption(f"Workspace: {plain(name)}")
        st.fragment(_watch, run_every=1 if view.busy else 5)(view, target.stamp())
    if not held and needs_games:
        view.offer("No games are loaded, so Courtspace sets up a demo league.", "Build the demo league", [])
        link("Data", "Load NBA seasons")
        st.stop()
    return view


def _watch(view: View, target_stamp: tuple[int, ...]) -> None:
    """Show the jobs under way, and redraw the page when one ends or anything new is stored."""
    jobs = view.look_for_jobs()
    jobs_changed = [(job.job_id, job.state) for _, job in jobs] != [(job.job_id, job.state) for _, job in view.jobs]
    stored_anew = (view.workspace.stamp(), view.target.stamp()) != (view.stamp, target_stamp)
    if jobs_changed or stored_anew:
        st.rerun()
    for _, job in reversed(jobs):
        if job.active:
            step = job.step if access.is_editor() else ""
            st.progress(job.share, plain(f"{job.work.title}. {step}"))
