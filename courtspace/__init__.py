"""The shell around the models: command line, page frame, widgets and charts."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from modeling.api.league import League


def open_league(path: str | Path | None = None) -> "League":
    """A workspace, for a notebook. By default the one that the app and the commands use."""
    from modeling.api.league import League

    return League(path)
