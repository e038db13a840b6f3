"""Games: forecast any matchup, and see how past forecasts did against results and lines."""

from courtspace.ui.frame import page
from courtspace.ui.games.page import show
from courtspace.ui.page_states import GamesState

with page("Games", GamesState) as (view, state):
    show(view, state)
