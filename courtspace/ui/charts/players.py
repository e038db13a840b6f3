"""Charts of players' ratings."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from courtspace.ui.charts import BLUE, GREY, SERIES, faint, figure, rule, texts
from courtspace.ui.charts.estimates import diagonal
from modeling.api.players import with_interval

PER_100 = "points per 100 possessions"


def _cloud(chart: go.Figure, x: pd.Series, y: pd.Series, names: pd.Series) -> go.Figure:
    marker = {"color": faint(BLUE, 0.45), "size": 8}
    hover = "%{text}<br>%{x:+.1f}, %{y:+.1f}<extra></extra>"
    return chart.add_scatter(
        x=x, y=y, text=texts(names), mode="markers", marker=marker, hovertemplate=hover, showlegend=False
    )


def offense_and_defense(rows: pd.DataFrame, chosen: pd.DataFrame) -> go.Figure:
    """The chosen players are coloured, and those on the edge of the cloud are named where there is room."""
    chart = _cloud(figure(f"Offense ({PER_100})", "Defense (points saved)", 500), rows.offense, rows.defense, rows.name)
    for color, player in zip(SERIES[1:], chosen.itertuples()):
        marker = {"color": color, "size": 13, "line": {"color": "white", "width": 1}}
        chart.add_scatter(
            x=[player.offense],
            y=[player.defense],
            name=texts([player.name])[0],
            mode="markers",
            marker=marker,
            hoverinfo="name",
        )
    ends = rows[["offense", "defense"]].to_numpy()
    unit = (ends - ends.mean(0)) / (np.ptp(ends, axis=0) + 1e-9)
    named: list[int] = []
    for index in np.argsort(-np.hypot(*unit.T))[:25]:
        if not any((np.abs(unit[index] - unit[other]) < [0.15, 0.05]).all() for other in named):
            named.append(index)
    edge = rows.iloc[named]
    labels = {"mode": "markers+text", "textposition": "top center", "textfont_size": 11, "cliponaxis": False}
    labels["marker"] = {"size": 14, "opacity": 0}  # lifts each name clear of its dot
    chart.add_scatter(
        x=edge.offense, y=edge.defense, text=texts(edge.name), hoverinfo="skip", showlegend=False, **labels
    )
    return rule(rule(chart, "y"), "x")


def _seconds(dates: pd.Series) -> pd.Series:
    return dates.astype("datetime64[s]").astype(int)


def paths(rows: pd.DataFrame, part: str, moves: pd.DataFrame, names: pd.Series) -> go.Figure:
    """Each player's `part` of the rating through time in its 90% band, with the dates on which he changed teams."""
    chart = figure("", f"{part.replace('rating', 'net rating').capitalize()} ({PER_100})", 420)
    for color, (player, name) in zip(SERIES[1:], names.items()):
        own = with_interval(rows[rows.player_id == player], part)
        grouped = {"legendgroup": str(player), "showlegend": False}
        band = {"x": [*own.date, *own.date[::-1]], "y": [*own.high, *own.low[::-1]]}
        chart.add_scatter(fill="toself", fillcolor=faint(color, 0.12), mode="none", hoverinfo="skip", **band, **grouped)
        line = {"line": {"color": color, "width": 2.5}, "hovertemplate": "%{y:+.1f}", "legendgroup": str(player)}
        chart.add_scatter(x=own.date, y=own[part], name=texts([name])[0], mode="lines", **line)
        his_moves = moves[moves.player_id == player]
        if len(own) and len(his_moves):
            chart.add_scatter(
                x=his_moves.first_date,
                y=np.interp(_seconds(his_moves.first_date), _seconds(own.date), own[part]),
                mode="markers+text",
                marker={"color": color, "size": 10, "symbol": "diamond", "line": {"color": GREY, "width": 1}},
                text=texts("to " + his_moves.abbreviation),
                textposition="top center",
                hoverinfo="skip",
                **grouped,
            )
    return rule(chart, "y").update_layout(hovermode="x unified", showlegend=True)


def against_truth(rows: pd.DataFrame) -> go.Figure:
    chart = diagonal(figure(f"True rating ({PER_100})", "Estimated rating"), rows.truth)
    return _cloud(chart, rows.truth, rows.rating, rows.name)
