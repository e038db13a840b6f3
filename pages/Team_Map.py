"""Team Map: teams placed by their learned vectors."""

import streamlit as st

from courtspace.ui.controls import choose
from courtspace.ui.frame import page
from courtspace.ui.page_states import TeamMapState
from courtspace.ui.team_map import evidence, movement, overview, profile
from courtspace.ui.team_map.overview import SHADES
from courtspace.ui.team_map.selection import Selection, name_teams, strongest_team
from courtspace.ui.view import View
from modeling import api
from modeling.runs.request import Request

MAPS = {"style": "Playing style", "embedding": "Wins only"}


def show(view: View, state: TeamMapState) -> None:
    trained = {model: api.by_season(view.runs, model) for model in MAPS}
    controls = st.columns([3, 2.2, 2.4, 3.4])
    with controls[0]:
        default = "embedding" if trained["embedding"] and not trained["style"] else "style"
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
    view.hold(runs[-1:] if model == "style" else runs)
    space = view.ask(api.style_map, runs[-1]) if model == "style" else view.ask(api.embedding_map, runs)
    named = name_teams(view, space)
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
    if model == "style":
        movement.show(view, runs[-1], chosen)
    evidence.show(chosen)
    if runs[-1].season != latest:
        view.offer(f"This map ends with {runs[-1].season}.", f"Extend it to {latest}", [Request(model, latest)])


with page("Team Map", TeamMapState) as (view, state):
    show(view, state)
