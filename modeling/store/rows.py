"""Rows and arrays into and out of an open workspace."""

import io
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet
import safetensors.numpy

from modeling.schema.tables import DEFENSE, OFFENSE, Arrays
from modeling.store.workspace import Connection


def insert(db: Connection, table: str, rows: pd.DataFrame | pa.Table, verb: str = "INSERT") -> None:
    """Insert by column name, making lists of a possession's ten player columns."""
    if isinstance(rows, pd.DataFrame):
        rows = pa.Table.from_pandas(rows, preserve_index=False)
    columns = "*"
    if OFFENSE[0] in rows.column_names:
        offense, defense = ", ".join(OFFENSE), ", ".join(DEFENSE)
        columns = f"* EXCLUDE ({offense}, {defense}), [{offense}] AS offense, [{defense}] AS defense"
    if len(rows):
        db.register("incoming", rows)
        db.execute(f"{verb} INTO {table} BY NAME SELECT {columns} FROM incoming")
        db.unregister("incoming")


def pack(table: pa.Table) -> bytes:
    pyarrow.parquet.write_table(table, buffer := io.BytesIO(), compression="zstd")
    return buffer.getvalue()


def unpack(content: bytes) -> pa.Table:
    return pyarrow.parquet.ParquetFile(pa.BufferReader(content)).read()


def among(ids: pd.Series | pd.Index, others: pd.Series | Collection[str]) -> np.ndarray:
    """`isin` for text. pandas' own converts the others one by one, which takes seconds over many seasons."""
    values = others if isinstance(others, pd.Series) else list(others)
    found = pyarrow.compute.is_in(pa.array(ids, pa.large_string()), pa.array(values, pa.large_string()))
    return np.asarray(found, bool)


def pack_arrays(arrays: Arrays) -> bytes:
    with pa.CompressedOutputStream(buffer := pa.BufferOutputStream(), "zstd") as stream:
        stream.write(safetensors.numpy.save(arrays))
    return buffer.getvalue().to_pybytes()


def unpack_arrays(content: bytes) -> Arrays:
    return safetensors.numpy.load(pa.CompressedInputStream(pa.BufferReader(content), "zstd").read())
