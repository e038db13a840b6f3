"""What the page's sections share: a map, the names of its teams, and the team that is chosen."""

from dataclasses import dataclass

import pandas as pd

from courtspace.ui.view import View
from modeling.analysis.maps import TeamMap
from modeling.features.team_rates import TEAM_SEASON
from modeling.store import league


def name_teams(view: View, space: TeamMap) -> pd.DataFrame:
    """The map's `teams` with their names, colors and divisions."""
    known = view.read(league.teams).set_index(TEAM_SEASON)
    latest = known.groupby("team_id").last()  # for a team that has not played in its vector's season
    return space.teams.join(known, on=TEAM_SEASON).fillna(space.teams[["team_id"]].join(latest, on="team_id"))


def strongest_team(teams: pd.DataFrame) -> int:
    """The id of the one with the best net rating, among those that have played."""
    return int(teams.sort_values("net", na_position="first").team_id.iloc[-1])


@dataclass(frozen=True)
class Selection:
    space: TeamMap
    named: pd.DataFrame  # from `name_teams`
    season: str
    team_id: int

    @property
    def teams(self) -> pd.DataFrame:
        """The chosen season's rows of `named`."""
        return self.named[self.named.season == self.season]

    @property
    def row(self) -> int:
        """The chosen team's place in the map."""
        return int(self.teams.index[self.teams.team_id == self.team_id][0])

    @property
    def name(self) -> str:
        return self.named.name[self.row]

    @property
    def trained_on(self) -> str | None:
        """The games that the season's vectors were learned from, unless they are the season's own."""
        return self.space.trained_on.get(self.season)
