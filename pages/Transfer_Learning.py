"""Transfer Learning: how much last season helps, and for how long."""

import streamlit as st

from courtspace.ui.controls import choose
from courtspace.ui.frame import page
from courtspace.ui.page_states import TransferState
from courtspace.ui.transfer import curves, widths
from courtspace.ui.view import View
from modeling import api
from modeling.runs.request import Request
from modeling.schema.seasons import shift_season

POOLED = "pooled"
MOST_SEASONS = 5


def show(view: View, state: TransferState) -> None:
    loaded = list(view.seasons.season)
    possible = [season for season in loaded if shift_season(season, -1) in loaded]
    if not possible:
        st.info("Transfer learning starts from the season before, so it needs two seasons in a row. Import one more.")
        return
    trained = api.by_season(view.runs, "transfer")
    with st.columns(4)[0]:
        options = [POOLED] * (len(trained) > 1) + possible[::-1]
        default = POOLED if len(trained) > 1 else next(iter(trained), possible[-1])
        choice = choose(
            state.season,
            "Season",
            options,
            default,
            lambda s: f"All {len(trained)}, pooled" if s == POOLED else s,
        )
    seasons = list(trained) if choice == POOLED else [choice]
    if seasons[0] not in trained:
        view.offer(f"The walk through {choice} has not been run.", "Run it", [Request("transfer", choice)])
        return
    runs = tuple(trained[season] for season in seasons)
    view.hold([*runs, *api.by_season(view.runs, "width-sweep").values()])
    curves.show_teams(view, runs)
    if missing := [season for season in possible[-MOST_SEASONS:] if season not in trained]:
        why = "One season's interval is wide, and pooling seasons narrows it."
        view.offer(why, f"Add {', '.join(missing)}", [Request("transfer", season) for season in missing])
    curves.show_players(view, runs)
    widths.show(view, seasons)


with page("Transfer Learning", TransferState) as (view, state):
    show(view, state)
