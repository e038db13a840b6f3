"""Games: forecast any matchup, and see how past forecasts did against results and lines."""

import streamlit as st

from courtspace import access
from courtspace.ui import widgets
from courtspace.ui.frame import link, page
from courtspace.ui.games import ahead, past
from courtspace.ui.page_states import GamesState
from courtspace.ui.view import View
from modeling import api
from modeling.runs.coverage import is_served
from modeling.runs.registry import MODELS
from modeling.runs.request import Request

FORECASTS = ("forecast", "forecast-tipoff")


def show(view: View, state: GamesState) -> None:
    first, *others = st.columns([2, 3, 4])
    with first:
        season = view.choose_season(state.season)
    default = api.default_run(view.runs, season, "game")
    runs = sorted(api.current_runs(view.runs, season, "game"), key=lambda run: run != default)
    forecast = next((run for run in runs if run.model in FORECASTS), None)
    if forecast:
        ahead.show(view, state, forecast, others)
    elif is_served(MODELS["forecast"], season, view.seasons):
        view.offer(f"The forecast is not trained for {season}.", "Train the forecast", [Request("forecast", season)])
    elif runs:
        st.info(f"Forecasting any matchup needs play-by-play, and {season} has none. Add it on the Data page.")
    else:
        view.offer(f"No game model is trained for {season}.", "Train elo", [Request("elo", season)])
    if not runs:
        return
    view.hold(runs)
    st.subheader("Past games", anchor=False)
    controls = st.columns(3)
    with controls[0]:
        run = view.choose_run(state.model, runs)
    with controls[1]:
        team = view.choose_team(state.team, season)
    past.results(view, run, team, st.write if forecast else widgets.finding)
    if forecast and access.is_editor() and all(each.model != FORECASTS[1] for each in runs):
        link("Training", "forecast-tipoff also knows the ten starters. Train it", models=FORECASTS[1], season=season)
    past.betting(view, run, team)


with page("Games", GamesState) as (view, state):
    show(view, state)
