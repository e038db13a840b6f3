"""A few players looked at closely: over time, under each model, and beside those who are most like them."""

import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import estimates
from courtspace.ui.charts import players as charts
from courtspace.ui.controls import choose
from courtspace.ui.page_states import PlayersState
from courtspace.ui.players import COLUMNS
from courtspace.ui.view import View
from courtspace.ui.widgets import long_date, plain
from modeling.api import catalogue, players
from modeling.api.runs import Run

PARTS = {"rating": "Net", "offense": "Offense", "defense": "Defense"}


def over_time(view: View, state: PlayersState, run: Run, names: pd.Series) -> None:
    part = choose(state.rating_part, "Over time", list(PARTS), name=PARTS.__getitem__, look="buttons")
    paths = view.ask(players.rating_paths, run)
    moves = view.read(players.team_moves, paths.date.min(), paths.date.max())
    widgets.chart(charts.paths(paths, part, moves, names))
    st.caption("Each point uses only the games before its date. Bands are 90% intervals, and diamonds mark a new team.")


def under_each_model(view: View, runs: tuple[Run, ...], player: int, name: str, day: pd.Timestamp | None) -> None:
    """At the end of the regular season, or on an earlier `day` under the models that can say."""
    if day is None:
        when, rows, undated = "at the end of the regular season", view.ask(players.across_models, runs), []
    else:
        when, rows = f"on {long_date(day)}", view.ask(players.across_models_on, runs, day)
        undated = [catalogue.label(run) for run in runs if run.run_id not in set(rows.run_id)]
    rows = rows[rows.player_id == player]
    st.markdown(f"**{plain(name)} under each model**, {when}")
    widgets.chart(estimates.dots(rows.assign(value=rows.rating), "Net rating, with its 90% interval", "+.1f"))
    seeds = {column: (column.replace("seed_", "Seed "), "%+.1f") for column in rows.filter(like="seed_")}
    figures = {key: COLUMNS[key] for key in ("rating", "low", "high")}
    widgets.table(rows, {"label": "Model", **figures, **seeds}, "by-model")
    if undated:
        st.caption(plain(f"These rate only the whole season, so they are left out: {', '.join(undated)}."))


def most_alike(view: View, run: Run, final: pd.DataFrame, player: int) -> None:
    st.markdown(
        f"**Most like {plain(final.name[player])}**, by box-score rates and ratings at the end of the regular season"
    )
    similar = players.similar_players(view.ask(players.player_profiles, run), final, player)
    widgets.table(similar, {key: COLUMNS[key] for key in ("name", "team", "offense", "defense")}, "similar-players")
