"""Team Map: teams placed by their learned vectors."""

from courtspace.ui.frame import page
from courtspace.ui.page_states import TeamMapState
from courtspace.ui.team_map.page import show

with page("Team Map", TeamMapState) as (view, state):
    show(view, state)
