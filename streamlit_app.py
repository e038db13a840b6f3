"""Home: what is loaded, what was found, and where to go next."""

import streamlit as st

from courtspace import access
from courtspace.ui import leaderboard, widgets
from courtspace.ui.charts import teams
from courtspace.ui.data import load
from courtspace.ui.frame import link, page
from courtspace.ui.page_states import HomeState
from courtspace.ui.view import View
from modeling import api
from modeling.api.players import rated_through
from modeling.runs.catalogue import starting_requests
from modeling.runs.request import stale_requests
from modeling.store import league
from modeling.store.runs import load_table


def findings(view: View, season: str) -> None:
    cards: list[tuple[str, str, str, dict[str, str]]] = []
    if run := next(iter(api.lineup_runs(view.runs, season).values()), None):
        best = view.ask(load_table, run.run_id, "player_ratings").nlargest(3, "rating")
        names = view.read(league.players)
        leaders = ", ".join(f"{names[row.player_id]} ({row.rating:+.1f})" for row in best.itertuples())
        spread = f", each give or take {best.rating_error.mean():.1f}" if best.rating_error.notna().all() else ""
        text = f"{leaders}, in net points per 100 possessions under {api.label(run)}{spread}."
        if through := view.read(rated_through, run):
            text += f" As they stood after the games of {widgets.long_date(through)}."
        cards.append(("Highest-rated players", text, "Players", {}))
    for family, title in (("lineup", "Lineup models"), ("game", "Game forecasts")):
        if len(board := leaderboard.load(view, season, family)):
            cards.append((title, leaderboard.sentence(board, family), "Model Comparison", {"family": family}))
    if not cards:
        first = view.read(starting_requests, season)
        view.offer(f"Nothing is trained for {season} yet.", "Train the first models", first)
        return
    for column, (title, text, target, parameters) in zip(st.columns(len(cards), border=True), cards):
        with column:
            st.markdown(f"**{title}**", help=leaderboard.EXPLANATIONS.get(parameters.get("family", "")))
            st.markdown(widgets.plain(text))
            link(target, season=season, **parameters)


with page("Home", HomeState) as (view, state):
    seasons = view.seasons
    offers_to_load = view.simulated and access.is_editor() and view.target.writable
    if not offers_to_load:
        with st.container():
            load.report(view)
    with st.columns(4)[0]:
        season = view.choose_season(state.season)
    table = view.read(league.standings, season)
    if len(table):
        top = table.iloc[0]
        record = f"{top.wins}–{top.losses}, by {top.margin:+.1f} points a game"
        widgets.finding(f"The {top['name']} lead {season} in average margin: {record}.")
        widgets.wide_chart(teams.standings(table), "standings")
    view.hold(api.current_runs(view.runs, season))
    findings(view, season)

    if stale := stale_requests(view.runs):
        link("Training", f"{len(stale)} runs are stale: their data or their model has changed. Bring them up to date")

    if offers_to_load:
        st.subheader("Load NBA seasons", anchor=False)
        if view.demo_chosen:
            load.leave_the_demo()
        else:
            load.show(view, state)
    st.subheader("What is loaded", anchor=False)
    rows = seasons.assign(first=seasons.first_date.dt.date, last=seasons.last_date.dt.date)[::-1]
    counts: dict[str, widgets.Column] = {"games": ("Games", "%,d"), "with_lineups": ("With lineups", "%,d")}
    st.write(f"{seasons.games.sum():,} games, of which {seasons.with_lineups.sum():,} have lineups.")
    widgets.table(rows.head(5), {"season": "Season", **counts, "first": "From", "last": "To"}, "seasons")
    link("Data", "See every season, load NBA seasons or import files" if access.is_editor() else "See every season")
