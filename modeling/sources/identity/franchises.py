"""The NBA's and the WNBA's franchises, under every id and name that files use for them."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from nba_api.stats.static import teams as static_teams

from modeling.sources.tables import cells


@dataclass(frozen=True)
class TeamName:
    abbreviation: str
    name: str
    nickname: str

    @property
    def city(self) -> str:
        """Or the state or region in its name."""
        return self.name.removesuffix(self.nickname).strip()


@dataclass(frozen=True)
class Franchise(TeamName):
    team_id: int


@dataclass(frozen=True)
class Era(TeamName):
    """Seasons in which a franchise had another name. It keeps its id through a move or a new name."""

    franchise: str  # today's abbreviation
    first: int  # the years in which its first and last seasons began
    last: int


ERAS = {
    "nba": [
        Era("SEA", "Seattle SuperSonics", "SuperSonics", franchise="OKC", first=1967, last=2007),
        Era("NYN", "New York Nets", "Nets", franchise="BKN", first=1976, last=1976),
        Era("NJN", "New Jersey Nets", "Nets", franchise="BKN", first=1977, last=2011),
        Era("NOH", "New Orleans Hornets", "Hornets", franchise="NOP", first=2002, last=2012),
        Era("CHA", "Charlotte Bobcats", "Bobcats", franchise="CHA", first=2004, last=2013),
        Era("VAN", "Vancouver Grizzlies", "Grizzlies", franchise="MEM", first=1995, last=2000),
        Era("WSB", "Washington Bullets", "Bullets", franchise="WAS", first=1974, last=1996),
        Era("KCK", "Kansas City Kings", "Kings", franchise="SAC", first=1975, last=1984),
        Era("BUF", "Buffalo Braves", "Braves", franchise="LAC", first=1970, last=1977),
        Era("SDC", "San Diego Clippers", "Clippers", franchise="LAC", first=1978, last=1983),
        Era("NOJ", "New Orleans Jazz", "Jazz", franchise="UTA", first=1974, last=1978),
    ],
    "wnba": [
        Era("DET", "Detroit Shock", "Shock", franchise="DAL", first=1998, last=2009),
        Era("TUL", "Tulsa Shock", "Shock", franchise="DAL", first=2010, last=2015),
        Era("UTA", "Utah Starzz", "Starzz", franchise="LVA", first=1997, last=2002),
        Era("SAN", "San Antonio Silver Stars", "Silver Stars", franchise="LVA", first=2003, last=2013),
        Era("SAN", "San Antonio Stars", "Stars", franchise="LVA", first=2014, last=2017),
        Era("ORL", "Orlando Miracle", "Miracle", franchise="CON", first=1999, last=2002),
    ],
}
# The WNBA's teams that folded, which nba_api does not list, each with its last season.
FOLDED = {
    Franchise("CHA", "Charlotte Sting", "Sting", 1611661314): 2006,
    Franchise("CLE", "Cleveland Rockers", "Rockers", 1611661315): 2003,
    Franchise("HOU", "Houston Comets", "Comets", 1611661316): 2008,
    Franchise("SAC", "Sacramento Monarchs", "Monarchs", 1611661318): 2009,
    Franchise("MIA", "Miami Sol", "Sol", 1611661326): 2002,
}
# What other sources call teams, besides the official names.
ALIASES = {
    "nba": {
        "GSW": "gs, gos, San Francisco", "SAS": "sa, san", "NYK": "ny", "UTA": "utah, uth", "WAS": "wsh", "PHX": "pho",
        "NOP": "no, nok, noh, New Orleans/Oklahoma City Hornets", "BKN": "nj, njn, brk, New Jersey",
        "CHA": "cho, chh, Bobcats", "PHI": "sixers, phl", "POR": "blazers", "LAC": "LA Clippers", "LAL": "LA Lakers",
        "CLE": "cavs", "DAL": "mavs", "MIN": "wolves", "OKC": "sea, sonics, SuperSonics, Seattle",
        "MEM": "van, Vancouver",
    },
    "wnba": {
        "NYL": "ny", "PHO": "phx", "LVA": "lv, Vegas", "LAS": "la, LA Sparks", "WAS": "wsh", "CON": "conn",
        "GSV": "gs", "POR": "pdx",
    },
}  # fmt: skip
ERA_ALIASES = {"SAN": ["sa", "sas"], "CHA": ["cho"]}  # by the abbreviation of a name that is gone


@cache
def franchises(league: str) -> dict[int, Franchise]:
    """By id. Other leagues have none."""
    listed = {"nba": static_teams.get_teams, "wnba": static_teams.get_wnba_teams}.get(league, list)()
    found = [Franchise(team["abbreviation"], team["full_name"], team["nickname"], team["id"]) for team in listed]
    return {team.team_id: team for team in ([*found, *FOLDED] if league == "wnba" else found)}


def called_in(league: str, team: Franchise, season: str) -> TeamName:
    """The team's name in that season."""
    eras = (era for era in ERAS[league] if era.franchise == team.abbreviation)
    return next((era for era in eras if era.first <= int(season[:4]) <= era.last), team)


