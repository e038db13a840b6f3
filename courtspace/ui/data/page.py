"""The Data page, from top to bottom."""

import streamlit as st

from courtspace import access
from courtspace.ui import actions, hosting, widgets
from courtspace.ui.data import contents, load, upload
from courtspace.ui.frame import DEMO, switch_workspace
from courtspace.ui.page_states import LoadState
from courtspace.ui.view import View
from modeling.api.workspaces import Workspace


def _workspaces(view: View, current: str) -> None:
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
    name = next((name for name, title in titles.items() if title == chosen), chosen)
    if name != current:
        switch_workspace(name)
    if access.is_local() and view.workspace.writable and view.workspace.path.exists():
        st.caption(widgets.plain(f"These pages show {view.workspace.path}."))
        hosting.download_workspace(view)


def show(view: View, state: LoadState) -> None:
    with st.container():
        if has_games := bool(view.read(Workspace.league)):
            contents.coverage(view)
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
    contents.sources(view, editable)
    if has_games:
        contents.troubles(view)
    if access.is_editor():
        _workspaces(view, state.workspace.chosen or "")
