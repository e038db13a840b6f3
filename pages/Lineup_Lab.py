"""Lineup Lab: what a change of players would do, and how far that can be trusted."""

from courtspace.ui.frame import page
from courtspace.ui.lab.page import show
from courtspace.ui.page_states import LabState

with page("Lineup Lab", LabState) as (view, state):
    show(view, state)
