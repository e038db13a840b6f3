"""The home page, from top to bottom."""

import streamlit as st

from courtspace import access
from courtspace.ui import widgets
from courtspace.ui.charts import teams
from courtspace.ui.data import load
from courtspace.ui.frame import link
from courtspace.ui.home import findings
from courtspace.ui.page_states import HomeState
from courtspace.ui.view import View
from modeling.api import catalogue, data
from modeling.api.runs import stale_requests


def show(view: View, state: HomeState) -> None:
    offers_to_load = view.simulated and access.is_editor() and view.target.writable
    if not offers_to_load:
        with st.container():
            load.report(view)
    with st.columns(4)[0]:
        season = view.choose_season(state.season)
    _standings(view, season)
    view.hold(catalogue.current_runs(view.runs, season))
    findings.show(view, season)

    if stale := stale_requests(view.runs):
        link("Training", f"{len(stale)} runs are stale: their data or their model has changed. Bring them up to date")

    if offers_to_load:
        st.subheader("Load NBA seasons", anchor=False)
        if view.demo_chosen:
            load.leave_the_demo()
        else:
            load.show(view, state)
    _what_is_loaded(view)


def _standings(view: View, season: str) -> None:
    table = view.read(data.standings, season)
    if len(table):
        top = table.iloc[0]
        record = f"{top.wins}–{top.losses}, by {top.margin:+.1f} points a game"
        widgets.finding(f"The {top['name']} lead {season} in average margin: {record}.")
        widgets.wide_chart(teams.standings(table), "standings")


def _what_is_loaded(view: View) -> None:
    st.subheader("What is loaded", anchor=False)
    seasons = view.seasons
    rows = seasons.assign(first=seasons.first_date.dt.date, last=seasons.last_date.dt.date)[::-1]
    counts: dict[str, widgets.Column] = {"games": ("Games", "%,d"), "with_lineups": ("With lineups", "%,d")}
    st.write(f"{seasons.games.sum():,} games, of which {seasons.with_lineups.sum():,} have lineups.")
    widgets.table(rows.head(5), {"season": "Season", **counts, "first": "From", "last": "To"}, "seasons")
    link("Data", "See every season, load NBA seasons or import files" if access.is_editor() else "See every season")
