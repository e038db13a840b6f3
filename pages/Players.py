"""Players: ratings with their uncertainty, over time and side by side."""

from courtspace.ui.frame import page
from courtspace.ui.page_states import PlayersState
from courtspace.ui.players.page import show

with page("Players", PlayersState) as (view, state):
    show(view, state)
