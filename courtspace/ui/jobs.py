"""Jobs on a page: those under way with their losses, and how the latest ended."""

from collections.abc import Callable

import streamlit as st

from courtspace import access
from courtspace.ui import actions, widgets
from courtspace.ui.charts import estimates
from courtspace.ui.view import View
from courtspace.ui.widgets import errors_shown, plain
from modeling.runs.queue import Job, Queue
from modeling.training import losses

ENDINGS = {"cancelled": "Cancelled.", "interrupted": "Interrupted before it could finish; nothing partial was stored."}


def _loss_curve(queue: Queue, job: Job) -> None:
    """Of the latest fit that has got past its first epoch."""
    rows = losses.read(queue.file(job, "losses"))
    if rows.empty:
        return
    st.caption(f"Now at {plain(rows.piece.iloc[-1])}, epoch {rows.epoch.iloc[-1]:.0f}.")
    rows = rows.assign(x=rows.epoch, fit=(rows.epoch == 1).groupby(rows.piece).cumsum())
    latest = (rows[rows.epoch > 1] if (rows.epoch > 1).any() else rows).iloc[-1]
    rows = rows[(rows.piece == latest.piece) & (rows.fit == latest.fit)]
    series = {
        name.capitalize(): rows.assign(value=rows[name]) for name in ("training", "validation") if rows[name].count()
    }
    chart = estimates.lines(series, f"Epoch of {latest.piece}", "Loss", ".4f").update_layout(height=240)
    widgets.chart(chart.update_xaxes(dtick=1 + len(rows) // 20), key=f"losses-{job.job_id}")


@st.fragment(run_every=0.7)
def _under_way(view: View, wanted: Callable[[Job], bool]) -> None:
    for queue, job in reversed(view.look_for_jobs()):
        if job.active and wanted(job):
            with st.container(border=True):
                bar, button = st.columns([6, 1], vertical_alignment="center")
                step = plain(job.step) if access.is_editor() else ""
                bar.progress(job.share, f"**{job.work.title}**. {step}")
                if access.is_editor() and button.button("Cancel", key=f"cancel-{job.job_id}"):
                    with errors_shown():
                        actions.cancel(queue, job.job_id)
                        st.rerun()
                _loss_curve(queue, job)


def _ended(queue: Queue, job: Job) -> None:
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
    if job.state in ("failed", "interrupted"):
        st.expander("Log").code(actions.job_log(queue, job), None)
    if job.state != "finished" and st.button(
        "Start it again", key=f"again-{job.job_id}", help="Finished trials are kept."
    ):
        with errors_shown():
            actions.submit(queue, job.work)
            st.rerun()


def show(
    view: View, wanted: Callable[[Job], bool], most: int = 1, results: Callable[[Job], None] | None = None
) -> None:
    """The `wanted` jobs under way, and the `most` recent that have ended."""
    jobs = [(queue, job) for queue, job in view.jobs if wanted(job)]
    with st.container():
        if any(job.active for _, job in jobs):
            _under_way(view, wanted)
        for queue, job in [pair for pair in jobs if not pair[1].active][:most]:
            with st.container(border=True):
                _ended(queue, job)
                if results:
                    results(job)
