"""Stored runs: each against the default, and naming, promoting and deleting them."""

import pandas as pd
import streamlit as st

from courtspace import access
from courtspace.ui import actions, leaderboard, widgets
from courtspace.ui.controls import choose
from courtspace.ui.frame import link
from courtspace.ui.page_states import TrainingState
from courtspace.ui.view import View
from courtspace.ui.widgets import errors_shown, plain
from modeling import api
from modeling.runs.catalogue import can_be_default
from modeling.runs.queue import Job
from modeling.runs.registry import MODELS
from modeling.runs.request import is_current
from modeling.store.runs import LONGEST_NAME, LONGEST_NOTE, Run

MOST_RESULTS = 4  # of one job


def verdict(view: View, run: Run, key: str) -> None:
    """The run against the default, with a link to the whole comparison and the button that replaces it."""
    family, name = MODELS[run.model].family, api.label(run)
    if family == "study":
        if title := MODELS[run.model].shown_on:
            where = {"view": "interactions"} if title == "Model Comparison" else {}
            link(title, f"See {run.model}", season=run.season, **where)
        return
    default = api.default_run(view.runs, run.season, family)
    row = st.container(horizontal=True, vertical_alignment="center")
    with row, errors_shown():
        if default is None or default == run:
            st.write(plain(f"{name} is {'the default' if default else 'trained'} for {run.season}."))
            link("Model Comparison", "Compare", season=run.season, family=family)
            if (
                run.promoted_at
                and access.is_editor()
                and st.button("Restore the earlier default", key=f"restore-{key}")
            ):
                actions.restore_default(view.workspace, run.season, family)
                st.rerun()
            return
        board = view.read(api.compare, (run, default), api.COHORTS[family][0], api.label(default))
        if len(board) and name in set(board.label):
            st.write(plain(f"{run.season}: {leaderboard.sentence(board, family, name)}"))
            pair = {
                "this": api.recipe(run),
                "that": api.recipe(default),
                "runs": f"{run.run_id},{default.run_id}",
            }
            link("Model Comparison", "Compare with the default", season=run.season, family=family, view="pair", **pair)
        else:
            st.write(plain(f"{name} shares no unseen games with the default, {api.label(default)}."))
        if can_be_default(run) and access.is_editor() and st.button("Make it the default", key=f"promote-{key}"):
            actions.promote(view.workspace, run)
            st.rerun()


def job_results(view: View, job: Job) -> None:
    runs = [run for run in view.runs if run.run_id in job.run_ids and is_current(run)][::-1]
    for run in runs[:MOST_RESULTS]:
        verdict(view, run, f"{job.job_id}-{run.run_id}")
    if runs[MOST_RESULTS:]:
        st.caption(f"Its other {len(runs) - MOST_RESULTS} runs are under Stored runs.")


def _edit(view: View, run: Run) -> None:
    with st.form(f"describe-{run.run_id}", border=False):
        left, right = st.columns([1, 2])
        hint = "Pages show it in place of the settings."
        name = left.text_input("Name", run.name, LONGEST_NAME, f"name-{run.run_id}-{run.name}", help=hint)
        note = right.text_input("Note", run.note, LONGEST_NOTE, f"note-{run.run_id}-{run.note}")
        if st.form_submit_button("Save"):
            with errors_shown():
                actions.describe_run(view.workspace, run.run_id, name, note)
                st.rerun()
    with st.popover("Delete", icon=":material/delete:", key=f"asking-{run.run_id}"):
        st.write("Links to this run will show the latest one instead.")
        if st.button("Delete this run", key=f"delete-{run.run_id}"):
            actions.delete_run(view.workspace, run.run_id)
            st.rerun()


def show(view: View, state: TrainingState) -> None:
    runs = {run.run_id: run for run in view.runs if run.model in MODELS}
    seasons = {run.season for run in runs.values()}
    defaults = {api.default_run(view.runs, season, family) for season in seasons for family in api.COHORTS}
    rows = pd.DataFrame(
        vars(run)
        | {"label": api.label(run), "note": run.note or None, "finished": f"{run.finished_at:%Y-%m-%d %H:%M}"}
        | {"state": "Default" if run in defaults else "Current" if is_current(run) else "Stale"}
        for run in runs.values()
    )
    columns: dict[str, widgets.Column] = {"label": "Run", "season": "Season"}
    columns |= {"state": ("State", None, "Pages open on the default. A run is stale once its data or model changes")}
    widgets.table(
        rows, columns | {"seconds": ("Training", "%.1f s"), "finished": "Finished (UTC)", "note": "Note"}, "runs"
    )
    titles = dict(zip(rows.run_id, rows.label + ", " + rows.season + ", " + rows.finished))
    with st.container(border=True):
        run = runs[choose(state.inspected_run, "Look at one run", list(runs), name=titles.__getitem__)]
        if is_current(run):
            verdict(view, run, f"chosen-{run.run_id}")
        if access.is_editor():
            _edit(view, run)
