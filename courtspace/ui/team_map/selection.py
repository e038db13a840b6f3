"""What the page's sections share: a map, the names of its teams, and the team that is chosen."""

from dataclasses import dataclass

import pandas as pd

from modeling.api.teams import TeamMap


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
