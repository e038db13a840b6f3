"""Whether a network finds interactions, in real games and in the power study's leagues."""

import pandas as pd

from modeling.evaluation.bootstrap import Interval
from modeling.evaluation.leaderboard import METRICS, gain


def gains(network: pd.DataFrame, counterpart: pd.DataFrame | None) -> dict[str, Interval]:
    """From `game_scores`: a network's gain in possession skill over its own additive `part`, and over a `rung`."""
    rivals = {"part": network.assign(squared_error=network.additive_squared_error), "rung": counterpart}
    skill = METRICS["lineup"]["possession_skill"]
    return {against: gain(network, rival, skill) for against, rival in rivals.items() if rival is not None}


def power_curves(table: pd.DataFrame) -> pd.DataFrame:
    """The mean gain and interval over leagues, and the share of them in which the interval is above zero."""
    cells = table.assign(found=table.low > 0).groupby(["against", "seasons", "network", "size"])
    return cells[["value", "low", "high", "found"]].mean().reset_index()


def detectable_sizes(curves: pd.DataFrame) -> pd.DataFrame:
    """The smallest size from which most leagues show a gain, at it and at every larger size; missing if none."""
    falling = curves.sort_values("size", ascending=False)
    lines = [falling.against, falling.seasons, falling.network]
    return falling["size"].where((falling.found > 0.5).groupby(lines).cummin()).groupby(lines).min().reset_index()
