"""Which seasons can be fetched? This is slow to load, so only a page that offers to fetch imports it."""

from modeling.sources.nba.availability import FIRST_YEARS, TERMS, available_seasons

__all__ = ["FETCHABLE_LEAGUES", "TERMS", "available_seasons", "seasons_to_suggest"]

FETCHABLE_LEAGUES = list(FIRST_YEARS)
MOST_SUGGESTED = 3


def seasons_to_suggest(league: str, latest_loaded: str | None) -> list[str]:
    """The latest few that are newer than what is loaded, oldest first; or else the latest, which may have new games."""
    available = available_seasons(league)
    newer = [season for season in available if latest_loaded is None or season > latest_loaded]
    return newer[-MOST_SUGGESTED:] or available[-1:]
