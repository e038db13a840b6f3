"""What models read, and a digest of its content that tells when a run has gone stale."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cache
from typing import TYPE_CHECKING

from modeling.schema.league_data import LeagueData
from modeling.schema.tables import BOX, DEFENSE, OFFENSE, SHOOTING
from modeling.store.workspace import Connection, literal

if TYPE_CHECKING:
    import pandas as pd

_GAME = "game_id, game_type, game_date, home_team_id, away_team_id, home_points, away_points, neutral"
_LINEUPS = ", ".join(f"{name[:-2]}[{name[-1]}] AS {name}" for name in OFFENSE + DEFENSE)
_SHOOTING = ", ".join(f"coalesce({name}, 0) AS {name}" for name in SHOOTING)
_OF_GAMES = "JOIN games USING (game_id)"

# name: (columns, rows, order). Every input also has the column `season`, and comes in order of play.
INPUTS = {
    "games": (_GAME, "games", ""),
    "lineup_games": (_GAME, "(FROM games WHERE has_lineups)", ""),
    "possessions": (
        f"game_id, possession_number, period, home_offense, {_LINEUPS}, offense_points, defense_points, "
        f"single_lineup, offense_lead, {_SHOOTING}",
        f"possessions {_OF_GAMES}",
        ", possession_number",
    ),
    "team_games": (f"game_id, team_id, minutes, {', '.join(BOX)}", f"team_games {_OF_GAMES}", ", team_id"),
    "player_games": (
        f"game_id, team_id, player_id, starter, seconds, plus_minus, {', '.join(BOX)}",
        f"(FROM player_games WHERE points IS NOT NULL) {_OF_GAMES}",
        ", team_id, player_id",
    ),
}


@dataclass(frozen=True)
class Inputs:
    """Some of `INPUTS`, for the seasons from `first` to `last`."""

    tables: tuple[str, ...]
    first: str
    last: str

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Inputs":
        fields = json.loads(text)
        return cls(tuple(fields["tables"]), fields["first"], fields["last"])


def span(several: list[Inputs]) -> Inputs:
    """The first one's tables, for all their seasons."""
    return Inputs(several[0].tables, min(each.first for each in several), max(each.last for each in several))


def _select(name: str, inputs: Inputs) -> str:
    columns, rows, _ = INPUTS[name]
    return (
        f"SELECT season, {columns} FROM {rows} WHERE season BETWEEN {literal(inputs.first)} AND {literal(inputs.last)}"
    )


def load(db: Connection, inputs: Inputs) -> LeagueData:
    def read(name: str) -> "pd.DataFrame":
        rows = db.sql(f"{_select(name, inputs)} ORDER BY game_date, game_id{INPUTS[name][2]}")
        return rows.to_arrow_table().to_pandas(date_as_object=False)

    return LeagueData({name: read(name) for name in inputs.tables})


def digest(db: Connection, inputs: Inputs) -> str:
    return digests(db, [inputs])[0]


def digests(db: Connection, wanted: list[Inputs]) -> list[str]:
    """One digest for each. It follows the rows' content and not their order in the file."""
    if not wanted:
        return []

    @cache
    def by_season(name: str) -> list[tuple[str, int]]:
        rows = _select(name, span(wanted))
        return db.execute(f"SELECT season, sum(hash(r)) FROM ({rows}) r GROUP BY ALL ORDER BY ALL").fetchall()

    def one(inputs: Inputs) -> str:
        sums = [row for name in inputs.tables for row in by_season(name) if inputs.first <= row[0] <= inputs.last]
        return hashlib.sha256(repr(sums).encode()).hexdigest()

    return [one(inputs) for inputs in wanted]


def mark_stale(db: Connection) -> None:
    """Hold every run against the data as it now stands."""
    runs = db.execute("SELECT run_id, inputs, data_digest FROM runs").fetchall()
    now = digests(db, [Inputs.from_json(inputs) for _, inputs, _ in runs])
    stale = [run_id for (run_id, _, then), current in zip(runs, now) if then != current]
    db.execute("UPDATE runs SET stale = run_id IN (SELECT unnest(?::TEXT[]))", [stale])
