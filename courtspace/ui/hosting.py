"""What an editor is told, and offered, when the app runs on someone else's host."""

import streamlit as st

from courtspace import access
from courtspace.ui import actions
from courtspace.ui.view import View


def download_workspace(view: View) -> None:
    content, name = actions.workspace_download(view.workspace), view.workspace.path.name
    st.download_button("Download the workspace", content, name, on_click="ignore", icon=":material/download:")


def can_change(view: View, what: str) -> bool:
    """Whether this visitor can do `what` here. If not, or if the result may not last, the page says so."""
    if not access.is_editor():
        st.info(f"Only an editor can {what}.")
        return False
    if not view.workspace.writable:
        st.info(f"This workspace is on a read-only disk. Download it to {what} on your own machine.")
    elif not access.is_local():
        st.warning("The host may discard what is stored here when it restarts. Download the workspace to keep it.")
    else:
        return True
    if view.workspace.path.exists():
        download_workspace(view)
    return view.workspace.writable
