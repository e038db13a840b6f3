"""Tables that download, charts, and text that stays text."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from courtspace.access import is_editor
from modeling.api.comparison import Claim
from modeling.api.lineups import without_accents
from modeling.api.workspaces import Workspace
from modeling.errors import CourtspaceError

Column = str | tuple[str, str] | tuple[str, str | None, str]  # a heading, then a printf format, then help
VERDICT_MARKS = {"supported": "✓ Supported", "contradicted": "✗ Contradicted", "undecided": "? Undecided"}


def plain(text: str) -> str:
    """Text that Markdown shows as it is."""
    escaped = re.sub(r"([\\`*_{}\[\]<>#|~$:&!])", r"\\\1", text)
    return re.sub(r"(?i)(://|www(?=\.)|@)", "\\1\u2060", escaped).replace("\n", "  \n")  # and makes no link of


@contextmanager
def errors_shown() -> Iterator[None]:
    """An error meant for the user ends this part of the page with its message, and the rest goes on."""
    try:
        yield
    except CourtspaceError as error:
        folder = f"{Workspace().path.parent}{os.sep}"  # viewers are shown no path on the server
        st.error(plain(str(error) if is_editor() else str(error).replace(folder, "")))


def finding(text: str) -> None:
    st.markdown(f"##### {plain(text)}", anchors=False)


def long_date(day: date | str) -> str:
    """Such as 6 February 2025."""
    when = pd.Timestamp(day)
    return f"{when.day} {when:%B %Y}"


def searchable(name: str) -> str:
    """A name as a menu lists it: with its plain spelling too, so that either can be typed."""
    return " · ".join(dict.fromkeys([name, without_accents(name)]))


def to_csv(rows: pd.DataFrame) -> bytes:
    """A cell that a spreadsheet would run as a formula is marked as text."""

    def as_text(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]", cell) else cell

    return rows.map(as_text).rename(columns=as_text).to_csv(index=False).encode("utf-8-sig")


def _in_full(column: Column) -> tuple[str, str | None, str | None]:
    """Its heading, format and help."""
    if isinstance(column, str):
        return column, None, None
    if len(column) == 2:
        return *column, None
    return column


def table(rows: pd.DataFrame, columns: Mapping[str, Column], name: str, wrap: bool = False) -> None:
    """The named columns under their headings, with a download of the same. Empty columns are left out."""
    specs = {
        key: _in_full(column)
        for key, column in columns.items()
        if key in rows and (rows.empty or rows[key].notna().any())
    }
    shown = rows[list(specs)].set_axis([heading for heading, _, _ in specs.values()], axis=1)
    config = {
        heading: st.column_config.NumberColumn(format=spec, help=hint) if spec else st.column_config.Column(help=hint)
        for heading, spec, hint in specs.values()
    }
    if wrap:  # text wraps only in rows over 64 pixels high, and in a column whose width is set
        wordy = [heading for heading in shown if shown[heading].astype("str").str.len().max() > 40]
        config |= {heading: config[heading] | {"width": 580 // len(wordy)} for heading in wordy}
    height: Literal["auto", "content"] = "auto" if len(rows) > 16 else "content"
    st.dataframe(
        shown, height=height, hide_index=True, column_config=config, row_height=66 if wrap else 35, placeholder="–"
    )
    st.download_button(
        "CSV",
        lambda: to_csv(shown),
        f"{name}.csv",
        "text/csv",
        f"csv-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def chart(figure: go.Figure, **options: Any) -> Any:
    return st.plotly_chart(
        figure, config={"displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]]}, **options
    )


def wide_chart(figure: go.Figure, name: str, **options: Any) -> Any:
    """One whose labels would collide on a phone."""
    with st.container(key=f"wide-{name}"):
        return chart(figure, **options)


def claims(found: Sequence[Claim], name: str) -> None:
    rows = pd.DataFrame(
        {
            "claim": claim.statement,
            "verdict": VERDICT_MARKS[claim.verdict],
            "estimate": claim.interval.value,
            "low": claim.interval.low,
            "high": claim.interval.high,
            "test": claim.test,
        }
        for claim in found
    )
    if len(rows):
        spec = f"%{found[0].spec}"
        numbers = {"estimate": ("Estimate", spec), "low": ("95% low", spec), "high": ("95% high", spec)}
        table(rows, {"claim": "Claim", "verdict": "Verdict", **numbers, "test": "Test"}, name, wrap=True)
