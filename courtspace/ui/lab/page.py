"""The Lineup Lab page, from top to bottom."""

import streamlit as st

from courtspace.ui.controls import choose
from courtspace.ui.lab import changes, evidence, trade
from courtspace.ui.lab.scenario import Scenario
from courtspace.ui.page_states import LabState
from courtspace.ui.view import View
from modeling.api import catalogue
from modeling.api.lineups import lineup_runs
from modeling.api.models import Request

QUESTIONS = {
    "swap": ("Swap", changes.swap),
    "replace": ("Replacements", changes.replacements),
    "best": ("Best fives", changes.best_fives),
    "real": ("Is it real?", evidence.is_it_real),
    "splits": ("With and without", evidence.with_and_without),
    "shapley": ("Contributions", evidence.contributions),
    "trade": ("Trade or absence", trade.trade),
    "check": ("Does it work?", evidence.validation),
}


def show(view: View, state: LabState) -> None:
    controls = st.columns([2, 4, 3])
    with controls[0]:
        season = view.lineup_season(state.season)
    runs = lineup_runs(view.runs, season)
    if not runs:
        why = f"No lineup model is up to date for {season}."
        model = catalogue.usual_model("lineup", season, view.seasons)
        view.offer(why, f"Train {model}", [Request(model, season)])
        return
    view.hold(runs.values())
    lab, teams = view.lab(season), view.team_names(season)
    teams = teams[teams.index.isin(lab.fives.team_id)]
    with controls[1]:
        team = choose(state.team, "Team", teams.index.tolist(), int(lab.fives.team_id.iloc[0]), teams.name.get)
    with controls[2]:
        run = view.choose_run(state.model, runs.values())
    question = choose(state.question, "Question", list(QUESTIONS), name=lambda key: QUESTIONS[key][0], look="buttons")
    _, answer = QUESTIONS[question]
    chosen_first = {catalogue.label(run): run} | runs
    answer(Scenario(view, state, lab, chosen_first, teams, team))
