"""The finding, and the map itself."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import teams as charts
from courtspace.ui.team_map.selection import Selection
from courtspace.ui.view import View
from modeling.api.teams import LABELS, other_places

SHADES = {
    "team": "Team",
    "net": "Strength",
    "pace": "Pace",
    "threes": "Shot mix",
    "conference": "Conference",
    "division": "Division",
    "cluster": "Cluster",
}


def show(view: View, chosen: Selection, method: str, shade: str, on_click: Callable[[int], None]) -> None:
    widgets.finding(_finding(chosen))
    space, teams = chosen.space, chosen.teams
    cloud = other_places(space, chosen.row) if method == "PCA" else np.empty((0, 2))
    figure = charts.team_map(
        teams.assign(hover=_hover_texts(teams)),
        space.positions(method)[teams.index],
        space.axis_labels(method, chosen.season),
        _shading(chosen, shade),
        chosen.team_id,
        cloud,
    )
    key = f"map around {chosen.team_id}"  # a new chart for each team, so that no earlier click stays selected

    def follow_click() -> None:
        for point in st.session_state[key].selection.points:
            if clicked := point.get("customdata"):
                team, *_ = clicked.values() if isinstance(clicked, dict) else clicked
                on_click(int(team))

    widgets.wide_chart(figure, "map", key=key, on_select=follow_click, selection_mode="points")

    notes = ["Click a team for its profile."]
    if len(cloud):
        source = "under other seeds" if space.resampled is None else "if its games were drawn again"
        notes.append(f"Gold dots show where it might stand {source}.")
    if method == "PCA":
        notes.append(f"These two axes hold {space.explained().sum():.0%} of the differences between teams.")
    if chosen.trained_on:
        notes += _notes_on_training(view, chosen)
    st.caption(widgets.plain(" ".join(notes)))


def _finding(chosen: Selection) -> str:
    nearest = chosen.space.neighbours(chosen.row, same_season=True).index[:2]
    others = " and the ".join(chosen.named.name[nearest])
    if chosen.trained_on:
        return f"By their wins in {chosen.trained_on}, the {chosen.name} sit nearest to the {others}."
    return f"In {chosen.season} the {chosen.name} play most like the {others}."


def _hover_texts(teams: pd.DataFrame) -> list[str]:
    return [
        f"{team.name}: no games in {team.season}"
        if pd.isna(team.net)
        else f"{team.name}, {team.season}: net {team.net:+z.1f}, pace {team.pace:.1f}"
        for team in teams.itertuples()
    ]


def _shading(chosen: Selection, shade: str) -> pd.Series | None:
    """What colors the badges, named by the games that it describes. None leaves them their teams' colors."""
    if shade == "team":
        return None
    if shade == "cluster":
        clusters = chosen.space.clusters(chosen.season)[chosen.teams.index]
        return clusters.rename(f"Clusters in {chosen.trained_on}" if chosen.trained_on else "Clusters")
    return chosen.teams[shade].rename(f"{LABELS.get(shade, SHADES[shade])}, {chosen.season}")


def _notes_on_training(view: View, chosen: Selection) -> list[str]:
    notes = [
        f"These are the vectors with which the network predicts {chosen.season}. It learned them from "
        f"{chosen.trained_on}, so positions, axes and clusters describe those games. The figures on hover, the colors "
        f"for strength, pace and shot mix, and the profile below are those of {chosen.season}.",
        "The network also sees form, so its vectors hold only what form misses.",
    ]
    newcomers = view.team_names(chosen.season).name.drop(chosen.teams.team_id, errors="ignore")
    if len(newcomers):
        notes.append(f"Teams without games in {chosen.trained_on} have no vector: {', '.join(newcomers)}.")
    return notes
