"""Training: start a job, watch it, and decide what to do with the result."""

from functools import partial

import streamlit as st

from courtspace import access
from courtspace.ui import hosting, jobs, widgets
from courtspace.ui.frame import page
from courtspace.ui.page_states import TrainingState
from courtspace.ui.training import form, runs
from modeling import api
from modeling.runs.queue import MOST_RUNS, Work
from modeling.runs.request import stale_requests

with page("Training", TrainingState) as (view, state):
    stale, current = stale_requests(view.runs), len(api.current_runs(view.runs))
    summary = f"{len(stale)} of the stored runs are stale" if stale else f"{current} runs are up to date"
    widgets.finding(f"{summary if view.runs else 'Nothing is trained yet'}. A job goes on if you leave this page.")
    with st.container():
        if hosting.can_change(view, "train"):
            if stale and st.button("Bring them up to date", icon=":material/refresh:"):
                view.submit(Work(requests=stale[:MOST_RUNS]))
            form.show(view, state)
    if view.jobs and (view.busy or access.is_editor()):
        st.subheader("Jobs", anchor=False)
        jobs.show(view, lambda job: True, 3 * access.is_editor(), partial(runs.job_results, view))
    if view.runs:
        st.subheader("Stored runs", anchor=False)
        runs.show(view, state)
