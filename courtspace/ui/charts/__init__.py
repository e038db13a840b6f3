"""Plotly figures in one style. Colours are Okabe and Ito's, which colour-blind readers can tell apart."""

import html
import textwrap
from collections.abc import Iterable

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

BLUE, ORANGE, GREEN, PINK, SKY, GOLD, GREY = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#E69F00",
    "#8A8A8A",
)
LONGEST_TITLE = 40  # characters
SERIES = [BLUE, ORANGE, GREEN, PINK, GOLD, SKY, GREY]


def figure(x: str, y: str, height: int = 380) -> go.Figure:
    return go.Figure(
        layout={
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 36, "b": 10},
            "legend": {"orientation": "h", "y": 1.0, "yanchor": "bottom", "x": 0},
            "xaxis": {"title": _two_lines(x), "automargin": True},
            "yaxis": {"title": texts([y])[0], "automargin": True},
            "separators": ".,",
        }
    )


def _two_lines(title: str) -> str:
    """Plotly cuts off an axis title that is wider than a phone."""
    lines = textwrap.wrap(title, len(title) // 2 + 7) if len(title) > LONGEST_TITLE else [title]
    return "<br>".join(texts(lines))


def texts(values: Iterable[object]) -> list[str]:
    """Plotly reads some HTML in its labels."""
    return [html.escape(str(value), quote=False) for value in values]


def faint(color: str, opacity: float = 0.15) -> str:
    return "rgba({}, {}, {}, {})".format(*hex_to_rgb(color), opacity)


def rule(chart: go.Figure, axis: str, at: float = 0, **line: object) -> go.Figure:
    """A line across the chart, where `axis` is `at`. Plotly's own helpers take ten times as long."""
    other = "y" if axis == "x" else "x"
    ends = {f"{axis}0": at, f"{axis}1": at, f"{other}0": 0, f"{other}1": 1, f"{other}ref": "paper"}
    chart.layout.shapes += ({"type": "line", "layer": "below", "line": {"color": GREY, "width": 1} | line, **ends},)
    return chart
