"""Which workspace, and which of its seasons? Every command loads this module, so it imports nothing heavy."""

from collections.abc import Iterable

from modeling.progress import WAITING, Progress
from modeling.store.league import require_seasons
from modeling.store.workspace import PUBLISHED, ROOT, Workspace

__all__ = [
    "PUBLISHED",
    "ROOT",
    "WAITING",
    "Progress",
    "Workspace",
    "require_season",
    "require_seasons",
    "season_span",
]


def require_season(workspace: Workspace, season: str | None = None) -> str:
    """The season, if the workspace has games in it. By default the latest, and of a range the last."""
    return require_seasons(workspace, [season] if season else [])[-1]


def season_span(seasons: Iterable[str]) -> str:
    """Such as ``2022-23 to 2024-25``, or just the season if there is only one."""
    first, *later = sorted(set(seasons))
    return f"{first} to {later[-1]}" if later else first
