"""Finished runs. A run is written in one transaction and its results never change, so they can be cached by its id.

The public results go into tables of their own. Any other table is kept as Parquet, and weights as
safetensors, so a new model needs no new format and opening a run executes nothing.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from modeling.errors import CourtspaceError
from modeling.models.base import Artifacts
from modeling.schema.tables import Arrays
from modeling.store.inputs import Inputs, digest
from modeling.store.workspace import Connection, Workspace, literal

if TYPE_CHECKING:
    import pandas as pd

PUBLIC = ("possession_predictions", "game_predictions", "player_ratings")


@dataclass(frozen=True)
class Run:
    run_id: str
    model: str
    season: str
    preset: str
    model_version: int
    settings: dict[str, Any]
    summary: dict[str, Any]
    seconds: float
    finished_at: datetime  # UTC
    stale: bool = False  # the data that it read has changed since
    name: str = ""
    note: str = ""
    promoted_at: datetime | None = None  # when the analyst made it the default

    def __hash__(self) -> int:
        return hash(self.run_id)


_COLUMNS = [field.name for field in fields(Run)]
_JSON = ("settings", "summary")
# Runs of one recipe differ only in their data, and share a name and a place as the default.
_RECIPE = "(model, season, preset, settings)"
_LIKE = f"{_RECIPE} = (SELECT {_RECIPE} FROM runs WHERE run_id = $1)"
LONGEST_NAME, LONGEST_NOTE = 40, 2000


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def select_runs(db: Connection, run_id: str | None = None) -> list[Run]:
    """Newest first."""
    which = f"WHERE run_id = {literal(run_id)}" if run_id else ""
    rows = db.execute(f"SELECT {', '.join(_COLUMNS)} FROM runs {which} ORDER BY finished_at DESC").fetchall()
    return [Run(*(json.loads(cell) if name in _JSON else cell for name, cell in zip(_COLUMNS, row))) for row in rows]


def list_runs(workspace: Workspace) -> list[Run]:
    with workspace.read() as db:
        return select_runs(db)


def find_run(workspace: Workspace, run_id: str) -> Run:
    """By its id, or by the start of it."""
    found = [run for run in list_runs(workspace) if run_id and run.run_id.startswith(run_id)]
    if len(found) != 1:
        raise CourtspaceError(f"{'Several runs have' if found else 'No run has'} an id that starts with '{run_id}'.")
    return found[0]


def save_run(
    workspace: Workspace, run: Run, inputs: Inputs, data_digest: str, artifacts: Artifacts, predecessors: Sequence[str]
) -> Run:
    """Store a run in one transaction, and give it back as stored.

    `predecessors` are the ids of earlier runs of the same request, whose name, note and promotion it takes over.
    """
    from modeling.store.rows import insert, pack_arrays

    own_tables = {name: table for name, table in artifacts.tables.items() if name not in PUBLIC}
    files = [(name, "parquet", table.to_parquet(index=False, compression="zstd")) for name, table in own_tables.items()]
    files += [(name, "safetensors", pack_arrays(arrays)) for name, arrays in artifacts.weights.items()]
    row = {name: json.dumps(value) if name in _JSON else value for name, value in vars(run).items()}
    row |= {"status": "finished", "inputs": inputs.to_json(), "data_digest": data_digest}
    with workspace.write() as db:
        if stored := select_runs(db, run.run_id):  # someone else finished the same run first
            return stored[0]
        row["stale"] = digest(db, inputs) != data_digest  # an import may have landed during training
        db.execute(f"INSERT INTO runs ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values()))
        if predecessors:
            _take_over(db, run.run_id, predecessors)
        for name in set(PUBLIC) & set(artifacts.tables):
            insert(db, name, artifacts.tables[name].assign(run_id=run.run_id))
        for file in files:
            add_file(db, run.run_id, *file)
        return select_runs(db, run.run_id)[0]


def _take_over(db: Connection, run_id: str, predecessors: Sequence[str]) -> None:
    """Give a run its predecessors' name and promotion, and the note of the latest of them."""
    db.execute(
        """
        UPDATE runs SET name = earlier.name, note = earlier.note, promoted_at = earlier.promoted_at
        FROM (
            SELECT max(name) AS name, arg_max(note, finished_at) AS note, max(promoted_at) AS promoted_at
            FROM runs WHERE list_contains($2, run_id) HAVING count(*) > 0
        ) earlier
        WHERE run_id = $1
        """,
        [run_id, list(predecessors)],
    )
    # Those whose settings are stored in another form would not follow a later change of name, so they give theirs up.
    db.execute(
        f"UPDATE runs SET name = '', promoted_at = NULL WHERE list_contains($2, run_id) AND NOT {_LIKE}",
        [run_id, list(predecessors)],
    )


