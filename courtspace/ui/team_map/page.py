"""The Team Map page, from top to bottom."""

import streamlit as st

from courtspace.ui.controls import choose
from courtspace.ui.page_states import TeamMapState
from courtspace.ui.team_map import evidence, movement, overview, profile
from courtspace.ui.team_map.overview import SHADES
from courtspace.ui.team_map.selection import Selection
from courtspace.ui.view import View
from modeling.api import catalogue, data
from modeling.api.models import EMBEDDING, STYLE, Request
from modeling.api.teams import embedding_map, name_teams, strongest_team, style_map

MAPS = {STYLE.name: "Playing style", EMBEDDING.name: "Wins only"}


def show(view: View, state: TeamMapState) -> None:
    trained = {model: catalogue.by_season(view.runs, model) for model in MAPS}
    controls = st.columns([3, 2.2, 2.4, 3.4])
    with controls[0]:
        default = EMBEDDING.name if trained[EMBEDDING.name] and not trained[STYLE.name] else STYLE.name
        model = choose(state.map, "Map", list(MAPS), default, MAPS.__getitem__, "buttons")
    latest = view.seasons.season.iloc[-1]
    if not trained[model]:
        view.offer(
            f"The {MAPS[model].lower()} map is not trained on these games yet.",
            "Train it",
            [Request(model, latest)],
        )
        return
    runs = tuple(trained[model].values())
    if model == STYLE.name:  # its latest run holds every season
        view.hold(runs[-1:])
        space = view.ask(style_map, runs[-1])
    else:
        view.hold(runs)
        space = view.ask(embedding_map, runs)
    named = name_teams(space, view.read(data.teams))
    with controls[1]:
        method = choose(state.projection, "Projection", ["PCA", "t-SNE"], look="buttons")
    with controls[2]:
        shade = choose(state.color, "Colour by", list(SHADES), name=SHADES.__getitem__)
    seasons = list(named.season.unique())
    season = choose(state.season, "Season", seasons, seasons[-1], look="slider")
    teams = named[named.season == season]
    with controls[3]:
        names = teams.set_index("team_id").name.sort_values()
        team = choose(state.team, "Team", names.index.tolist(), strongest_team(teams), names.get)

    chosen = Selection(space, named, season, team)
    overview.show(view, chosen, method, shade, state.team.change)
    profile.show(chosen)
    if model == STYLE.name:
        movement.show(view, runs[-1], chosen)
    evidence.show(chosen)
    if runs[-1].season != latest:
        view.offer(f"This map ends with {runs[-1].season}.", f"Extend it to {latest}", [Request(model, latest)])
