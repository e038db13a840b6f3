"""A page's state in the browser's address bar: read when a run begins, and written when it ends.

One action by the analyst makes one entry in the browser's history. Streamlit adds an entry for every new address, so
an address that only spells out the page already shown (its defaults and its runs) replaces the entry instead.
"""

from dataclasses import dataclass
from typing import TypeVar, cast
from urllib.parse import urlencode

import streamlit as st

from courtspace import access
from courtspace.ui.state import Link, PageState
from modeling.api.workspaces import Workspace

S = TypeVar("S", bound=PageState)
KEY = "open page"  # in the session
REPLACE_ENTRY = """
export default function ({ data, setTriggerValue }) {
    const embedding = location.search.slice(1).split("&").filter((part) => /^embed(_options)?=/.test(part));
    const query = [...embedding, data].filter(Boolean).join("&");
    history.replaceState(history.state, "", location.pathname + (query && "?" + query));
    setTriggerValue("replaced", data);
}
"""


@dataclass
class _OpenPage:
    title: str
    state: PageState
    links: list[Link]  # what the browser may send while it still shows this state
    workspace: Workspace | None = None  # the one that the choices were made in


def read_state(title: str, state_type: type[S]) -> S:
    """The state of the last run, unless the browser has gone to another address since."""
    link = st.query_params.to_dict()
    page: _OpenPage | None = st.session_state.get(KEY)
    if page is None or page.title != title:
        for key in set(st.session_state) - {access.KEY}:
            del st.session_state[key]
        page = _OpenPage(title, state_type(link), [link])
    elif page.state.just_changed:  # after two quick changes, the browser's address still lacks the first
        page.links = [link]
    elif link not in page.links:
        page = _OpenPage(title, state_type(link), [link])
    st.session_state[KEY] = page
    page.state.begin_run()
    return cast(S, page.state)


def enter_workspace(workspace: Workspace) -> None:
    """Choices do not carry over when real games take the demo league's place under an open page."""
    page: _OpenPage = st.session_state[KEY]
    if page.workspace not in (None, workspace):
        page.state.forget_choices()
    page.workspace = workspace


def write_state() -> None:
    page: _OpenPage = st.session_state[KEY]
    link, in_browser = page.state.link(), st.context.url is not None
    if page.state.has_unsaved_change or not in_browser:
        _send(page, link)
    elif link != st.query_params.to_dict():
        page.links.append(link)
        _replace_entry(page, link)


def _send(page: _OpenPage, link: Link) -> None:
    st.query_params.from_dict(link)
    page.links, page.state.has_unsaved_change = [link], False


@st.fragment
def _replace_entry(page: _OpenPage, link: Link) -> None:
    """The browser rewrites its entry first. Told of the same address afterwards, Streamlit adds no other."""
    query = urlencode(link)
    rewrite = st.components.v2.component("replace_history_entry", js=REPLACE_ENTRY)
    key = f"address {page.state.identity} {query}"  # a page that is opened again rewrites its entry again
    answer = rewrite(data=query, key=key, height=0, on_replaced_change=lambda: None)
    if answer.replaced == query:
        _send(page, link)
