"""The form that asks for training."""

import streamlit as st

from courtspace.ui.controls import choose, choose_many
from courtspace.ui.page_states import TrainingState
from courtspace.ui.training import settings
from courtspace.ui.view import View
from courtspace.ui.widgets import errors_shown
from modeling import api
from modeling.models.specs import PRESETS
from modeling.runs.coverage import is_served
from modeling.runs.estimates import estimate_seconds
from modeling.runs.queue import Work
from modeling.runs.registry import MODELS
from modeling.runs.request import Request, plan

SETTLED = "Quick uses settled settings and one seed. Full runs the whole search, with several seeds."


def duration(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def show(view: View, state: TrainingState) -> None:
    columns, seasons = st.columns([5, 4, 2]), view.seasons.season.tolist()[::-1]
    latest = next((season for season in seasons if any(run.season == season for run in view.runs)), seasons[0])
    usual = [
        name
        for name in [*api.default_models("lineup"), *api.default_models("game")]
        if is_served(MODELS[name], latest, view.seasons)
    ]
    with columns[0]:
        models = choose_many(state.models, "Models", list(MODELS), usual[:1])
    with columns[1]:
        chosen = choose_many(state.seasons, "Seasons", seasons, [latest])
    with columns[2]:
        preset = choose(state.preset, "Preset", PRESETS, name=str.capitalize, look="buttons")
    changes = {model: settings.show(state, model, preset) for model in models}
    with errors_shown():
        requests = [Request(model, season, preset, changes[model]) for model in models for season in sorted(chosen)]
        if requests and not any(request.changes for request in requests):
            requests = plan(models, chosen, preset)
        seconds = estimate_seconds(requests, view.runs, dict(zip(view.seasons.season, view.seasons.games)))
        row = st.container(horizontal=True, vertical_alignment="center")
        pressed = row.button("Train", type="primary", icon=":material/play_arrow:", disabled=not requests)
        cost = f"About {duration(seconds)}." if seconds else "Already trained, so it returns at once." * bool(requests)
        row.caption(f"{cost} {SETTLED}")
        if pressed:
            view.submit(Work(requests=requests))
