"""Model Comparison: did the complex model beat the simple one?"""

from courtspace.ui.comparison.page import show
from courtspace.ui.frame import page
from courtspace.ui.page_states import ComparisonState

with page("Model Comparison", ComparisonState) as (view, state):
    show(view, state)
