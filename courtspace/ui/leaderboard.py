"""The leaderboard as a sentence, a chart and a table. Home, Model Comparison and Training share it."""

import pandas as pd
import streamlit as st

from courtspace.ui import widgets
from courtspace.ui.charts import estimates
from courtspace.ui.view import View
from modeling.api import catalogue, comparison

UNITS = {"lineup": ("points of possession skill", "+.3f"), "game": ("Brier", "+.4f")}
COHORTS = {
    "holdout": "holdout",
    "playoffs": "playoff",
    "preseason": "regular-season",
    "regular": "regular-season",
}
METRICS: dict[str, widgets.Column] = {
    "possession_skill": (
        "Skill",
        "%.3f%%",
        "The share of a possession's squared error that the model removes",
    ),
    "margin_rmse": ("Margin error", "%.2f", "Root mean squared error of a game's margin, in points"),
    "margin_skill": (
        "Margin skill",
        "%.1f%%",
        "The share of a game margin's squared error that the model removes",
    ),
    "brier": ("Brier", "%.4f", "Mean squared error of the home side's win probability; lower is better"),
    "log_loss": ("Log loss", "%.4f", "Lower is better; a coin toss scores 0.693"),
    "calibration": ("Calibration", "%.2f", "Slope of results on forecasts: 1 is right, less is overconfident"),
    "accuracy": ("Picks right", "%.1f%%"),
}
EXPLANATIONS = {
    "lineup": "Skill is the share of a possession's squared error that a model removes; single possessions are so "
    "noisy that 0.2% is good. Scores use the lineups that really played, so they measure lineup value and are not "
    "pre-game forecasts.",
    "game": "Brier is the mean squared error of the home side's win probability: lower is better, and a coin toss "
    "scores 0.25. Every forecast uses only earlier games.",
}


def load(view: View, season: str, family: str) -> pd.DataFrame:
    chosen = tuple(catalogue.current_runs(view.runs, season, family))
    return view.read(comparison.compare, chosen, comparison.COHORTS[family][0])


def sentence(board: pd.DataFrame, family: str, about: str | None = None) -> str:
    """The verdict on one model, by default the best challenger, against the reference."""
    reference, (unit, spec) = board.reference.iloc[0], UNITS[family]
    games = f"{board.games.iloc[0]:,} {COHORTS[board.cohort.iloc[0]]} games"
    others = board[(board.label != reference) & (board.run_id.notna() | (board.label == about))]
    if others.empty:
        return f"Only {reference} is trained, so there is nothing yet to hold against it on the {games}."
    if board.games.iloc[0] < comparison.FEWEST_GAMES:
        return f"Too few games have been played to tell models apart: {board.games.iloc[0]}."
    row = others[others.label == about].iloc[0] if about in set(others.label) else others.iloc[0]
    figures = f"{row.gain:{spec}} {unit} (95% interval {row.gain_low:{spec}} to {row.gain_high:{spec}})"
    if about == row.label or row.verdict == "better":
        verb = {"better": "beats", "worse": "is worse than"}.get(row.verdict, "cannot be told apart from")
        return f"{row.label} {verb} {reference} on {games}: {figures}."
    if len(clear := others[others.verdict == "better"]):
        return sentence(board, family, clear.label.iloc[0])
    return f"No model clearly beats {reference} on {games}. The best challenger is {row.label}, at {figures}."


def draw(board: pd.DataFrame, family: str, key: str) -> None:
    reference, (unit, spec) = board.reference.iloc[0], UNITS[family]
    if len(board) > 1:
        gains = board[["label"]].assign(value=board.gain, low=board.gain_low, high=board.gain_high)
        widgets.chart(estimates.dots(gains, f"Gain over {reference} ({unit}), with its 95% interval", spec), key=key)
    paired = ["gain", "gain_low", "gain_high", "share_better"]
    rows = board.assign(
        share_better=100 * board.share_better,
        verdict=board.verdict.replace("no clear difference", "unclear").str.capitalize(),
    )
    rows.loc[rows.label == reference, paired] = float("nan")
    columns: dict[str, widgets.Column] = {
        "gain": ("Gain", f"%{spec}", f"Over {reference}, on the same games"),
        "gain_low": ("95% low", f"%{spec}"),
        "gain_high": ("95% high", f"%{spec}"),
        "share_better": ("Draws won", "%.0f%%", "Of 2,000 paired bootstrap draws of whole games"),
        "verdict": ("Verdict", None, "Unclear when the interval includes zero"),
        "seconds": ("Training", "%.1f s"),
    }
    widgets.table(rows, {"label": "Model", **METRICS, **columns}, key)
    st.caption(EXPLANATIONS[family])
