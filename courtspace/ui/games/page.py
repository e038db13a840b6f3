"""The Games page, from top to bottom."""

import streamlit as st

from courtspace import access
from courtspace.ui import widgets
from courtspace.ui.frame import link
from courtspace.ui.games import ahead, past
from courtspace.ui.page_states import GamesState
from courtspace.ui.view import View
from modeling.api import abilities, catalogue
from modeling.api.models import FORECAST, FORECAST_TIPOFF, Request


def show(view: View, state: GamesState) -> None:
    first, *others = st.columns([2, 3, 4])
    with first:
        season = view.choose_season(state.season)
    runs = catalogue.default_first(view.runs, season, "game")
    forecast = next(filter(abilities.forecasts_any_matchup, runs), None)
    if forecast:
        ahead.show(view, state, forecast, others)
    else:
        _explain_missing_forecast(view, season, has_game_model=bool(runs))
    if not runs:
        return
    view.hold(runs)
    st.subheader("Past games", anchor=False)
    controls = st.columns(3)
    with controls[0]:
        run = view.choose_run(state.model, runs)
    with controls[1]:
        team = view.choose_team(state.team, season)
    past.forecasts(view, run, team, st.write if forecast else widgets.finding)
    tipoff = FORECAST_TIPOFF.name
    if forecast and access.is_editor() and all(each.model != tipoff for each in runs):
        link("Training", f"{tipoff} also knows the ten starters. Train it", models=tipoff, season=season)
    past.betting(view, run, team)


def _explain_missing_forecast(view: View, season: str, has_game_model: bool) -> None:
    if view.can_train(FORECAST.name, season):
        why = f"The forecast is not trained for {season}."
        view.offer(why, "Train the forecast", [Request(FORECAST.name, season)])
    elif has_game_model:
        st.info(f"Forecasting any matchup needs play-by-play, and {season} has none. Add it on the Data page.")
    else:
        model = catalogue.usual_model("game", season, view.seasons)
        view.offer(f"No game model is trained for {season}.", f"Train {model}", [Request(model, season)])
