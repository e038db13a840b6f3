"""Who may change things: the analyst at the machine that serves the app, and editors who have signed in.

Everyone else is a viewer. Editors are named in Streamlit's secrets:

    [courtspace]
    editors = ["analyst@example.org"]   # who may sign in with st.login
    password = "..."                    # for an app that must stay public
    shared = true                       # trust nobody for being on this machine
"""

import hashlib
import hmac
import time
from collections import deque
from collections.abc import Callable, Mapping
from functools import wraps
from ipaddress import ip_address
from typing import Any, ParamSpec, TypeVar
from urllib.parse import urlsplit

import streamlit as st
from streamlit import config

from modeling.api.workspaces import PUBLISHED, ROOT
from modeling.errors import CourtspaceError

P = ParamSpec("P")
T = TypeVar("T")
KEY = "editor"  # in the session: the digest of the password that was given
LOOPBACK = ("localhost", "127.0.0.1", "::1")
IMPLIED_PORTS = (80, 443)  # a browser leaves these out of an address
PROXY_MARKS = (
    "forwarded",
    "via",
    "x-real-ip",
    "x-original-",
    "x-envoy-",
    "x-streamlit-",
    "cf-",
    "client-ip",
    "tailscale-",
)
SHORTEST_PASSWORD = 12
MOST_TRIES, TRY_SECONDS = 10, 60  # wrong passwords, from all visitors together
_failures: deque[float] = deque(maxlen=MOST_TRIES)


def secrets(section: str = "courtspace") -> Mapping[str, Any]:
    return st.secrets.get(section, {}) if st.secrets.load_if_toml_exists() else {}


def is_direct(headers: Mapping[str, str], address: str | None, url: str | None, port: int) -> bool:
    """Whether a browser on this machine opened this server by its own address, with nothing between."""
    headers = {name.lower(): value for name, value in headers.items()}
    try:
        host = urlsplit(f"//{headers.get('host', '')}")
        nearby = address is None or ip_address(address.removeprefix("::ffff:")).is_loopback
        same_port = host.port == port or (host.port is None and port in IMPLIED_PORTS)
        own = host.hostname in LOOPBACK and same_port
        opened_here = {urlsplit(headers.get("origin", "")).netloc, urlsplit(url or "").netloc} == {host.netloc}
    except ValueError:
        return False
    return nearby and own and opened_here and not any(mark in name for mark in PROXY_MARKS for name in headers)


def is_local() -> bool:
    if (ROOT / PUBLISHED).exists() or secrets().get("shared"):
        return False
    if config.get_option("global.appTest"):  # the script runs with no server, so nobody else can reach it
        return True
    return is_direct(st.context.headers, st.context.ip_address, st.context.url, st.get_option("server.port"))


def is_listed(user: Mapping[str, Any], editors: str | list[str]) -> bool:
    allowed = {editor.casefold() for editor in ([editors] if isinstance(editors, str) else editors)}
    verified = str(user.get("email_verified", True)).lower() == "true"
    return bool(user.get("is_logged_in")) and verified and str(user.get("email")).casefold() in allowed


def is_editor() -> bool:
    password = _password()
    knows_it = bool(password) and st.session_state.get(KEY) == _digest(password)
    return knows_it or is_local() or is_listed(st.user.to_dict(), secrets().get("editors", []))


def editors_only(action: Callable[P, T]) -> Callable[P, T]:
    @wraps(action)
    def guarded(*arguments: P.args, **options: P.kwargs) -> T:
        if not is_editor():
            raise CourtspaceError("Only an editor can do that.")
        return action(*arguments, **options)

    return guarded


def sign_in(given: str) -> None:
    if len(_failures) == MOST_TRIES and time.monotonic() - _failures[0] < TRY_SECONDS:
        raise CourtspaceError("Too many wrong passwords. Try again in a minute.")
    if not _password() or not hmac.compare_digest(_digest(given), _digest(_password())):
        _failures.append(time.monotonic())
        raise CourtspaceError("That is not the password.")
    st.session_state[KEY] = _digest(given)


def _password() -> str:
    password = str(secrets().get("password", ""))
    return password if len(password) >= SHORTEST_PASSWORD else ""


def _digest(password: str) -> str:
    return hashlib.sha256(password.encode()).hexdigest()


def sidebar() -> None:
    """Say what the visitor is, and offer the ways in or out."""
    if is_local():
        return
    signed_in = bool(st.user.get("is_logged_in"))
    if is_editor():
        st.caption("You are an editor.")
    elif signed_in:
        st.caption("You are a viewer. Your account is not an editor's.")
    else:
        st.caption("You are a viewer.")
    if (is_editor() or signed_in) and st.button("Sign out", type="tertiary"):
        st.session_state.pop(KEY, None)
        if signed_in:
            st.logout()
        else:
            st.rerun()
    if is_editor():
        return
    if secrets("auth") and secrets().get("editors") and not signed_in and st.button("Sign in", icon=":material/login:"):
        st.login()
    if _password():
        with st.expander("Edit with a password"), st.form("sign-in", border=False, clear_on_submit=True):
            given = st.text_input("Password", type="password")
            if st.form_submit_button("Unlock"):
                sign_in(given)
                st.rerun()
    elif secrets().get("password"):
        st.caption(f"The editors' password is not in use, because it has fewer than {SHORTEST_PASSWORD} characters.")
