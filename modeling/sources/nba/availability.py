"""Which seasons of NBA.com's play-by-play can be downloaded, and on what terms."""

from datetime import date

from modeling.errors import CourtspaceError
from modeling.schema.seasons import check_season, season_label

TERMS = "NBA.com's terms, for personal and non-commercial use, govern this data."
FIRST_YEARS = {"nba": 2020, "wnba": 2022}
OPENING_MONTHS = {"nba": 10, "wnba": 5}


def available_seasons(league: str) -> list[str]:
    """List a league's seasons in order. The last is the running one, or the one just finished."""
    today = date.today()
    last_year = today.year if today.month >= OPENING_MONTHS[league] else today.year - 1
    return [season_label(year, one_year=league == "wnba") for year in range(FIRST_YEARS[league], last_year + 1)]


def check_available(season: str, league: str) -> str:
    """Give the season as the league labels it, or refuse it if it cannot be downloaded."""
    seasons = available_seasons(league)
    season = check_season(season)
    if league == "wnba":
        season = season[:4]
    if season not in seasons:
        raise CourtspaceError(f"{season} cannot be fetched. Choose from {seasons[0]} to {seasons[-1]}.")
    return season


def is_over(season: str, league: str, on: date) -> bool:
    """Say whether a day is so late that the season's last game must be in its archive."""
    year = int(season[:4])
    return on >= (date(year, 11, 15) if league == "wnba" else date(year + 1, 8, 15))
