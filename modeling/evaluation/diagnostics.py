"""Where one model gains on another: through the season, by group, and against its own search and seeds."""

import numpy as np
import pandas as pd

from modeling.evaluation.bootstrap import Z_95
from modeling.evaluation.leaderboard import FEWEST_GAMES, Metric, gain, with_losses
from modeling.schema.settings import setting_text

FLAT = 1e-4  # of validation MSE; about the noise in a paired difference between close candidates


def cumulative_gain(first: pd.DataFrame, second: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    """The running sum of the loss that `first` avoids, by game in the given order, inside its 95% band."""
    loss = metric.columns[0]
    avoided = (second[loss] - first[loss]).to_numpy()
    games_so_far = np.arange(1, len(avoided) + 1)
    total = avoided.cumsum()
    half_width = Z_95 * avoided.std() * np.sqrt(games_so_far)
    return pd.DataFrame({"x": games_so_far, "value": total, "low": total - half_width, "high": total + half_width})


def by_group(first: pd.DataFrame, second: pd.DataFrame, metric: Metric, groups: pd.Series) -> pd.DataFrame:
    """Both models' metric and the paired gain within groups of games, leaving out those too small for a verdict.

    `groups` has a group's name for each game id. A game may be in several.
    """
    rows = []
    for name, games in groups.groupby(groups, sort=False).groups.items():
        if len(games) < FEWEST_GAMES:
            continue
        ours, theirs = first.loc[games], second.loc[games]
        paired = gain(ours, theirs, metric)
        rows.append((name, len(games), metric.over(ours), metric.over(theirs), paired.value, paired.low, paired.high))
    return pd.DataFrame(rows, columns=["label", "games", "first", "second", "value", "low", "high"])


def by_seed(scores: pd.DataFrame, cohort: str, metric: Metric) -> pd.DataFrame:
    """A run's metric under each seed and, for lineup models, its residual and its unseen players."""
    scores = with_losses(scores)
    means = scores[scores.cohort == cohort].groupby("seed", sort=False).mean(numeric_only=True)
    table = pd.DataFrame({"value": metric(means[list(metric.columns)].to_numpy())}, means.index)
    if "squared_residual" in means:
        # The first two are root mean squares, in points per 100 possessions.
        table["residual"] = (100 * np.sqrt(means.squared_residual / means.possessions)).replace(0, np.nan)
        table["nonlinear"] = 100 * np.sqrt(means.get("squared_nonlinear", np.nan) / means.possessions)
        table["unseen_players"] = means.unseen_players
        table["with_unseen"] = 100 * means.with_unseen / means.possessions
    return table.reset_index()


def flat_axes(candidates: pd.DataFrame) -> list[str]:
    """The searched settings that hardly move validation error, with the others at their best."""
    searched = list(candidates.columns.drop(["mse", "winner"]))
    winner = candidates[candidates.winner].iloc[0]
    flat = []
    for setting in searched:
        others = [other for other in searched if other != setting]
        errors = candidates.mse[(candidates[others] == winner[others]).all(axis=1)]
        if len(errors) > 1 and np.ptp(errors) < FLAT:
            flat.append(setting)
    return flat


def differing_settings(first: dict[str, object], second: dict[str, object]) -> pd.DataFrame:
    """A row for each setting in which two runs differ, as text. A dash means that a run has no such setting."""
    rows = []
    for name in first | second:
        values = first.get(name), second.get(name)
        if values[0] != values[1]:
            texts = ["–" if value is None else setting_text(value) for value in values]
            rows.append((name.replace("_", " ").capitalize(), *texts))
    return pd.DataFrame(rows, columns=["setting", "first", "second"])
