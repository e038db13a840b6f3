"""Teams as they are shown: their names, conferences and colors by season."""

import unicodedata
from collections.abc import Mapping

import pandas as pd

from modeling.sources.identity.franchises import called_in, franchises

COLORS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#56B4E9", "#E69F00", "#777777"]  # for other leagues

DIVISIONS = {
    ("East", "Atlantic"): {"BOS": "#007A33", "BKN": "#555555", "NYK": "#F58426", "PHI": "#006BB6", "TOR": "#CE1141"},
    ("East", "Central"): {"CHI": "#CE1141", "CLE": "#860038", "DET": "#1D42BA", "IND": "#FDBB30", "MIL": "#00471B"},
    ("East", "Southeast"): {"ATL": "#E03A3E", "CHA": "#00788C", "MIA": "#98002E", "ORL": "#0077C0", "WAS": "#002B5C"},
    ("West", "Northwest"): {"DEN": "#FEC524", "MIN": "#236192", "OKC": "#007AC1", "POR": "#E03A3E", "UTA": "#753BBD"},
    ("West", "Pacific"): {"GSW": "#1D428A", "LAC": "#C8102E", "LAL": "#552583", "PHX": "#E56020", "SAC": "#5A2D81"},
    ("West", "Southwest"): {"DAL": "#00538C", "HOU": "#CE1141", "MEM": "#5D76A9", "NOP": "#85714D", "SAS": "#8A8D8F"},
}  # fmt: skip

WNBA_CONFERENCES = {
    "East": {"ATL": "#C8102E", "CHI": "#418FDE", "CON": "#DC4405", "IND": "#FDBB30", "NYL": "#3FA98E",
             "WAS": "#002B5C", "TOR": "#612C51"},
    "West": {"DAL": "#9DAA00", "GSV": "#9678D3", "LAS": "#702F8A", "LVA": "#555555", "MIN": "#236192",
             "PHO": "#CB6015", "SEA": "#2C5234", "POR": "#E03A3E"},
}  # fmt: skip


def describe_teams(games: pd.DataFrame, league: str, names: Mapping[int, str]) -> pd.DataFrame:
    """One row for each team and season in `games`. A team that is no known franchise goes by `names`."""
    known = franchises(league)
    rows: list[tuple[object, ...]] = []
    regions = DIVISIONS if league == "nba" else {(name, None): teams for name, teams in WNBA_CONFERENCES.items()}
    places = {team: (*place, color) for place, colors in regions.items() for team, color in colors.items()}
    for season, team in sorted({*zip(games.season, games.home_team_id), *zip(games.season, games.away_team_id)}):
        if team in known:
            called = called_in(league, known[team], season)
            place = places.get(known[team].abbreviation, (None, None, COLORS[-1]))
            rows.append((season, team, called.abbreviation, called.name, *place))
        else:
            name = names.get(team) or str(team)
            name = f"Team {name}" if name.isdecimal() else name
            rows.append((season, team, _short(name), name, None, None, COLORS[team % len(COLORS)]))
    return pd.DataFrame(rows, columns=["season", "team_id", "abbreviation", "name", "conference", "division", "color"])


def _short(name: str) -> str:
    parts = unicodedata.normalize("NFKC", name).split() or [name]
    return (name if len(name) <= 4 else parts[0][:3] if len(parts) == 1 else parts[0][:2] + parts[-1][:2]).upper()
