"""The record of imports. Each keeps the rows that it displaced, so the latest can always be undone."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from modeling.errors import CourtspaceError
from modeling.store.inputs import mark_stale
from modeling.store.rows import insert, pack, unpack
from modeling.store.runs import now
from modeling.store.schema import unpack_possessions
from modeling.store.workspace import Connection, Workspace

# The tables that an import may change, each with the columns by which its rows are replaced and restored.
KEYS = {
    "games": "game_id",
    "team_games": "game_id",
    "import_problems": "game_id",
    "import_conflicts": "game_id",
    "schedule": "game_id",
    "possessions": "game_id",
    "player_games": "game_id",
    "teams": "season, team_id",
    "players": "player_id",
    "outside_numbers": "kind, game_date, home_team_id, away_team_id",
}
LARGE = ("possessions", "player_games")  # These are too large to compare whole.


@dataclass
class ImportReport:
    """What an import read, and what it did to the workspace. `added`, `replaced` and `unchanged` count games."""

    league: str | None = None
    files: list[dict[str, Any]] = field(default_factory=list)  # file, layout, rows, columns
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    seasons: dict[str, dict[str, int]] = field(default_factory=dict)  # the three counts above, by season
    outside: dict[str, dict[str, int]] = field(default_factory=dict)  # counts, by kind of line or forecast
    problems: dict[str, str] = field(default_factory=dict)  # game id: reason
    conflicts: dict[str, str] = field(default_factory=dict)  # game id: how the copies differ
    skipped: list[dict[str, Any]] = field(default_factory=list)  # file, row, reason
    notes: list[str] = field(default_factory=list)
    stale_runs: int = 0
    changes: bool = False  # whether the workspace is any different for it

    @property
    def headline(self) -> str:
        """The import in a sentence or two."""
        parts = [
            f"{kind}: {counts['read']:,} read, {counts['with_a_game']:,} with a game."
            for kind, counts in self.outside.items()
        ]
        if self.seasons:
            first, last = min(self.seasons), max(self.seasons)
            span = first if first == last else f"{first} to {last}"
            counts = f"{self.added:,} games added, {self.replaced:,} replaced, {self.unchanged:,} unchanged"
            parts.insert(0, f"{span}: {counts}.")
        return " ".join(parts) or "No new games."


class Journal:
    """Finds out what an import changes, and stores what is needed to undo it.

    Open it before the import changes anything: it copies each table to a temporary `before_` table, with which `close`
    compares. Of the `LARGE` tables it copies only the games that the import says it will `touch`.
    """

    def __init__(self, db: Connection) -> None:
        self.db = db
        unpack_possessions(db)
        db.execute("CREATE TEMP TABLE touched (game_id TEXT)")
        for name in KEYS:
            limit = "LIMIT 0" if name in LARGE else ""
            db.execute(f"CREATE TEMP TABLE before_{name} AS FROM {name} {limit}")

    def touch(self, ids: list[str]) -> None:
        """Save these games' rows of the `LARGE` tables, unless that is done. Call it before changing them."""
        fresh = "game_id IN (SELECT unnest($1::TEXT[])) AND game_id NOT IN (FROM touched)"
        self.db.execute(f"CREATE OR REPLACE TEMP TABLE fresh AS SELECT game_id FROM before_games WHERE {fresh}", [ids])
        for name in LARGE:
            self.db.execute(f"INSERT INTO before_{name} FROM {name} WHERE game_id IN (FROM fresh)")
        self.db.execute("INSERT INTO touched SELECT unnest(?::TEXT[])", [ids])

    def close(self, report: ImportReport) -> None:
        """Record the import if it has changed anything, and set `report.changes` to say so."""
        ((import_id,),) = self.db.execute("SELECT coalesce(max(import_id), 0) + 1 FROM imports").fetchall()
        for name in KEYS:
            report.changes |= self._save_undo(import_id, name)
        if report.changes:
            skipped_rows = Counter(each["file"] for each in report.skipped if each["row"])
            record = {"files": report.files, "skipped": skipped_rows, "headline": report.headline}
            self.db.execute("INSERT INTO imports VALUES (?, ?, ?)", [import_id, now(), json.dumps(record)])

    def _save_undo(self, import_id: int, name: str) -> bool:
        """Store the keys that changed in one table and the rows that they had before. Say whether there were any."""
        if name in LARGE:
            changed_rows = "touched"
        else:
            changed_rows = f"((FROM {name} EXCEPT FROM before_{name}) UNION (FROM before_{name} EXCEPT FROM {name}))"
        select_keys = f"SELECT DISTINCT {KEYS[name]} FROM {changed_rows}"
        changed_keys = self.db.sql(select_keys).to_arrow_table()
        if not len(changed_keys):
            return False
        old_rows = self.db.sql(f"FROM before_{name} SEMI JOIN ({select_keys}) USING ({KEYS[name]})").to_arrow_table()
        self.db.execute(
            "INSERT INTO import_undo VALUES (?, ?, ?, ?)", [import_id, name, pack(changed_keys), pack(old_rows)]
        )
        return True


def list_imports(workspace: Workspace) -> pd.DataFrame:
    """List each file of each import, the newest import first."""
    rows = []
    for number, when, text in workspace.rows("FROM imports ORDER BY import_id DESC"):
        report = json.loads(text)
        for file in report["files"] or [{"file": "NBA.com", "layout": "a schedule", "rows": None}]:
            skipped = report["skipped"].get(file["file"], 0)
            rows.append((number, when, file["file"], file["layout"], file["rows"], skipped, report["headline"]))
    return pd.DataFrame(rows, columns=["import_id", "imported_at", "file", "layout", "rows", "skipped", "headline"])


def describe_latest(imports: pd.DataFrame) -> str:
    """Name the latest import in the table of `list_imports`, by its first file and its headline."""
    files = imports.file[imports.import_id == imports.import_id[0]]
    others = f" and {len(files) - 1} more" if len(files) > 1 else ""
    return f"{files[0]}{others} ({imports.headline[0].removesuffix('.')})"


def undo_import(workspace: Workspace, expected: int | None = None) -> None:
    """Put the games back as they were before the latest import, which must be the `expected` one if that is given."""
    workspace.rows("SELECT 1")  # Reading refuses a missing workspace, which writing would create.
    with workspace.write() as db:
        ((number,),) = db.execute("SELECT max(import_id) FROM import_undo").fetchall()
        if number is None:
            raise CourtspaceError("There is no import to undo.")
        if expected not in (None, number):
            raise CourtspaceError("That is no longer the latest import.")
        unpack_possessions(db)
        saved = db.execute("SELECT name, added, removed FROM import_undo WHERE import_id = ?", [number]).fetchall()
        for name, changed_keys, old_rows in saved:
            if name not in KEYS:  # The name goes into SQL, and a workspace may come from anyone.
                continue
            db.register("undone", unpack(changed_keys))
            db.execute(f"DELETE FROM {name} WHERE ({KEYS[name]}) IN (SELECT ({KEYS[name]}) FROM undone)")
            insert(db, name, unpack(old_rows))
        for name in ("imports", "import_undo"):
            db.execute(f"DELETE FROM {name} WHERE import_id = ?", [number])
        db.execute("UPDATE workspace SET league = NULL WHERE NOT EXISTS (FROM games)")
        mark_stale(db)
