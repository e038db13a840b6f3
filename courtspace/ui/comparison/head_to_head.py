"""Two runs on the same games: the verdict, and where the difference arises."""

from collections.abc import Iterable

import pandas as pd
import streamlit as st

from courtspace.ui import leaderboard, widgets
from courtspace.ui.charts import estimates
from courtspace.ui.controls import choose
from courtspace.ui.page_states import ComparisonState
from courtspace.ui.state import Choice
from courtspace.ui.view import View
from modeling import api
from modeling.api.comparison import GROUPINGS, game_groups
from modeling.evaluation import diagnostics
from modeling.evaluation.calibration import reliability
from modeling.evaluation.leaderboard import RANKED_BY, ranking_metric
from modeling.store import league
from modeling.store.runs import Run

LOSSES = {"lineup": "Squared error avoided", "game": "Brier avoided, summed"}


def _calibration(pair: dict[str, pd.DataFrame], family: str) -> None:
    columns, axes, spec = (
        ("probability", "home_won"),
        ("Forecast chance of a home win", "Share that the home side won"),
        ".0%",
    )
    if family == "lineup":
        columns, axes, spec = (
            ("predicted_margin", "margin"),
            ("Predicted home margin (points)", "Actual margin"),
            "+.0f",
        )
    series = {name: reliability(*(rows[column] for column in columns)) for name, rows in pair.items()}
    chart = estimates.lines(series, *axes, spec).update_xaxes(tickformat=spec)
    widgets.chart(estimates.diagonal(chart, pd.concat(series.values()).x))


def show(
    view: View,
    state: ComparisonState,
    runs: tuple[Run, ...],
    family: str,
    cohort: str,
    also: tuple[str, ...],
    board: pd.DataFrame,
) -> None:
    if len(board) < 2:
        st.info("Train a second model to hold two against each other.")
        return
    recipes = {api.label(run): api.recipe(run) for run in runs}

    def choose_model(choice: Choice[str], title: str, labels: Iterable[str], default: str) -> str:
        """The link holds a run's recipe, which outlives a new name."""
        by_recipe = {recipes.get(label, label): label for label in sorted(labels)}
        return by_recipe[choose(choice, title, list(by_recipe), recipes.get(default, default), by_recipe.__getitem__)]

    reference = board.reference.iloc[0]
    left, right, _ = st.columns(3)
    with left:
        first = choose_model(state.challenger, "This", board.label, board.label[board.label != reference].iloc[0])
    with right:
        second = choose_model(state.reference, "Against", set(board.label) - {first}, reference)
    widgets.finding(leaderboard.sentence(view.read(api.compare, runs, cohort, second, also), family, first))

    scores, metric, (unit, spec) = (
        view.read(api.common_scores, runs, cohort, also),
        ranking_metric(family),
        leaderboard.UNITS[family],
    )
    order = view.read(league.results).game_id
    pair = {name: scores[name].loc[order[order.isin(scores[name].index)]] for name in (first, second)}
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Gain through the season**")
        running = {f"{first} over {second}": diagnostics.cumulative_gain(pair[first], pair[second], metric)}
        widgets.chart(
            estimates.lines(running, "Games, in order", LOSSES[family], "+,.0f", zero=True).update_traces(
                mode="lines", selector={"mode": "lines+markers"}
            )
        )
    with right:
        st.markdown("**Calibration**: a calibrated model follows the grey line")
        _calibration(pair, family)

    grouping = choose(state.grouping, "Errors by", GROUPINGS, name=str.capitalize, look="buttons")
    groups = view.read(game_groups, grouping)
    rows = diagnostics.by_group(pair[first], pair[second], metric, groups[groups.index.isin(pair[first].index)])
    rows = rows.sort_values("value", ascending=False) if grouping == "team" else rows
    if len(rows):
        widgets.chart(estimates.dots(rows, f"Gain of {first} ({unit}), with its 95% interval", spec))
        level = leaderboard.METRICS[RANKED_BY[family]][1] or ""
        columns: dict[str, widgets.Column] = {
            "label": grouping.capitalize(),
            "games": "Games",
            "first": (first, level),
            "second": (second, level),
        }
        columns |= {"value": ("Gain", f"%{spec}"), "low": ("95% low", f"%{spec}"), "high": ("95% high", f"%{spec}")}
        widgets.table(rows, columns, "errors")
    st.caption(
        f"Groups of fewer than {diagnostics.FEWEST_GAMES} games are left out. Among many groups, about "
        "one in twenty stands out by luck."
    )

    settings = {name(run): {"model": run.model} | run.settings for run in runs for name in (api.label, api.recipe)}
    if first in settings and second in settings:
        st.markdown("**Settings that differ**")
        differing = diagnostics.differing_settings(settings[first], settings[second])
        widgets.table(differing, {"setting": "Setting", "first": first, "second": second}, "settings")
