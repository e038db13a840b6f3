"""Copies of a workspace: whole, or cut down to what pages read."""

from collections.abc import Iterable, Sequence

import numpy as np

from modeling.store.rows import insert, pack_arrays, unpack, unpack_arrays
from modeling.store.runs import PUBLIC, Run, add_file, read_files
from modeling.store.schema import PACKED_POSSESSIONS
from modeling.store.workspace import Connection, Workspace, literal

UNREAD = ("units",)  # of a run's tables, by any page
DECIMALS = {"rating_paths": 2, "new_units": 2, "team_paths": 2, "resampled_vectors": 3}  # more than pages show
KEPT_BITS, WEAKEST = 8, 0.002  # of each covariance, and of the correlations that are kept


def copy_whole(source: Workspace) -> bytes:
    """The file's content, with any commit that a crash left in its log."""
    if source.path.with_name(f"{source.path.name}.wal").exists():
        with source.write():
            pass  # closing moves the log into the file
    with source.read():
        return source.path.read_bytes()


def copy_compact(source: Workspace, target: Workspace, runs: Sequence[Run]) -> None:
    """The games and some runs. Left out: undo records, weights that score no lineup, and the predictions of single
    possessions, but for the latest season's holdout and playoffs. Those are rounded to four decimals.
    """
    latest = max((run.season for run in runs), default="")

    def of(chosen: Iterable[Run]) -> str:
        return f"run_id IN ({', '.join(literal(run.run_id) for run in chosen)})"

    rounded = ", ".join(f"round({column}, 4) AS {column}" for column in ("prediction", "base", "residual"))
    queries = {name: f"FROM {name} WHERE {of(runs)}" for name in ("runs", *PUBLIC)}
    queries["possession_predictions"] = (
        f"SELECT * REPLACE ({rounded}) FROM possession_predictions "
        f"WHERE cohort <> 'preseason' AND {of(run for run in runs if run.season == latest)}"
    )
    with source.read() as old, target.write(compact=True) as new:
        tables = {name for (name,) in new.execute("SELECT table_name FROM duckdb_tables()").fetchall()}
        new.execute("DELETE FROM workspace")
        for name in sorted(tables - {"import_undo", "run_files", "contents", "possessions"}):
            insert(new, name, old.sql(queries.get(name, f"FROM {name}")).to_arrow_table())
        _pack_possessions(old, new)
        for run in runs:
            _copy_files(old, new, run.run_id)


def _pack_possessions(old: Connection, new: Connection) -> None:
    """Each five is stored once, which makes the largest table a quarter of the size."""
    new.register("plays", old.sql("FROM possessions").to_arrow_table())
    new.execute(
        f"""
        CREATE TABLE packed_fives AS
            SELECT (row_number() OVER (ORDER BY min(game_id), players))::INT AS five, players
            FROM (SELECT game_id, unnest([offense, defense]) AS players FROM plays) GROUP BY players ORDER BY five;
        CREATE TABLE packed_possessions AS
            SELECT p.* REPLACE (o.five AS offense, d.five AS defense)
            FROM plays p JOIN packed_fives o ON o.players = p.offense JOIN packed_fives d ON d.players = p.defense
            ORDER BY game_id, home_offense, possession_number;
        ALTER TABLE possessions RENAME TO unpacked_possessions;
        CREATE VIEW possessions AS {PACKED_POSSESSIONS}
        """
    )


def _copy_files(old: Connection, new: Connection, run_id: str) -> None:
    for name, content in read_files(old, run_id, "parquet").items():
        if name in DECIMALS:
            table = unpack(content).to_pandas()
            rounded = table.round(dict.fromkeys(table.select_dtypes("floating"), DECIMALS[name]))
            content = rounded.to_parquet(index=False, compression="zstd")
        if name not in UNREAD:
            add_file(new, run_id, name, "parquet", content)
    for name, content in read_files(old, run_id, "safetensors", "season/%").items():
        arrays = unpack_arrays(content)
        if "covariance" in arrays:
            arrays["covariance"] = _coarsen(arrays["covariance"], len(arrays["coefficients"]))
        add_file(new, run_id, name, "safetensors", pack_arrays(arrays))


def _coarsen(triangle: np.ndarray, size: int) -> np.ndarray:
    """A covariance that compresses to a tenth, and whose intervals are right to about one part in a hundred."""
    rows, columns = np.tril_indices(size)
    spread = np.sqrt(triangle[rows == columns])
    step = np.uint32(1 << 24 - KEPT_BITS)
    rounded = ((triangle.view(np.uint32) + step // 2) // step * step).view(np.float32)
    return np.where(np.abs(triangle) < WEAKEST * spread[rows] * spread[columns], np.float32(0), rounded)
