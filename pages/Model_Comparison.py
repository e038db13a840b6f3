"""Model Comparison: did the complex model beat the simple one?"""

from collections import Counter

import pandas as pd
import streamlit as st

from courtspace.ui import leaderboard, widgets
from courtspace.ui.comparison import head_to_head, inside, interactions
from courtspace.ui.controls import choose, choose_many
from courtspace.ui.frame import page
from courtspace.ui.page_states import ComparisonState
from courtspace.ui.view import View
from modeling import api
from modeling.runs.catalogue import OPENING_WEEKS
from modeling.runs.coverage import is_served
from modeling.runs.registry import MODELS
from modeling.runs.request import Request
from modeling.store.runs import Run

POOLED = "pooled"
FAMILIES = {"lineup": "Lineup models", "game": "Game models"}
COHORTS = {
    "holdout": "Holdout (last 15%)",
    "playoffs": "Playoffs",
    "preseason": "From last season",
    "regular": "Regular season",
}
VIEWS = {"board": "Leaderboard", "pair": "Head to head", "inside": "Inside a run"}
LAST_VIEW = {"lineup": {"interactions": "Are there interactions?"}, "game": {"claims": "Do embeddings help?"}}


def offer_missing(view: View, runs: tuple[Run, ...], seasons: list[str], family: str) -> None:
    trained = {(run.model, run.season) for run in runs}
    missing = [
        Request(name, season)
        for name, model in MODELS.items()
        for season in seasons
        if model.family == family and (name, season) not in trained and is_served(model, season, view.seasons)
    ]
    if missing:
        stale = {run.model for season in seasons for run in api.outdated_runs(view.runs, season)}
        names = Counter(request.model for request in missing)
        listed = ", ".join(
            f"{name} (stale: its data or its model has changed)" if name in stale else name for name in names
        )
        view.offer(f"Not on this leaderboard: {listed}.", "Train what is missing", missing)


def claims(view: View, runs: tuple[Run, ...]) -> None:
    if not (pairs := api.network_pairs(runs)):
        st.info("This needs both one-hot and embedding. Train what is missing on the leaderboard.")
        return
    found, sizes = view.ask(api.embedding_verdicts, pairs), {run.model: run.summary["parameters"] for run in pairs}
    if found:
        widgets.finding(f"Embeddings gain {found[0].interval.text('+.4f')} in Brier over one-hot teams.")
    st.write(
        "A textbook case study claims more. Here the two meet on "
        f"{', '.join(sorted({run.season for run in pairs}))}; the "
        f"embedding network has {sizes['embedding']:,} parameters and the one-hot network {sizes['one-hot']:,}."
    )
    widgets.claims(found, "embedding-claims")


def choose_sources(
    view: View, state: ComparisonState, seasons: list[str], cohort: str, board: pd.DataFrame
) -> tuple[str, ...]:
    """Lines and outside forecasts that cover only some games narrow the leaderboard, so they join on request."""
    partial = [name for name in view.read(api.outside_scores, tuple(seasons), cohort) if name not in set(board.label)]
    return tuple(choose_many(state.outside_sources, "Add, on the games that it covers", partial)) if partial else ()


def show(view: View, state: ComparisonState) -> None:
    controls, recorded = st.columns([3, 3.6, 3, 3]), view.seasons.set_index("season").with_lineups > 0
    with controls[1]:
        family = choose(
            state.family,
            "Kind",
            list(FAMILIES),
            "lineup" if recorded.any() else "game",
            FAMILIES.__getitem__,
            "buttons",
        )
    possible = [season for season in recorded.index[::-1] if family == "game" or recorded[season]]
    if not possible:
        st.info("Lineup models need play-by-play, and only game results are loaded. Add it on the Data page.")
        return
    fresh = api.current_runs(view.runs, family=family)
    trained = sorted({run.season for run in fresh} & set(possible))
    played = view.seasons.set_index("season").regular
    with controls[0]:
        options = [POOLED] * (len(trained) > 1) + possible
        season = choose(
            state.season,
            "Season",
            options,
            max(trained, key=lambda season: (played[season] >= OPENING_WEEKS, season), default=possible[0]),
            lambda s: f"All {len(trained)}, pooled" if s == POOLED else s,
        )
    with controls[2]:
        cohort = choose(state.cohort, "Games", api.COHORTS[family], name=COHORTS.__getitem__)
    seasons = trained if season == POOLED else [season]
    runs = tuple(run for run in fresh if run.season in seasons)
    view.hold(runs)
    board = view.read(api.compare, runs, cohort)
    also: tuple[str, ...] = ()
    if board.empty:
        if runs:
            st.info(
                "No trained model predicts these games. A holdout needs 40 games, playoffs must be loaded, and a "
                "prediction from last season needs that season."
            )
        offer_missing(view, runs, seasons, family)
        return
    if family == "game":
        with controls[3]:
            also = choose_sources(view, state, seasons, cohort, board)
        board = view.read(api.compare, runs, cohort, None, also)

    views = VIEWS | LAST_VIEW[family]
    match choose(state.view, "View", list(views), name=views.__getitem__, look="buttons"):
        case "board":
            widgets.finding(leaderboard.sentence(board, family))
            leaderboard.draw(board, family, "leaderboard")
            offer_missing(view, runs, seasons, family)
        case "pair":
            head_to_head.show(view, state, runs, family, cohort, also, board)
        case "inside":
            inside.show(view, state, runs, family, cohort)
        case "interactions":
            interactions.show(view, state, runs, seasons)
        case "claims":
            claims(view, runs)


with page("Model Comparison", ComparisonState) as (view, state):
    show(view, state)
