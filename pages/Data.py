"""Data: what is loaded and from where, and the ways to add more."""

from courtspace.ui.data.page import show
from courtspace.ui.frame import page
from courtspace.ui.page_states import LoadState

with page("Data", LoadState, needs_games=False) as (view, state):
    show(view, state)
