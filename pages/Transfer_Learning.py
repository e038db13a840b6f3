"""Transfer Learning: how much last season helps, and for how long."""

from courtspace.ui.frame import page
from courtspace.ui.page_states import TransferState
from courtspace.ui.transfer.page import show

with page("Transfer Learning", TransferState) as (view, state):
    show(view, state)
