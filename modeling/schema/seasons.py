"""Season labels: ``2024-25``, or ``2024`` in a league that plays within one year. They sort in time order as text."""

import re

from modeling.errors import CourtspaceError


def season_label(start_year: int, one_year: bool = False) -> str:
    """Label the season that starts in a year. A league that plays within `one_year` has labels like ``2024``."""
    return str(start_year) if one_year else f"{start_year}-{(start_year + 1) % 100:02d}"


def shift_season(season: str, by: int) -> str:
    """Give the season that comes `by` seasons later, or earlier if that is negative."""
    return season_label(int(season[:4]) + by, one_year=len(season) == 4)


def check_season(season: str) -> str:
    """Give a label back if it is well formed, which ``2024-26`` is not."""
    if not re.fullmatch(r"[12][0-9]{3}(-[0-9]{2})?", season) or shift_season(season, 0) != season:
        raise CourtspaceError(f"'{season}' is not a season. Write it like 2024-25.")
    return season


def expand_seasons(texts: list[str]) -> list[str]:
    """List in order the seasons in some texts, each a single season or a range like ``2022-23..2024-25``."""
    seasons = []
    for text in texts:
        first, last = (check_season(end.strip()) for end in (text.partition("..")[0], text.rpartition("..")[2]))
        if first > last:
            raise CourtspaceError(f"Write the earlier season first in '{text}'.")
        seasons += [shift_season(first, step) for step in range(int(last[:4]) - int(first[:4]) + 1)]
    return sorted(set(seasons))
