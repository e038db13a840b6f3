"""The shell around the models: command line, page frame, widgets and charts."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from modeling.api.league import League


def open_league(path: str | Path | None = None) -> "League":
    """Open a workspace for a notebook. The `League` that it gives adds games, trains models and asks them questions.

    Parameters
    ----------
    path
        The workspace file, which is made when games are first added. By default the one that the app and the
        commands use, which the variable ``COURTSPACE_DB`` can name.

    Examples
    --------
    >>> import courtspace
    >>> league = courtspace.open_league()
    >>> league.train("ridge", "dynamic")
    >>> league.compare(family="lineup")
    """
    from modeling.api.league import League

    return League(path)
