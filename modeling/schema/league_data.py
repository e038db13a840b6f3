"""The tables that a model is fitted on."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import TYPE_CHECKING, Literal

from modeling.errors import CourtspaceError

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

TableName = Literal["games", "lineup_games", "possessions", "team_games", "player_games"]

# What each kind of model usually reads.
RESULTS: tuple[TableName, ...] = ("games",)
BOX_SCORES: tuple[TableName, ...] = ("games", "team_games")
LINEUPS: tuple[TableName, ...] = ("lineup_games", "possessions")
PLAY_BY_PLAY: tuple[TableName, ...] = ("games", "lineup_games", "possessions", "player_games")


class LeagueData:
    """Some seasons of a league, which can be cut at any date.

    Every table is in order of play, and has the columns `season` and `game_id`. A model gets only the tables that its
    spec says it reads, since those make its cache key. Nothing here may be changed in place.

    Examples
    --------
    >>> known = data.before("2025-01-15")  # as things stood on that morning
    >>> known.games.game_date.max()
    Timestamp('2025-01-14 00:00:00')
    """

    def __init__(self, tables: Mapping[str, "pd.DataFrame"]) -> None:
        self.tables = dict(tables)

    @property
    def games(self) -> "pd.DataFrame":
        """A row for each game: its type, date, teams, points, and whether the site was neutral."""
        return self._table("games")

    @property
    def lineup_games(self) -> "pd.DataFrame":
        """The same, for only the games that have possessions."""
        return self._table("lineup_games")

    @property
    def possessions(self) -> "pd.DataFrame":
        """A row for each possession, with its ten players in `offense_1` to `defense_5`."""
        return self._table("possessions")

    @property
    def team_games(self) -> "pd.DataFrame":
        """A box score for each team and game."""
        return self._table("team_games")

    @property
    def player_games(self) -> "pd.DataFrame":
        """A box score for each player and game."""
        return self._table("player_games")

    def before(self, day: "date | str | np.datetime64") -> "LeagueData":
        """What was known on the morning of `day`: nothing of that day's games, or of later ones."""
        import pandas as pd

        games = self.games if "games" in self.tables else self.lineup_games
        earlier = games.game_id[games.game_date < pd.Timestamp(day)]
        return self._keep(lambda rows: rows.game_id.isin(earlier))

    def seasons(self, first: str, last: str) -> "LeagueData":
        """The seasons from `first` to `last`, both included."""
        return self._keep(lambda rows: rows.season.between(first, last))

    def replacing(self, **tables: "pd.DataFrame") -> "LeagueData":
        """The same data, with other rows in some tables."""
        return LeagueData(self.tables | tables)

    def _keep(self, wanted: Callable[["pd.DataFrame"], "pd.Series"]) -> "LeagueData":
        def cut(rows: "pd.DataFrame") -> "pd.DataFrame":
            kept = wanted(rows)
            return rows if kept.all() else rows[kept].reset_index(drop=True)

        return LeagueData({name: cut(rows) for name, rows in self.tables.items()})

    def _table(self, name: TableName) -> "pd.DataFrame":
        if name not in self.tables:
            raise CourtspaceError(f"This model asked for the table '{name}', which is not in its spec's `reads`.")
        return self.tables[name]
