"""Brier against the width of the team embedding."""

import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import estimates
from courtspace.ui.view import View
from modeling.api.catalogue import by_season
from modeling.api.models import WIDTH_SWEEP, Request
from modeling.api.transfer import width_sweep

COLUMNS: dict[str, widgets.Column] = {
    "width": "Width",
    "parameters": ("Parameters", "%,d"),
    "brier": ("Brier", "%.4f"),
    "gain": ("Gain", "%+.4f"),
    "gain_low": ("95% low", "%+.4f"),
    "gain_high": ("95% high", "%+.4f"),
}


def show(view: View, seasons: list[str]) -> None:
    st.subheader("How wide should an embedding be?", anchor=False)
    trained = by_season(view.runs, WIDTH_SWEEP.name)
    runs = tuple(trained[season] for season in seasons if season in trained)
    if not runs:
        why = f"The widths have not been compared for {seasons[-1]}."
        view.offer(why, "Compare widths", [Request(WIDTH_SWEEP.name, seasons[-1])])
        return
    rows = view.ask(width_sweep, runs)
    narrowest, clear = rows.iloc[0], rows[rows.gain_low > 0]
    winner = "No width" if clear.empty else f"Width {clear.width[clear.brier.idxmin()]}"
    compared_in = ", ".join(run.season for run in runs)
    st.write(f"{winner} is clearly better than the narrowest, {narrowest.width:.0f}, in {compared_in}.")

    band = {"low": narrowest.brier - rows.gain_high, "high": narrowest.brier - rows.gain_low}
    curve = pd.DataFrame({"x": rows.width, "value": rows.brier, **band})
    series = {"Brier, with the 95% interval of its gap to the narrowest": curve}
    left, right = st.columns(2)
    with left:
        figure = estimates.lines(series, "Embedding width", "Brier (lower is better)", ".4f")
        widgets.chart(figure.update_xaxes(type="log", tickvals=rows.width))
    with right:
        widgets.table(rows, COLUMNS, "widths")
