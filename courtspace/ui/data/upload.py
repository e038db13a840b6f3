"""Uploads: say which column is which if need be, see what would be stored, then store it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from courtspace.ui import actions, jobs, widgets
from courtspace.ui.view import View
from courtspace.ui.widgets import errors_shown, plain
from modeling.api import data
from modeling.api.data import LEAGUES, ImportReport
from modeling.api.jobs import Work
from modeling.api.workspaces import Workspace
from modeling.errors import CourtspaceError

if TYPE_CHECKING:
    from modeling.api.uploads import FoundTable

MOST_NOTES = 30


@dataclass
class Staged:
    """Uploaded files that are kept where a job can read them."""

    source: tuple[Path, list[str]]  # the workspace, and the files' ids in the upload box
    folder: str
    tables: list["FoundTable"]
    choices: dict[str, dict[str, str]] = field(default_factory=dict)


def _stage(workspace: Workspace, files: list[Any]) -> Staged:
    from modeling.api.uploads import uploaded_tables

    source = workspace.path, [file.file_id for file in files]
    if "staged" not in st.session_state or st.session_state.staged.source != source:
        with st.spinner("Opening the files"):
            folder = actions.stage_upload(workspace, [(file.name, file.getvalue()) for file in files])
            st.session_state.staged = Staged(source, folder, uploaded_tables(workspace, folder))
        st.session_state.pop("rehearsed", None)
    return st.session_state.staged


def _said_league(held: str | None) -> str | None:
    """What the user says of the teams, where their names alone would mislead."""
    if held in ("nba", "wnba"):
        return held if st.checkbox(f"These are {LEAGUES[held]} games; skip any row with another team") else None
    return "other" if st.checkbox("These are not NBA or WNBA teams, whatever their names") else None


def _rehearse(workspace: Workspace, work: Work) -> ImportReport | CourtspaceError:
    """Kept while the files and choices stay the same."""
    if st.session_state.get("rehearsed", (None,))[0] != work:
        outcome: ImportReport | CourtspaceError
        with st.spinner("Reading the files"):
            try:
                outcome = actions.rehearse(workspace, work)
            except CourtspaceError as error:
                outcome = error
        st.session_state.rehearsed = work, outcome
    return st.session_state.rehearsed[1]


def _preview(report: ImportReport) -> None:
    from courtspace.ui.data.column_form import short_label

    if report.league == "other":
        league = "a league other than the NBA and WNBA"
    else:
        league = f"the {LEAGUES[str(report.league)]}"
    st.markdown(f"**Nothing is stored yet.** These are games of {league}.")
    if report.notes:
        st.warning("\n\n".join(map(plain, report.notes[:MOST_NOTES])))
    files = pd.DataFrame(report.files)
    read = [
        ", ".join(f"{short_label(ours)} ← {theirs}" for ours, theirs in columns.items() if ours != theirs)
        for columns in files["columns"]
    ]
    columns: dict[str, widgets.Column] = {
        "file": "File",
        "layout": "Understood as",
        "rows": ("Rows", "%,d"),
        "read": "Columns",
    }
    widgets.table(files.assign(read=[text or None for text in read]), columns, "understood", wrap=True)
    counts: dict[str, widgets.Column] = {"added": "To add", "replaced": "To replace", "unchanged": "Already there"}
    outside: dict[str, widgets.Column] = {"read": "Read", "with_a_game": "With a game", "replaced": "To replace"}
    for rows, heading, figures in ((report.seasons, "Season", counts), (report.outside, "Line or forecast", outside)):
        if rows:
            widgets.table(pd.DataFrame(rows).T.reset_index(), {"index": heading, **figures}, f"to-store-{len(heading)}")
    troubles = [(game, kind, why) for kind in ("problems", "conflicts") for game, why in getattr(report, kind).items()]
    if report.skipped:
        st.markdown(f"**Skipped: {len(report.skipped):,}**")
        widgets.table(
            pd.DataFrame(report.skipped), {"file": "File", "row": ("Row", "%d"), "reason": "Reason"}, "skipped"
        )
    if troubles:
        st.markdown(f"**Problems and conflicts: {len(troubles):,}**")
        widgets.table(
            pd.DataFrame(troubles, columns=["game", "kind", "why"]), {"game": "Game", "why": "What"}, "troubles"
        )
    if report.stale_runs:
        st.caption(
            f"{report.stale_runs} stored runs will be stale afterwards; the Training page brings them up to date."
        )


def _import(view: View, files: list[Any]) -> None:
    # The readers are slow to load, so the page waits with them until there is a file.
    from courtspace.ui.data import column_form
    from modeling.api.uploads import UnmappedFile

    workspace = view.target
    staged = _stage(workspace, files)
    league = _said_league(workspace.league())
    column_form.show(staged.tables, staged.choices, staged.folder)
    columns = {key: dict(chosen) for key, chosen in staged.choices.items() if chosen}
    work = Work(upload=staged.folder, league=league, columns=columns)
    outcome = _rehearse(workspace, work)
    if isinstance(outcome, CourtspaceError):
        say = st.info if isinstance(outcome, UnmappedFile) else st.error
        say(plain(str(outcome)))
        return
    _preview(outcome)
    if not outcome.changes:
        st.info("All of this is already in the workspace.")
    elif st.button("Import", type="primary", icon=":material/upload:"):
        actions.submit(workspace, work)
        st.session_state.uploads = st.session_state.get("uploads", 0) + 1  # empties the box
        del st.session_state.rehearsed
        st.rerun()


def show(view: View) -> None:
    files = st.file_uploader(
        "Play-by-play, game logs, results, possessions, lines or your own forecasts",
        accept_multiple_files=True,
        key=f"upload {st.session_state.get('uploads', 0)}",
        max_upload_size=data.UPLOAD_MEGABYTES,
        help=f"CSV (also gzipped), Parquet, xlsx, JSON, tar or zip. Unpacked, a file can have "
        f"{data.FILE_BYTES >> 20:,} MB and {data.BULK_ROWS:,} plays or {data.TABLE_ROWS:,} games.",
    )
    with st.container(), errors_shown():
        if files:
            _import(view, files)
        else:
            st.session_state.pop("rehearsed", None)
    jobs.show(view, lambda job: bool(job.work.upload))
