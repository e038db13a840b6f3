"""The NBA's and the WNBA's franchises, under every id and name that files use for them."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from nba_api.stats.static import teams as static_teams

from modeling.ingest import cells


@dataclass(frozen=True)
class Franchise:
    team_id: int
    abbreviation: str
    name: str
    nickname: str

    @property
    def city(self) -> str:
        """Or the state or region in its name."""
        return self.name.removesuffix(self.nickname).strip()


@dataclass(frozen=True)
class Era:
    """Seasons in which a franchise had another name. It keeps its id through a move or a new name."""

    franchise: str  # today's abbreviation
    first: int  # the years in which its first and last seasons began
    last: int
    abbreviation: str
    city: str
    nickname: str

    @property
    def name(self) -> str:
        return f"{self.city} {self.nickname}"


ERAS = {
    "nba": [
        Era("OKC", 1967, 2007, "SEA", "Seattle", "SuperSonics"),
        Era("BKN", 1976, 1976, "NYN", "New York", "Nets"),
        Era("BKN", 1977, 2011, "NJN", "New Jersey", "Nets"),
        Era("NOP", 2002, 2012, "NOH", "New Orleans", "Hornets"),
        Era("CHA", 2004, 2013, "CHA", "Charlotte", "Bobcats"),
        Era("MEM", 1995, 2000, "VAN", "Vancouver", "Grizzlies"),
        Era("WAS", 1974, 1996, "WSB", "Washington", "Bullets"),
        Era("SAC", 1975, 1984, "KCK", "Kansas City", "Kings"),
        Era("LAC", 1970, 1977, "BUF", "Buffalo", "Braves"),
        Era("LAC", 1978, 1983, "SDC", "San Diego", "Clippers"),
        Era("UTA", 1974, 1978, "NOJ", "New Orleans", "Jazz"),
    ],
    "wnba": [
        Era("DAL", 1998, 2009, "DET", "Detroit", "Shock"),
        Era("DAL", 2010, 2015, "TUL", "Tulsa", "Shock"),
        Era("LVA", 1997, 2002, "UTA", "Utah", "Starzz"),
        Era("LVA", 2003, 2013, "SAN", "San Antonio", "Silver Stars"),
        Era("LVA", 2014, 2017, "SAN", "San Antonio", "Stars"),
        Era("CON", 1999, 2002, "ORL", "Orlando", "Miracle"),
    ],
}
# The WNBA's teams that folded, which nba_api does not list, each with its last season.
FOLDED = {
    Franchise(1611661314, "CHA", "Charlotte Sting", "Sting"): 2006,
    Franchise(1611661315, "CLE", "Cleveland Rockers", "Rockers"): 2003,
    Franchise(1611661316, "HOU", "Houston Comets", "Comets"): 2008,
    Franchise(1611661318, "SAC", "Sacramento Monarchs", "Monarchs"): 2009,
    Franchise(1611661326, "MIA", "Miami Sol", "Sol"): 2002,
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
    found = [Franchise(team["id"], team["abbreviation"], team["full_name"], team["nickname"]) for team in listed]
    return {team.team_id: team for team in ([*found, *FOLDED] if league == "wnba" else found)}


def called_in(league: str, team: Franchise, season: str) -> Franchise | Era:
    """What holds the team's name and abbreviation in that season."""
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
    spans: list[tuple[int, int, int, Franchise | Era]] = [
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
