"""What readers are told, and what they give back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from modeling.schema.tables import Tables
from modeling.sources.directory import Directory
from modeling.sources.layouts import Choices

ANY_FILE = "*"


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


@dataclass
class Batch:
    """Tables of one league, named as the workspace names them.

    Two more say where stored games have a team or a player under a wrong id: `team_corrections` (game_id, old_id,
    new_id) and `player_corrections` (game_date, team_id, old_id, new_id, name).
    """

    league: str
    tables: Tables


@dataclass(frozen=True)
class Understood:
    file: str
    layout: str
    rows: int
    columns: dict[str, str] = field(default_factory=dict)  # the heading that each of our columns was read from


@dataclass(frozen=True)
class Skipped:
    file: str
    row: int | None  # None for the whole file
    reason: str


@dataclass
class Reading:
    """What some files held. A game may be in more than one batch."""

    batches: list[Batch] = field(default_factory=list)
    files: list[Understood] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    teams: Directory = field(default_factory=Directory)  # as it stands after the last file
    player_links: dict[int, int] = field(default_factory=dict)  # the same

    def extend(self, other: "Reading") -> None:
        self.batches += other.batches
        self.files += other.files
        self.skipped += other.skipped
        self.notes += other.notes

    def every(self, name: str) -> list[pd.DataFrame]:
        """Each batch's table of that name, if it has rows."""
        return [batch.tables[name] for batch in self.batches if len(batch.tables.get(name, ()))]

    def games(self, context: Context) -> pd.DataFrame:
        """Those stored and those read, with the `league` of each and whether it is `stored`."""
        stored = context.games.assign(league=context.league, stored=True)
        for corrections in self.every("team_corrections"):
            new_ids = dict(zip(zip(corrections.game_id, corrections.old_id), corrections.new_id))
            for side in ("home_team_id", "away_team_id"):
                stored[side] = [new_ids.get((game, team), team) for game, team in zip(stored.game_id, stored[side])]
        read = [
            batch.tables["games"].assign(league=batch.league, stored=False)
            for batch in self.batches
            if "games" in batch.tables
        ]
        return pd.concat([stored, *read], ignore_index=True)
