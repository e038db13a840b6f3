"""Whether a network finds interactions, in real games and in the power study's leagues."""

import pandas as pd

from modeling.evaluation.bootstrap import Interval
from modeling.evaluation.leaderboard import METRICS, gain

CURVE = ["against", "seasons", "network"]  # the columns that tell one power curve from another


def gains(network: pd.DataFrame, counterpart: pd.DataFrame | None) -> dict[str, Interval]:
    """A network's gain in possession skill over two additive rivals, from their `game_scores`.

    Under "part" is its gain over its own additive part, if it has scored that. Under "rung" is its gain over its
    counterpart, if there is one.
    """
    has_part = "additive_squared_error" in network
    additive_part = network.assign(squared_error=network.additive_squared_error) if has_part else None
    rivals = {"part": additive_part, "rung": counterpart}
    skill = METRICS["lineup"]["possession_skill"]
    return {against: gain(network, rival, skill) for against, rival in rivals.items() if rival is not None}


def power_curves(table: pd.DataFrame) -> pd.DataFrame:
    """The mean gain and interval over leagues, and the share of them in which an interaction was `found`.

    It counts as found where the interval is above zero.
    """
    leagues = table.assign(found=table.low > 0).groupby([*CURVE, "size"])
    return leagues[["value", "low", "high", "found"]].mean().reset_index()


def detectable_sizes(curves: pd.DataFrame) -> pd.DataFrame:
    """The smallest size from which most leagues show a gain, at it and at every larger size; missing if none."""
    largest_first = curves.sort_values("size", ascending=False)
    curve = [largest_first[column] for column in CURVE]
    mostly_found = largest_first.found > 0.5
    found_from_here_up = mostly_found.groupby(curve).cummin()
    return largest_first["size"].where(found_from_here_up).groupby(curve).min().reset_index()
