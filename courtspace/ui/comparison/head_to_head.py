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
from modeling.api import catalogue, comparison
from modeling.api.comparison import GROUPINGS, RANKED_BY, HeadToHead
from modeling.api.runs import Run

LOSSES = {"lineup": "Squared error avoided", "game": "Brier avoided, summed"}
CALIBRATION_AXES = {  # the two titles, and the format of their numbers
    "lineup": ("Predicted home margin (points)", "Actual margin", "+.0f"),
    "game": ("Forecast chance of a home win", "Share that the home side won", ".0%"),
}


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
    recipes = {catalogue.label(run): catalogue.recipe(run) for run in runs}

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
    widgets.finding(leaderboard.sentence(view.read(comparison.compare, runs, cohort, second, also), family, first))

    scores = view.read(comparison.common_scores, runs, cohort, also)
    pair = HeadToHead.of(family, scores[first], scores[second], view.read(comparison.game_order))
    left, right = st.columns(2, gap="large")
    with left:
        _running_gain(pair, first, second)
    with right:
        _calibration(pair, first, second)
    _errors_by_group(view, state, pair, first, second)
    differing = comparison.differing_settings(runs, first, second)
    if differing is not None:
        st.markdown("**Settings that differ**")
        widgets.table(differing, {"setting": "Setting", "first": first, "second": second}, "settings")


def _running_gain(pair: HeadToHead, first: str, second: str) -> None:
    st.markdown("**Gain through the season**")
    series = {f"{first} over {second}": pair.running_gain()}
    chart = estimates.lines(series, "Games, in order", LOSSES[pair.family], "+,.0f", zero=True)
    widgets.chart(chart.update_traces(mode="lines", selector={"mode": "lines+markers"}))


def _calibration(pair: HeadToHead, first: str, second: str) -> None:
    st.markdown("**Calibration**: a calibrated model follows the grey line")
    predicted, actual, spec = CALIBRATION_AXES[pair.family]
    series = dict(zip((first, second), pair.calibration()))
    chart = estimates.lines(series, predicted, actual, spec).update_xaxes(tickformat=spec)
    widgets.chart(estimates.diagonal(chart, pd.concat(series.values()).x))


def _errors_by_group(view: View, state: ComparisonState, pair: HeadToHead, first: str, second: str) -> None:
    grouping = choose(state.grouping, "Errors by", GROUPINGS, name=str.capitalize, look="buttons")
    rows = pair.gain_by_group(view.read(comparison.game_groups, grouping))
    if grouping == "team":
        rows = rows.sort_values("value", ascending=False)
    unit, spec = leaderboard.UNITS[pair.family]
    if len(rows):
        widgets.chart(estimates.dots(rows, f"Gain of {first} ({unit}), with its 95% interval", spec))
        level = leaderboard.METRICS[RANKED_BY[pair.family]][1] or ""
        columns: dict[str, widgets.Column] = {
            "label": grouping.capitalize(),
            "games": "Games",
            "first": (first, level),
            "second": (second, level),
        }
        columns |= {"value": ("Gain", f"%{spec}"), "low": ("95% low", f"%{spec}"), "high": ("95% high", f"%{spec}")}
        widgets.table(rows, columns, "errors")
    st.caption(
        f"Groups of fewer than {comparison.FEWEST_GAMES} games are left out. Among many groups, about "
        "one in twenty stands out by luck."
    )