def add_file(db: Connection, run_id: str, name: str, format: str, content: bytes) -> None:
    key = hashlib.sha256(content).hexdigest()
    db.execute("INSERT INTO run_files VALUES (?, ?, ?, ?)", [run_id, name, format, key])
    db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", [key, content])


def read_files(db: Connection, run_id: str, format: str, pattern: str = "%") -> dict[str, bytes]:
    """By name, those that are LIKE the pattern. Each is looked up alone, or DuckDB would read all contents."""
    listed = "SELECT name, digest FROM run_files WHERE run_id = ? AND format = ? AND name LIKE ?"
    return {
        name: db.execute("SELECT content FROM contents WHERE digest = ?", [key]).fetchall()[0][0]
        for name, key in db.execute(listed, [run_id, format, pattern]).fetchall()
    }


def describe_run(workspace: Workspace, run_id: str, name: str | None = None, note: str | None = None) -> None:
    """Set a run's name, its note, or both. Empty text removes one."""
    if len(name or "") > LONGEST_NAME or len(note or "") > LONGEST_NOTE:
        raise CourtspaceError(f"A name can have {LONGEST_NAME} characters, and a note {LONGEST_NOTE:,}.")
    with workspace.write() as db:
        if note is not None:
            db.execute("UPDATE runs SET note = $2 WHERE run_id = $1", [run_id, note.strip()])
        if name is not None:
            name = " ".join(name.split())
            others = (
                f"FROM runs WHERE name = $2 AND season = (SELECT season FROM runs WHERE run_id = $1) AND NOT {_LIKE}"
            )
            if name and db.execute(others, [run_id, name]).fetchall():
                raise CourtspaceError(f"Another run of that season is called '{name}'.")
            db.execute(f"UPDATE runs SET name = $2 WHERE {_LIKE}", [run_id, name])


def set_promoted(workspace: Workspace, run_id: str, promoted: bool) -> None:
    with workspace.write() as db:
        db.execute(f"UPDATE runs SET promoted_at = $2 WHERE {_LIKE}", [run_id, now() if promoted else None])


def delete_run(workspace: Workspace, run_id: str) -> None:
    with workspace.write() as db:
        for table in ("runs", "run_files", *PUBLIC):
            db.execute(f"DELETE FROM {table} WHERE run_id = ?", [run_id])
        db.execute("DELETE FROM contents WHERE digest NOT IN (SELECT digest FROM run_files)")


def table_names(workspace: Workspace, run_id: str) -> list[str]:
    public = (f"SELECT DISTINCT '{name}' FROM {name} WHERE run_id = $1" for name in PUBLIC)
    files = "SELECT name FROM run_files WHERE run_id = $1 AND format = 'parquet'"
    return sorted(name for (name,) in workspace.rows(" UNION ".join([*public, files]), [run_id]))


def load_table(workspace: Workspace, run_id: str, name: str) -> "pd.DataFrame":
    from modeling.store.rows import unpack

    if name in PUBLIC:
        return workspace.query(f"SELECT * EXCLUDE (run_id) FROM {name} WHERE run_id = ?", [run_id])
    with workspace.read() as db:
        found = read_files(db, run_id, "parquet", name)
    if name not in found:
        raise CourtspaceError(f"Run {run_id} has no table '{name}'.")
    return unpack(found[name]).to_pandas()


def weight_names(workspace: Workspace, run_id: str) -> list[str]:
    rows = workspace.rows("SELECT name FROM run_files WHERE run_id = ? AND format = 'safetensors'", [run_id])
    return sorted(name for (name,) in rows)


def load_weights(workspace: Workspace, run_id: str, pattern: str = "%") -> dict[str, Arrays]:
    from modeling.store.rows import unpack_arrays

    with workspace.read() as db:
        found = read_files(db, run_id, "safetensors", pattern)
    return {name: unpack_arrays(content) for name, content in found.items()}
