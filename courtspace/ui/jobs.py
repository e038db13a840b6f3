"""Jobs on a page: those under way with their losses, and how the latest ended."""

from collections.abc import Callable

import streamlit as st

from courtspace import access
from courtspace.ui import actions, widgets
from courtspace.ui.charts import estimates
from courtspace.ui.view import View
from courtspace.ui.widgets import errors_shown, plain
from modeling.api.jobs import Job, live_losses, went_wrong
from modeling.api.workspaces import Workspace

ENDINGS = {"cancelled": "Cancelled.", "interrupted": "Interrupted before it could finish; nothing partial was stored."}


def _loss_curve(workspace: Workspace, job: Job) -> None:
    losses = live_losses(workspace, job)
    if losses is None:
        return
    st.caption(f"Now at {plain(losses.piece)}, epoch {losses.epoch:.0f}.")
    rows = losses.curve.assign(x=losses.curve.epoch)
    series = {
        name.capitalize(): rows.assign(value=rows[name]) for name in ("training", "validation") if rows[name].count()
    }
    chart = estimates.lines(series, f"Epoch of {rows.piece.iloc[-1]}", "Loss", ".4f").update_layout(height=240)
    widgets.chart(chart.update_xaxes(dtick=1 + len(rows) // 20), key=f"losses-{job.job_id}")


@st.fragment(run_every=0.7)
def _under_way(view: View, wanted: Callable[[Job], bool]) -> None:
    for workspace, job in reversed(view.look_for_jobs()):
        if job.active and wanted(job):
            with st.container(border=True):
                bar, button = st.columns([6, 1], vertical_alignment="center")
                step = plain(job.step) if access.is_editor() else ""
                bar.progress(job.share, f"**{job.work.title}**. {step}")
                if access.is_editor() and button.button("Cancel", key=f"cancel-{job.job_id}"):
                    with errors_shown():
                        actions.cancel(workspace, job.job_id)
                        st.rerun()
                _loss_curve(workspace, job)


def _ended(workspace: Workspace, job: Job) -> None:
    ending = ENDINGS.get(job.state, f"{job.state.capitalize()} after {job.seconds:.0f} s.")
    st.markdown(f"**{job.work.title}**. {ending}")
    if not access.is_editor():
        return
    for shortfall in job.shortfalls:
        st.warning(plain(shortfall.sentence))
    if job.notes:
        st.caption(plain("\n".join(job.notes)))
    if job.error:
        st.error(plain(job.error))
    if went_wrong(job):
        st.expander("Log").code(actions.job_log(workspace, job), None)
    if job.state != "finished" and st.button(
        "Start it again", key=f"again-{job.job_id}", help="Finished trials are kept."
    ):
        with errors_shown():
            actions.submit(workspace, job.work)
            st.rerun()


def show(
    view: View, wanted: Callable[[Job], bool], most: int = 1, show_runs: Callable[[Job], None] | None = None
) -> None:
    """The `wanted` jobs under way, and the `most` recent that have ended, each followed by `show_runs`."""
    jobs = [(workspace, job) for workspace, job in view.jobs if wanted(job)]
    with st.container():
        if any(job.active for _, job in jobs):
            _under_way(view, wanted)
        ended = [(workspace, job) for workspace, job in jobs if not job.active]
        for workspace, job in ended[:most]:
            with st.container(border=True):
                _ended(workspace, job)
                if show_runs:
                    show_runs(job)
