"""The Model Comparison page, from top to bottom."""

import pandas as pd
import streamlit as st

from courtspace.ui import leaderboard, widgets
from courtspace.ui.comparison import claims, head_to_head, inside, interactions
from courtspace.ui.controls import choose, choose_many
from courtspace.ui.page_states import ComparisonState
from courtspace.ui.view import View
from modeling.api import catalogue, comparison, data
from modeling.api.runs import Run

FAMILIES = {"lineup": "Lineup models", "game": "Game models"}
COHORTS = {
    "holdout": "Holdout (last 15%)",
    "playoffs": "Playoffs",
    "preseason": "From last season",
    "regular": "Regular season",
}
VIEWS = {"board": "Leaderboard", "pair": "Head to head", "inside": "Inside a run"}
LAST_VIEW = {"lineup": {"interactions": "Are there interactions?"}, "game": {"claims": "Do embeddings help?"}}


def show(view: View, state: ComparisonState) -> None:
    controls, with_lineups = st.columns([3, 3.6, 3, 3]), data.seasons_with_lineups(view.seasons)
    with controls[1]:
        usual_family = "lineup" if with_lineups else "game"
        family = choose(state.family, "Kind", list(FAMILIES), usual_family, FAMILIES.__getitem__, "buttons")
    possible = with_lineups if family == "lineup" else view.seasons.season.tolist()
    if not possible:
        st.info("Lineup models need play-by-play, and only game results are loaded. Add it on the Data page.")
        return
    fresh = catalogue.current_runs(view.runs, family=family)
    trained = sorted({run.season for run in fresh} & set(possible))
    with controls[0]:
        usual_season = catalogue.latest_telling_season(trained, view.seasons) if trained else possible[-1]
        seasons = view.choose_seasons(state.season, possible, trained, usual_season)
    with controls[2]:
        cohort = choose(state.cohort, "Games", comparison.COHORTS[family], name=COHORTS.__getitem__)
    runs = tuple(run for run in fresh if run.season in seasons)
    view.hold(runs)
    board = view.read(comparison.compare, runs, cohort)
    also: tuple[str, ...] = ()
    if board.empty:
        if runs:
            st.info(
                "No trained model predicts these games. A holdout needs 40 games, playoffs must be loaded, and a "
                "prediction from last season needs that season."
            )
        _offer_missing(view, runs, seasons, family)
        return
    if family == "game":
        with controls[3]:
            also = _choose_sources(view, state, seasons, cohort, board)
        board = view.read(comparison.compare, runs, cohort, None, also)

    views = VIEWS | LAST_VIEW[family]
    match choose(state.view, "View", list(views), name=views.__getitem__, look="buttons"):
        case "board":
            widgets.finding(leaderboard.sentence(board, family))
            leaderboard.draw(board, family, "leaderboard")
            _offer_missing(view, runs, seasons, family)
        case "pair":
            head_to_head.show(view, state, runs, family, cohort, also, board)
        case "inside":
            inside.show(view, state, runs, family, cohort)
        case "interactions":
            interactions.show(view, state, runs, seasons)
        case "claims":
            claims.show(view, runs)


def _offer_missing(view: View, runs: tuple[Run, ...], seasons: list[str], family: str) -> None:
    missing = catalogue.missing_requests(runs, family, seasons, view.seasons)
    if missing:
        stale = {run.model for season in seasons for run in catalogue.outdated_runs(view.runs, season)}
        names = dict.fromkeys(request.model for request in missing)
        listed = ", ".join(
            f"{name} (stale: its data or its model has changed)" if name in stale else name for name in names
        )
        view.offer(f"Not on this leaderboard: {listed}.", "Train what is missing", missing)


def _choose_sources(
    view: View, state: ComparisonState, seasons: list[str], cohort: str, board: pd.DataFrame
) -> tuple[str, ...]:
    """Lines and outside forecasts that cover only some games narrow the leaderboard, so they join on request."""
    sources = view.read(comparison.outside_scores, tuple(seasons), cohort)
    partial = [name for name in sources if name not in set(board.label)]
    return tuple(choose_many(state.outside_sources, "Add, on the games that it covers", partial)) if partial else ()
