"""What readers give back: batches of tables, and an account of what was read and what was skipped."""

from dataclasses import dataclass, field

import pandas as pd

from modeling.schema.tables import Tables
from modeling.sources.identity.context import Context
from modeling.sources.identity.directory import Directory

ANY_FILE = "*"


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
