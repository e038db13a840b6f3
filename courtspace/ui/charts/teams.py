"""Charts of teams: standings, the map, a path through a season and a profile."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb, sample_colorscale, unlabel_rgb

from courtspace.ui.charts import BLUE, GOLD, GREY, ORANGE, SERIES, SKY, faint, figure, texts

BADGE, MAP_SIZE = 36, np.array([820, 520])  # pixels
SCALE = [[0, "#2166AC"], [0.5, "#E8E8E8"], [1, "#C25200"]]
PATH_FRAMES = 30


def standings(rows: pd.DataFrame) -> go.Figure:
    chart = figure("", "Average margin (points a game)", 340)
    return chart.add_bar(
        x=np.arange(len(rows)),
        y=rows.margin,
        marker={"color": rows.color, "line": {"color": GREY, "width": 0.5}},
        customdata=np.column_stack([texts(rows.name), rows.wins, rows.losses]),
        hovertemplate="%{customdata[0]}, %{customdata[1]}–%{customdata[2]}: %{y:+.1f}<extra></extra>",
    ).update_layout(
        margin_t=10, xaxis={"tickvals": np.arange(len(rows)), "ticktext": texts(rows.abbreviation), "tickfont_size": 11}
    )


def _ink(color: str) -> str:
    """Black or white, whichever reads better on a colour."""
    red, green, blue = hex_to_rgb(color) if color.startswith("#") else unlabel_rgb(color)
    return "#111111" if 0.299 * red + 0.587 * green + 0.114 * blue > 150 else "#FFFFFF"


def _bounds(points: np.ndarray) -> np.ndarray:
    """(low or high, axis), with room for a badge."""
    low, high = points.min(0), points.max(0)
    room = 0.09 * (high - low) + 1e-9
    return np.stack([low - room, high + room])


def nudge_apart(points: np.ndarray, bounds: np.ndarray, size: int = BADGE) -> np.ndarray:
    """Positions for badges, moved just enough not to cover each other."""
    scale = MAP_SIZE / (bounds[1] - bounds[0])
    jitter = np.random.default_rng(0).normal(0, 0.01, points.shape)  # so that two on the same spot can part
    x, y = (points * scale + jitter).T
    pixels = x + 1j * y  # as complex numbers, whose difference is a direction and a distance
    for _ in range(40):
        apart = pixels[:, None] - pixels
        distance = np.abs(apart) + 1e-9
        overlap = (size + 2 - distance).clip(0)
        pixels += (apart * (overlap / distance / 3)).sum(1)
    return np.column_stack([pixels.real, pixels.imag]) / scale


def _badges(teams: pd.DataFrame, at: np.ndarray, colors: list[str], chosen: int, size: int = BADGE) -> go.Scatter:
    is_chosen = (teams.team_id == chosen).to_numpy()
    return go.Scatter(
        x=at[:, 0],
        y=at[:, 1],
        mode="markers+text",
        text=texts(teams.abbreviation),
        textfont={"color": [_ink(color) for color in colors], "size": size * 0.31, "weight": "bold"},
        marker={
            "size": size,
            "color": colors,
            "opacity": 1,
            "line": {
                "color": np.where(is_chosen, GOLD, faint(GREY, 0.7)),
                "width": np.where(is_chosen, 4, 1),
            },
        },
        unselected={"marker": {"opacity": 1}},
        customdata=[[team] for team in teams.team_id.tolist()],
        hovertext=texts(teams.hover),
        hoverinfo="text",
        showlegend=False,
    )


def _plane(labels: tuple[str, str], bounds: np.ndarray, height: int) -> go.Figure:
    chart = figure(*labels, height)
    for update, ends in zip((chart.update_xaxes, chart.update_yaxes), bounds.T):
        update(
            range=ends.tolist(),
            showticklabels=False,
            showgrid=False,
            zeroline=True,
            zerolinecolor=faint(GREY, 0.35),
        )
    return chart


def team_map(
    teams: pd.DataFrame,
    points: np.ndarray,
    labels: tuple[str, str],
    shade: pd.Series | None,
    chosen: int,
    cloud: np.ndarray,
) -> go.Figure:
    """`shade` colours the badges, by number or by group; `cloud` is where else the chosen team might stand."""
    bounds = _bounds(points)
    chart, at = _plane(labels, bounds, 620), nudge_apart(points, bounds)
    stems = np.stack([points, at, np.full_like(at, np.nan)], 1).reshape(-1, 2)
    quiet = {"hoverinfo": "skip", "showlegend": False}
    chart.add_scatter(x=stems[:, 0], y=stems[:, 1], mode="lines", line={"color": GREY, "width": 1}, **quiet)
    chart.add_scatter(
        x=cloud[:, 0], y=cloud[:, 1], mode="markers", marker={"color": faint(GOLD, 0.6), "size": 7}, **quiet
    )
    colors, key = list(teams.color), {"x": [None], "y": [None], "mode": "markers"}
    if shade is not None and pd.api.types.is_numeric_dtype(shade):
        middle, reach = shade.mean(), (shade - shade.mean()).abs().max() + 1e-9
        colors = sample_colorscale(SCALE, ((shade - middle) / reach / 2 + 0.5).fillna(0.5).tolist())
        bar = {"title": {"text": shade.name, "side": "right"}, "thickness": 12, "len": 0.6}
        scale = {
            "colorscale": SCALE,
            "cmin": middle - reach,
            "cmax": middle + reach,
            "color": [middle],
            "colorbar": bar,
        }
        chart.add_scatter(marker=scale, **key, **quiet)
    elif shade is not None:
        groups = shade.fillna("Unknown")
        palette = dict(zip(sorted(groups.unique()), SERIES * len(groups)))
        colors = list(groups.map(palette))
        chart.update_layout(legend_title_text=texts([shade.name])[0])
        for group, color in palette.items():
            chart.add_scatter(name=texts([group])[0], marker={"color": color, "size": 12}, **key)
    return chart.add_trace(_badges(teams, at, colors, chosen)).update_layout(dragmode=False)


def season_path(
    teams: pd.DataFrame, paths: pd.DataFrame, labels: tuple[str, str], chosen: int, changes: pd.DataFrame
) -> go.Figure:
    """Every team moving through the season, with the chosen one's trail. `paths` has team_id, game_date, x and y."""
    # The frames begin once every team has a point, so that none is shown where it stood only later.
    wide = paths.pivot_table(["x", "y"], "game_date", "team_id").ffill().dropna()
    teams = teams[teams.team_id.isin(paths.team_id)]
    dates = wide.index[np.unique(np.linspace(0, len(wide) - 1, PATH_FRAMES).round().astype(int))]
    own = paths[paths.team_id == chosen]
    marked = own[own.game_date.isin(changes.game_date[changes.team_id == chosen])]
    own = pd.concat([own.iloc[::-4], marked]).sort_values("game_date")  # every game would be a scribble
    bounds = _bounds(paths[["x", "y"]].to_numpy())

    places = np.stack([wide[axis].loc[dates, teams.team_id].to_numpy() for axis in "xy"], 2)

    def positions(number: int) -> list[np.ndarray]:
        """Of the trail, the badges and the flags."""
        trail, flags = (rows[["x", "y"]].to_numpy()[rows.game_date <= dates[number]] for rows in (own, marked))
        return [trail, nudge_apart(places[number], bounds, 26), flags]

    trail, at, flags = positions(-1)
    badges = _badges(teams, at, list(teams.color), chosen, 28)
    badges.marker.opacity = np.where(teams.team_id == chosen, 1, 0.55)
    line, days = {"color": GOLD, "width": 3, "shape": "spline"}, own.game_date.dt.strftime("%d %b")
    star = {"symbol": "star", "size": 22, "color": ORANGE, "line": {"color": "white", "width": 1}}
    traces = [
        go.Scatter(
            x=trail[:, 0], y=trail[:, 1], line=line, mode="lines", hovertext=days, hoverinfo="text", name="Path"
        ),
        badges,
        go.Scatter(x=flags[:, 0], y=flags[:, 1], marker=star, mode="markers", name="Regime change", hoverinfo="name"),
    ]

    def go_to(frames: list[str | None] | None, milliseconds: int) -> dict[str, object]:
        timing = {
            "frame": {"duration": milliseconds, "redraw": False},
            "transition": {"duration": milliseconds, "easing": "linear"},
        }
        return {"method": "animate", "args": [frames, timing | {"mode": "immediate"}]}

    names = [f"{date:%d %b}" for date in dates]
    chart = _plane(labels, bounds, 680).add_traces(traces)
    chart.frames = [
        {
            "name": name,
            "data": [{"x": points[:, 0].tolist(), "y": points[:, 1].tolist()} for points in positions(number)],
        }
        for number, name in enumerate(names)
    ]
    buttons = [{"label": "▶ Play", **go_to(None, 300)}, {"label": "Pause", **go_to([None], 0)}]
    steps = [{"label": name, **go_to([name], 0)} for name in names]
    return chart.update_layout(
        updatemenus=[
            {
                "type": "buttons",
                "direction": "left",
                "buttons": buttons,
                "x": 1,
                "y": 1,
                "yanchor": "bottom",
                "showactive": False,
            }
        ],
        sliders=[{"steps": steps, "active": len(steps) - 1, "y": -0.08, "currentvalue": {"visible": False}}],
    )


