"""Estimates with their uncertainty: dots with whiskers, and lines with bands."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from courtspace.ui.charts import BLUE, GREY, ORANGE, SERIES, faint, figure, rule, texts


def _whiskers(rows: pd.DataFrame) -> dict[str, object]:
    return {"array": rows.high - rows.value, "arrayminus": rows.value - rows.low, "thickness": 2, "width": 0}


def dots(rows: pd.DataFrame, axis: str, spec: str) -> go.Figure:
    """A dot for each `label` at its `value`, from `low` to `high`, coloured where that excludes zero."""
    chart = figure(axis, "", 110 + 36 * len(rows))
    colors = np.select([rows.low > 0, rows.high < 0], [BLUE, ORANGE], GREY)
    for color, some in rows.groupby(colors):
        chart.add_scatter(
            x=some.value,
            y=texts(some.label),
            error_x=_whiskers(some),
            mode="markers",
            marker={"color": color, "size": 11},
            hovertemplate=f"%{{y}}: %{{x:{spec}}}<extra></extra>",
        )
    rule(chart, "x")
    order = {"categoryorder": "array", "categoryarray": texts(rows.label)[::-1], "type": "category"}
    return chart.update_layout(showlegend=False, yaxis=order, margin_t=10)


def lines(
    series: Mapping[str, pd.DataFrame],
    x: str,
    y: str,
    spec: str,
    zero: bool = False,
    colors: list[str] = SERIES,
) -> go.Figure:
    """A line for each table of `x` and `value`, in a band from `low` to `high` where it has them."""
    chart = figure(x, y)
    for (name, rows), color in zip(series.items(), colors * len(series)):
        if "low" in rows:
            chart.add_scatter(
                x=[*rows.x, *rows.x[::-1]],
                y=[*rows.high, *rows.low[::-1]],
                fill="toself",
                fillcolor=faint(color, 0.12),
                mode="none",
                hoverinfo="skip",
                showlegend=False,
                legendgroup=color,
            )
        chart.add_scatter(
            x=rows.x,
            y=rows.value,
            name=texts([name])[0],
            legendgroup=color,
            mode="lines+markers",
            line={"color": color, "width": 2.5},
            marker={"symbol": ["circle", "square", "diamond", "x"][colors.index(color) % 4], "size": 7},
            hovertemplate=f"%{{y:{spec}}}",
        )
    if zero:
        rule(chart, "y")
    return chart.update_layout(hovermode="x unified", showlegend=True, yaxis_tickformat=spec)


def diagonal(chart: go.Figure, values: pd.Series) -> go.Figure:
    """With the line on which the two axes agree."""
    ends = [values.min(), values.max()]
    return chart.add_scatter(
        x=ends, y=ends, mode="lines", line={"color": GREY, "width": 1}, hoverinfo="skip", showlegend=False
    )


def drivers(points: pd.Series, axis: str) -> go.Figure:
    chart = figure(axis, "", 90 + 34 * len(points))
    colors = np.where(points > 0, BLUE, ORANGE)
    bars = {"orientation": "h", "texttemplate": "%{x:+.1f}", "textposition": "outside", "cliponaxis": False}
    chart.add_bar(x=points, y=texts(points.index), marker_color=colors, hoverinfo="skip", **bars)
    rule(chart, "x")
    reach = 1.25 * max(points.abs().max(), 1)
    return chart.update_layout(yaxis_autorange="reversed", xaxis_range=[-reach, reach], margin_t=0)
