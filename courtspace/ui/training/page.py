"""The Training page, from top to bottom."""

from functools import partial

import streamlit as st

from courtspace import access
from courtspace.ui import hosting, jobs, widgets
from courtspace.ui.page_states import TrainingState
from courtspace.ui.training import form, runs
from courtspace.ui.view import View
from modeling.api.catalogue import current_runs
from modeling.api.jobs import MOST_RUNS, Work
from modeling.api.runs import stale_requests

MOST_ENDED = 3  # jobs, which only editors are shown


def show(view: View, state: TrainingState) -> None:
    stale = stale_requests(view.runs)
    if not view.runs:
        summary = "Nothing is trained yet"
    elif stale:
        summary = f"{len(stale)} of the stored runs are stale"
    else:
        summary = f"{len(current_runs(view.runs))} runs are up to date"
    widgets.finding(f"{summary}. A job goes on if you leave this page.")
    with st.container():
        if hosting.can_change(view, "train"):
            if stale and st.button("Bring them up to date", icon=":material/refresh:"):
                view.submit(Work(requests=stale[:MOST_RUNS]))
            form.show(view, state)
    if view.jobs and (view.busy or access.is_editor()):
        st.subheader("Jobs", anchor=False)
        ended = MOST_ENDED if access.is_editor() else 0
        jobs.show(view, lambda job: True, ended, partial(runs.show_job_runs, view))
    if view.runs:
        st.subheader("Stored runs", anchor=False)
        runs.show(view, state)
