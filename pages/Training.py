"""Training: start a job, watch it, and decide what to do with the result."""

from courtspace.ui.frame import page
from courtspace.ui.page_states import TrainingState
from courtspace.ui.training.page import show

with page("Training", TrainingState) as (view, state):
    show(view, state)
