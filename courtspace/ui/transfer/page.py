"""The Transfer Learning page, from top to bottom."""

import streamlit as st

from courtspace.ui.page_states import TransferState
from courtspace.ui.transfer import curves, widths
from courtspace.ui.view import POOLED, View
from modeling.api import catalogue
from modeling.api.models import TRANSFER, WIDTH_SWEEP, Request
from modeling.api.transfer import seasons_with_a_predecessor

MOST_SEASONS = 5


def show(view: View, state: TransferState) -> None:
    possible = seasons_with_a_predecessor(view.seasons.season.tolist())
    if not possible:
        st.info("Transfer learning starts from the season before, so it needs two seasons in a row. Import one more.")
        return
    trained = catalogue.by_season(view.runs, TRANSFER.name)
    with st.columns(4)[0]:
        default = POOLED if len(trained) > 1 else next(iter(trained), possible[-1])
        seasons = view.choose_seasons(state.season, possible, list(trained), default)
    if seasons[0] not in trained:
        view.offer(f"The walk through {seasons[0]} has not been run.", "Run it", [Request(TRANSFER.name, seasons[0])])
        return
    runs = tuple(trained[season] for season in seasons)
    view.hold([*runs, *catalogue.by_season(view.runs, WIDTH_SWEEP.name).values()])
    curves.show_teams(view, runs)
    if missing := [season for season in possible[-MOST_SEASONS:] if season not in trained]:
        why = "One season's interval is wide, and pooling seasons narrows it."
        view.offer(why, f"Add {', '.join(missing)}", [Request(TRANSFER.name, season) for season in missing])
    curves.show_players(view, runs)
    widths.show(view, seasons)
