"""The networks' real gains beside the power study: are interactions absent, or too small to see?"""

import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import estimates, rule
from courtspace.ui.controls import choose
from courtspace.ui.page_states import ComparisonState
from courtspace.ui.view import View
from modeling.api import catalogue, comparison
from modeling.api.models import POWER, Request
from modeling.api.runs import Run
from modeling.api.workspaces import season_span

RIVALS = {"part": "Its own additive part", "rung": "Its additive rung"}


def _power_chart(rows: pd.DataFrame, real: pd.Series) -> None:
    series = {name: some.assign(x=some["size"]) for name, some in rows.groupby("network")}
    axis = "Size of a pair's effect (points per 100 possessions)"
    figure = estimates.lines(series, axis, "Gain in possession skill", "+.2f", zero=True)
    for line in figure.data:
        if line.name in real:
            rule(figure, "y", real[line.name], color=line.line.color, dash="dot", width=1.5)
    widgets.chart(figure)


def show(view: View, state: ComparisonState, runs: tuple[Run, ...], seasons: list[str]) -> None:
    season, headline = season_span(seasons), st.container()
    against = choose(state.rival, "Hold each network against", list(RIVALS), name=RIVALS.__getitem__, look="buttons")
    st.caption(
        "A network can beat its additive rung (additive, ridge or dynamic) without any "
        "interactions, for instance by telling offense from defense. Only interactions can beat its own additive part."
    )
    real = view.ask(comparison.interaction_gains, runs)
    real = real[real.against == against]
    columns: dict[str, widgets.Column] = {"network": "Network", "value": (f"Gain in {season}", "%+.3f")}
    columns |= {"low": ("95% low", "%+.3f"), "high": ("95% high", "%+.3f")}
    with headline:
        clear = " and ".join(real.network[real.low > 0]) or "no network"
        told = f"On the {season} holdout, {clear} shows a clear gain over {RIVALS[against].lower()}."
        widgets.finding(told if len(real) else "Are interactions absent, or too small to see? Train a network to ask.")

    if studies := catalogue.by_season(view.runs, POWER.name):
        study = min(studies.values(), key=lambda run: run.preset)
        view.hold([study])
        curves, sizes = view.ask(comparison.power_study, study, against)
        for column, (length, rows) in zip(st.columns(sizes.shape[1]), curves.groupby("seasons")):
            amount, first = "1 season" if length == 1 else f"{length} seasons", sizes[length].min()
            columns[str(length)] = (f"Smallest effect found in {amount}", "%g")
            seen = f"effects of {first:g} and up are found" if pd.notna(first) else "none of these sizes is found"
            with column:
                st.markdown(f"**With {amount} simulated, {seen}**")
                _power_chart(rows, real.set_index("network").value)
        real = real.merge(sizes.rename(columns=str).reset_index(), "outer")
        st.caption(
            f"Dotted lines are the gains on the {season} holdout. Size is the standard deviation of what two teammates "
            "add together on offense. An effect is found when the gain's 95% interval is above zero in most simulated "
            "leagues, at that size and every larger one. No gain in real games speaks against effects that large, "
            "and says nothing of smaller ones."
        )
    if len(real):
        widgets.table(real, columns, "interactions")
    if not studies:
        why = "The power study plants pair effects in simulated leagues, to see how large they must be to be found."
        view.offer(f"{why} It takes a few minutes.", "Run the power study", [Request(POWER.name, seasons[-1])])
