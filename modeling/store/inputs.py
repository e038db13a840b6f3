"""What models read, and a digest of its content that tells when a run has gone stale."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from modeling.schema.league_data import LeagueData
from modeling.schema.tables import BOX, DEFENSE, OFFENSE, SHOOTING
from modeling.store.workspace import Connection, literal

if TYPE_CHECKING:
    import pandas as pd

_GAME = "game_id, game_type, game_date, home_team_id, away_team_id, home_points, away_points, neutral"
_LINEUPS = ", ".join(
    f"{stored_list}[{slot}] AS {column}"
    for stored_list, columns in (("offense", OFFENSE), ("defense", DEFENSE))
    for slot, column in enumerate(columns, start=1)
)
_SHOOTING = ", ".join(f"coalesce({name}, 0) AS {name}" for name in SHOOTING)
_OF_GAMES = "JOIN games USING (game_id)"


class _Query(NamedTuple):
    """How one input is selected. Every input also has the column `season`, and comes in order of play."""

    columns: str
    rows: str
    order_within_game: tuple[str, ...] = ()


# Digests hash these columns, so a change to any of them makes every stored run that reads it stale.
INPUTS = {
    "games": _Query(_GAME, "games"),
    "lineup_games": _Query(_GAME, "(FROM games WHERE has_lineups)"),
    "possessions": _Query(
        f"game_id, possession_number, period, home_offense, {_LINEUPS}, offense_points, defense_points, "
        f"single_lineup, offense_lead, {_SHOOTING}",
        f"possessions {_OF_GAMES}",
        ("possession_number",),
    ),
    "team_games": _Query(f"game_id, team_id, minutes, {', '.join(BOX)}", f"team_games {_OF_GAMES}", ("team_id",)),
    "player_games": _Query(
        f"game_id, team_id, player_id, starter, seconds, plus_minus, {', '.join(BOX)}",
        f"(FROM player_games WHERE points IS NOT NULL) {_OF_GAMES}",
        ("team_id", "player_id"),
    ),
}


@dataclass(frozen=True)
class Inputs:
    """What a run reads: some of `INPUTS`, for the seasons from `first` to `last`."""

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
    """Give the first one's tables, for all the seasons that any of them reads."""
    return Inputs(several[0].tables, min(each.first for each in several), max(each.last for each in several))


def _select(name: str, inputs: Inputs) -> str:
    query = INPUTS[name]
    in_seasons = f"season BETWEEN {literal(inputs.first)} AND {literal(inputs.last)}"
    return f"SELECT season, {query.columns} FROM {query.rows} WHERE {in_seasons}"


def load(db: Connection, inputs: Inputs) -> LeagueData:
    """Read the tables that a model is fitted on."""

    def read(name: str) -> "pd.DataFrame":
        order = ", ".join(["game_date", "game_id", *INPUTS[name].order_within_game])
        rows = db.sql(f"{_select(name, inputs)} ORDER BY {order}")
        return rows.to_arrow_table().to_pandas(date_as_object=False)

    return LeagueData({name: read(name) for name in inputs.tables})


def digest(db: Connection, inputs: Inputs) -> str:
    """Give a fingerprint of what `load` would read. It follows the rows' content and not their order in the file."""
    return digests(db, [inputs])[0]


def digests(db: Connection, wanted: list[Inputs]) -> list[str]:
    """Give the `digest` of each, reading every table only once."""
    if not wanted:
        return []

    @cache
    def hashes_by_season(name: str) -> list[tuple[str, int]]:
        rows = _select(name, span(wanted))
        return db.execute(f"SELECT season, sum(hash(r)) FROM ({rows}) r GROUP BY ALL ORDER BY ALL").fetchall()

    def digest_of(inputs: Inputs) -> str:
        sums = [
            (season, hash_sum)
            for name in inputs.tables
            for season, hash_sum in hashes_by_season(name)
            if inputs.first <= season <= inputs.last
        ]
        return hashlib.sha256(repr(sums).encode()).hexdigest()

    return [digest_of(inputs) for inputs in wanted]


def mark_stale(db: Connection) -> None:
    """Mark as stale exactly those runs whose data is no longer what they were trained on."""
    runs = db.execute("SELECT run_id, inputs, data_digest FROM runs").fetchall()
    current_digests = digests(db, [Inputs.from_json(inputs) for _, inputs, _ in runs])
    stale = [run_id for (run_id, _, trained_on), current in zip(runs, current_digests) if trained_on != current]
    db.execute("UPDATE runs SET stale = run_id IN (SELECT unnest(?::TEXT[]))", [stale])