def franchise_ids(names: pd.Series, league: str, days: pd.Series) -> np.ndarray:
    """From ids, abbreviations, nicknames, cities and full names on those `days`. NaN is none of the league's teams."""
    keys = pd.Series(cells.per_value(names, lambda text: text.map(_key)), names.index, "str")
    ids = keys.map(_short_names(league) | _full_names(league)).astype(float)
    seasons = days.dt.year - ((days.dt.month < 8) & (league == "nba"))
    for team_id, first, last, passing_names in _passing_names(league):
        ids = ids.mask(seasons.between(first, last) & keys.isin(passing_names), team_id)
    return ids.to_numpy()


def is_unmistakable(names: pd.Series, league: str) -> np.ndarray:
    """Full names and official ids, which no other league's team has. It may share a city or a nickname."""
    return cells.per_value(names, lambda text: text.map(_key).isin(list(_full_names(league))))


def _key(name: str) -> str:
    """Also without the ``.0`` that a spreadsheet adds to an id."""
    return re.sub(r"[.,]0+$|[\W_]", "", name).casefold()


def _id_of(league: str, abbreviation: str) -> int:
    return next(team.team_id for team in franchises(league).values() if team.abbreviation == abbreviation)


@cache
def _full_names(league: str) -> dict[str, int]:
    names = {era.name: _id_of(league, era.franchise) for era in ERAS[league]}
    for team in franchises(league).values():
        names |= dict.fromkeys((str(team.team_id), team.name), team.team_id)
    return {_key(name): team_id for name, team_id in names.items()}


@cache
def _short_names(league: str) -> dict[str, int]:
    """Those that hold in any season."""
    teams = [team for team in franchises(league).values() if team not in FOLDED]
    cities = [team.city for team in teams]
    names: dict[str, int] = {}
    for team in teams:
        aliases = ALIASES[league].get(team.abbreviation, team.abbreviation).split(",")
        names |= dict.fromkeys((*aliases, team.abbreviation, team.nickname), team.team_id)
        if cities.count(team.city) == 1:
            names[team.city] = team.team_id
    return {_key(name): team_id for name, team_id in names.items()}


@cache
def _passing_names(league: str) -> list[tuple[int, int, int, list[str]]]:
    """Short names that hold only from a first season to a last, since other teams have had them too."""
    spans: list[tuple[int, int, int, TeamName]] = [
        (_id_of(league, era.franchise), era.first, era.last, era) for era in ERAS[league]
    ]
    if league == "wnba":
        spans += [(team.team_id, 1997, last, team) for team, last in FOLDED.items()]
    passing = []
    for team_id, first, last, called in spans:
        names = [called.abbreviation, called.nickname, *ERA_ALIASES.get(called.abbreviation, [])]
        if called.city != "New York":  # which always means the Knicks
            names.append(called.city)
        passing.append((team_id, first, last, list(map(_key, names))))
    return passing
