"""The form that asks for training."""

import streamlit as st

from courtspace.ui.controls import choose, choose_many
from courtspace.ui.page_states import TrainingState
from courtspace.ui.training import settings
from courtspace.ui.view import View
from courtspace.ui.widgets import errors_shown
from modeling.api.catalogue import default_models
from modeling.api.jobs import Work
from modeling.api.models import PRESETS, Request, estimate_seconds, plan, trainable_models

SETTLED = "Quick uses settled settings and one seed. Full runs the whole search, with several seeds."


def duration(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def _cost(requests: list[Request], seconds: float) -> str:
    if not requests:
        return ""
    return f"About {duration(seconds)}." if seconds else "Already trained, so it returns at once."


def show(view: View, state: TrainingState) -> None:
    columns, seasons = st.columns([5, 4, 2]), view.seasons.season.tolist()[::-1]
    latest = view.usual_season(seasons)
    usual = [name for name in [*default_models("lineup"), *default_models("game")] if view.can_train(name, latest)]
    with columns[0]:
        models = choose_many(state.models, "Models", trainable_models(), usual[:1])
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
        row.caption(f"{_cost(requests, seconds)} {SETTLED}")
        if pressed:
            view.submit(Work(requests=requests))
