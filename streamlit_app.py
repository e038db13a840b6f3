"""Home: what is loaded, what was found, and where to go next."""

from courtspace.ui.frame import page
from courtspace.ui.home.page import show
from courtspace.ui.page_states import HomeState

with page("Home", HomeState) as (view, state):
    show(view, state)
