"""A table while it is read: its cells, and what has to be said about them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from modeling.sources.tables.layouts import Layout


@dataclass(eq=False)
class Sheet:
    """One table's cells under our names for its columns, by row number in the file."""

    layout: Layout
    raw: pd.DataFrame
    headings: dict[str, str]  # the file's own, by our name
    header: list[str]  # all of the file's own, in its order
    skipped: dict[int, str] = field(default_factory=dict)  # row: why
    partly: dict[int, str] = field(default_factory=dict)  # the same, for rows that lose only a line or a forecast
    notes: list[str] = field(default_factory=list)  # what the user should know about how it was read
    name: str = ""

    def __contains__(self, column: str) -> bool:
        return column in self.raw

    def __getitem__(self, column: str) -> pd.Series:
        """Named as the file names it, for messages. An absent column is empty."""
        cells = self.raw[column] if column in self.raw else pd.Series(None, self.raw.index, "str")
        return cells.rename(self.headings.get(column, column))

    @property
    def kept(self) -> np.ndarray:
        return ~self.raw.index.isin(list(self.skipped))

    def skip(self, rows: np.ndarray | pd.Series, why: str, column: str | None = None) -> None:
        """Leave some rows out, unless they already are. With a `column`, the reason quotes its cell."""
        self.skipped = self._reasons(rows, why, column) | self.skipped

    def report(self, rows: np.ndarray | pd.Series, why: str, column: str | None = None) -> None:
        """As `skip`, for rows of which the rest is still read."""
        self.partly = self._reasons(rows, why, column) | self.partly

    def _reasons(self, rows: np.ndarray | pd.Series, why: str, column: str | None) -> dict[int, str]:
        if not np.any(rows):
            return {}
        cells = self[column or ""][np.asarray(rows, bool)]
        if not column:
            return dict.fromkeys(cells.index, why)
        return {
            row: f"{cells.name} is empty" if pd.isna(cell) else f"'{cell}' in {cells.name} {why}"
            for row, cell in cells.items()
        }


def some_of(names: list[str], most: int = 6) -> str:
    """A list for a note, cut short if it is long."""
    listed = ", ".join(names[:most])
    return listed if len(names) <= most else f"{listed} and {len(names) - most:,} more"
