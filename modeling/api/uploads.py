"""What is in these files? The readers are slow to load, so a page waits with this module until there is a file."""

from modeling.runs.queue import Queue
from modeling.sources.tables.layouts import Layout
from modeling.sources.uploads.catalog import LAYOUT_CHOICE, LAYOUTS, LEAVE_OUT
from modeling.sources.uploads.files import UnmappedFile
from modeling.sources.uploads.survey import FoundTable, find_tables
from modeling.store.workspace import Workspace

__all__ = ["LAYOUTS", "LAYOUT_CHOICE", "LEAVE_OUT", "FoundTable", "Layout", "UnmappedFile", "uploaded_tables"]


def uploaded_tables(workspace: Workspace, upload: str) -> list[FoundTable]:
    """The tables in the files that `changes.jobs.stage_upload` has kept, each with a guess at its layout."""
    return find_tables(Queue(workspace).uploaded(upload))
