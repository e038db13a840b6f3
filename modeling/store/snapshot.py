"""Copies of a workspace: whole, or cut down to what pages read."""

from collections.abc import Iterable, Sequence

import numpy as np

from modeling.store.rows import insert, pack_arrays, unpack, unpack_arrays
from modeling.store.runs import PUBLIC, Run, add_file, read_files
from modeling.store.schema import PACKED_POSSESSIONS
from modeling.store.workspace import Connection, Workspace, literal

UNREAD = ("units",)  # No page reads these tables of a run.
# These tables of a run are rounded, to more decimals than any page shows.
DECIMALS = {"rating_paths": 2, "new_units": 2, "team_paths": 2, "resampled_vectors": 3}
FLOAT32_BITS, KEPT_BITS = 24, 8  # The significant bits that a covariance has, and those that it keeps.
WEAKEST_CORRELATION = 0.002  # A covariance that stands for a weaker correlation becomes zero.


def copy_whole(source: Workspace) -> bytes:
    """Give the content of the workspace's file, with any commit that a crash left in its log."""
    if source.path.with_name(f"{source.path.name}.wal").exists():
        with source.write():
            pass  # Closing moves the log into the file.
    with source.read():
        return source.path.read_bytes()


def copy_compact(source: Workspace, target: Workspace, runs: Sequence[Run]) -> None:
    """Copy the games and some runs to a new workspace that is small enough to publish.

    It leaves out undo records and weights that score no lineup. Of the predictions of single possessions it keeps only
    the latest season's holdout and playoffs, rounded to four decimals.
    """
    latest = max((run.season for run in runs), default="")

    def belongs_to(chosen: Iterable[Run]) -> str:
        return f"run_id IN ({', '.join(literal(run.run_id) for run in chosen)})"

    rounded = ", ".join(f"round({column}, 4) AS {column}" for column in ("prediction", "base", "residual"))
    queries = {name: f"FROM {name} WHERE {belongs_to(runs)}" for name in ("runs", *PUBLIC)}
    queries["possession_predictions"] = (
        f"SELECT * REPLACE ({rounded}) FROM possession_predictions "
        f"WHERE cohort <> 'preseason' AND {belongs_to(run for run in runs if run.season == latest)}"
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
    """Copy the possessions with each five stored once, which makes the largest table a quarter of the size."""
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
    """Copy the tables and weights of one run that pages read, with fewer digits where that saves room."""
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
    """Round a covariance so that it compresses to a tenth, while intervals stay right to about one part in a hundred.

    `triangle` is the lower triangle of a matrix shaped (size, size), row by row, as float32.
    """
    # Rounding a float's bits as an integer clears its last significant bits, and those zeros compress well.
    step = np.uint32(2 ** (FLOAT32_BITS - KEPT_BITS))
    rounded_bits = (triangle.view(np.uint32) + step // 2) // step * step

    rows, columns = np.tril_indices(size)
    std = np.sqrt(triangle[rows == columns])
    is_negligible = np.abs(triangle) < WEAKEST_CORRELATION * std[rows] * std[columns]
    return np.where(is_negligible, np.float32(0), rounded_bits.view(np.float32))
