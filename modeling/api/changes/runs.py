"""Naming, promoting and deleting stored runs."""

from modeling.store.runs import Run, delete_run, describe_run, set_promoted
from modeling.store.workspace import Workspace

__all__ = ["delete_run", "demote", "describe_run", "promote", "restore_default"]


def promote(workspace: Workspace, run: Run) -> None:
    """Make a run the default of its season and family."""
    from modeling.runs import catalogue  # it loads pandas, which naming or deleting a run does not need

    catalogue.promote(workspace, run)


def demote(workspace: Workspace, run: Run) -> None:
    """Take back one run's promotion."""
    set_promoted(workspace, run.run_id, False)


def restore_default(workspace: Workspace, season: str, family: str) -> Run:
    """Take back the latest promotion, and give the default that returns."""
    from modeling.runs import catalogue

    return catalogue.restore_default(workspace, season, family)
