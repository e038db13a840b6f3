"""Stored runs: each against the default, and naming, promoting and deleting them."""

import pandas as pd
import streamlit as st

from courtspace import access
from courtspace.ui import actions, leaderboard, widgets
from courtspace.ui.controls import choose
from courtspace.ui.frame import PAGES, link
from courtspace.ui.page_states import TrainingState
from courtspace.ui.view import View
from courtspace.ui.widgets import errors_shown, plain
from modeling.api import catalogue
from modeling.api.comparison import COHORTS, compare
from modeling.api.jobs import Job
from modeling.api.models import MODELS
from modeling.api.runs import LONGEST_NAME, LONGEST_NOTE, Run, is_current

MOST_VERDICTS = 4  # on the runs of one job


def verdict(view: View, run: Run, key: str) -> None:
    """The run against the default, with a link to the whole comparison and the button that replaces it."""
    family = MODELS[run.model].family
    if family == "study":
        _link_to_study(run)
        return
    default = catalogue.default_run(view.runs, run.season, family)
    with st.container(horizontal=True, vertical_alignment="center"), errors_shown():
        if default is None or default == run:
            _without_rival(view, run, family, is_default=default is not None, key=key)
        else:
            _against_default(view, run, family, default, key)


def _link_to_study(run: Run) -> None:
    title = MODELS[run.model].shown_on
    if title and title in PAGES:
        where = {"view": "interactions"} if title == "Model Comparison" else {}
        link(title, f"See {run.model}", season=run.season, **where)


def _without_rival(view: View, run: Run, family: str, is_default: bool, key: str) -> None:
    st.write(plain(f"{catalogue.label(run)} is {'the default' if is_default else 'trained'} for {run.season}."))
    link("Model Comparison", "Compare", season=run.season, family=family)
    if run.promoted_at and access.is_editor() and st.button("Restore the earlier default", key=f"restore-{key}"):
        actions.restore_default(view.workspace, run.season, family)
        st.rerun()


def _against_default(view: View, run: Run, family: str, default: Run, key: str) -> None:
    name, default_name = catalogue.label(run), catalogue.label(default)
    board = view.read(compare, (run, default), COHORTS[family][0], default_name)
    if len(board) and name in set(board.label):
        st.write(plain(f"{run.season}: {leaderboard.sentence(board, family, name)}"))
        pair = {
            "this": catalogue.recipe(run),
            "that": catalogue.recipe(default),
            "runs": f"{run.run_id},{default.run_id}",
        }
        link("Model Comparison", "Compare with the default", season=run.season, family=family, view="pair", **pair)
    else:
        st.write(plain(f"{name} shares no unseen games with the default, {default_name}."))
    if catalogue.can_be_default(run) and access.is_editor() and st.button("Make it the default", key=f"promote-{key}"):
        actions.promote(view.workspace, run)
        st.rerun()


def show_job_runs(view: View, job: Job) -> None:
    runs = [run for run in view.runs if run.run_id in job.run_ids and is_current(run)][::-1]
    for run in runs[:MOST_VERDICTS]:
        verdict(view, run, f"{job.job_id}-{run.run_id}")
    if runs[MOST_VERDICTS:]:
        st.caption(f"Its other {len(runs) - MOST_VERDICTS} runs are under Stored runs.")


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


def _standing(run: Run, defaults: set[Run | None]) -> str:
    if run in defaults:
        return "Default"
    return "Current" if is_current(run) else "Stale"


def show(view: View, state: TrainingState) -> None:
    runs = {run.run_id: run for run in view.runs if run.model in MODELS}
    if not runs:
        st.info("The stored runs are of models that are no longer installed.")
        return
    seasons = {run.season for run in runs.values()}
    defaults = {catalogue.default_run(view.runs, season, family) for season in seasons for family in COHORTS}
    rows = pd.DataFrame(
        vars(run)
        | {"label": catalogue.label(run), "note": run.note or None, "finished": f"{run.finished_at:%Y-%m-%d %H:%M}"}
        | {"state": _standing(run, defaults)}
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