def profile(rows: pd.DataFrame) -> go.Figure:
    """Each `statistic` as its distance `z` from the league's mean, labelled with its `value`."""
    chart = figure("Standard deviations", "", 430)
    chart.add_bar(
        x=rows.z,
        y=[f"{name}  <b>{value:.1f}</b>" for name, value in zip(rows.statistic, rows.value)],
        orientation="h",
        marker_color=np.where(rows.z > 0, ORANGE, BLUE),
        hovertemplate="%{y}: %{x:+.1f}<extra></extra>",
    )
    return chart.update_layout(yaxis_autorange="reversed", margin_t=0)


def coverage(seasons: pd.DataFrame) -> go.Figure:
    """Each season's games by how much is known of them, and those that are missing."""
    chart = figure("", "Games", 260)
    known = seasons[["with_lineups", "with_boxes"]].max(axis=1)
    parts = {
        "With lineups": (seasons.with_lineups, BLUE),
        "Box score only": (known - seasons.with_lineups, SKY),
        "Result only": (seasons.games - known, GREY),
        "Missing": (seasons.missing.fillna(0), ORANGE),
    }
    for name, (games, color) in parts.items():
        if games.any():
            chart.add_bar(x=seasons.season, y=games, name=name, marker_color=color, hovertemplate="%{y:,}")
    layout: dict[str, object] = {
        "barmode": "stack",
        "hovermode": "x unified",
        "showlegend": True,
        "legend_traceorder": "normal",
    }
    layout["xaxis_tickangle"] = -45 if len(seasons) > 12 else None
    return chart.update_layout(xaxis_type="category", bargap=max(0.2, 1 - len(seasons) / 10), **layout)
