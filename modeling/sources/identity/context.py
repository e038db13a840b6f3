"""What a reader is told before it reads: the workspace's games, teams and players, and the user's choices."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from modeling.sources.identity.directory import Directory
from modeling.sources.tables.layouts import Choices


@dataclass
class KnownPlayers:
    """Who played for which team on which day is large, so it is loaded only once a table names players."""

    load: Callable[[], pd.DataFrame] = pd.DataFrame  # the stored appearances: game_id, at_home, player_id, name
    links: dict[int, int] = field(default_factory=dict)  # a file's id for a player who came by name: his stored id
    rows: pd.DataFrame | None = None  # once loaded, those appearances and the ones that have been read


@dataclass(frozen=True)
class Context:
    """What the workspace holds, and what the user has said."""

    league: str | None = None
    games: pd.DataFrame = field(default_factory=pd.DataFrame)
    columns: Mapping[str, Choices] = field(default_factory=dict)  # by a table's key or name, or for `ANY_FILE`
    league_is_said: bool = False  # by the user, whatever the teams are called
    teams: Directory = field(default_factory=Directory)  # which learns from each table that is read
    players: KnownPlayers = field(default_factory=KnownPlayers)  # as does this
