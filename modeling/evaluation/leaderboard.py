"""Leaderboards from runs' `game_scores`. Every row is scored on the same games."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import TypeVar

import numpy as np
import pandas as pd

from modeling.evaluation.bootstrap import Interval, bootstrap, resampled_means

VERDICTS = {1: "better", 0: "no clear difference", -1: "worse"}
FEWEST_GAMES = 10  # for a verdict, on a leaderboard or in a group: draws from fewer say little about other games
Scores = Mapping[str, pd.DataFrame]  # by the run's label: a row for each game
Value = TypeVar("Value", float, np.ndarray)


@dataclass(frozen=True)
class Metric:
    """A function of the means of some columns over games."""

    columns: tuple[str, ...]
    of: Callable[..., np.ndarray]
    higher_is_better: bool = False

    def __call__(self, means: np.ndarray) -> np.ndarray:
        """The metric, from the means of its columns along the last axis."""
        return self.of(*np.moveaxis(means, -1, 0))

    def over(self, scores: pd.DataFrame) -> float:
        """The metric over all the games of a table."""
        return float(self.of(*(scores[column].to_numpy(float).mean() for column in self.columns)))

    def by_game(self, scores: pd.DataFrame) -> np.ndarray:
        """Its columns of a table, shaped (games, columns)."""
        return scores[list(self.columns)].to_numpy(float)

    def improvement(self, value: Value, rival: Value) -> Value:
        """How much better `value` is than `rival`. Above zero is better, whichever way the metric runs."""
        return value - rival if self.higher_is_better else rival - value


def _skill(error: np.ndarray, baseline: np.ndarray) -> np.ndarray:
    """The percentage of the baseline's error that a model removes."""
    return 100 * (1 - error / baseline)


# The first of each family ranks its leaderboard. Skills are percentages.
METRICS = {
    "lineup": {
        "possession_skill": Metric(("squared_error", "baseline_squared_error"), _skill, higher_is_better=True),
        "margin_rmse": Metric(("squared_margin_error",), np.sqrt),
        "margin_skill": Metric(("squared_margin_error", "baseline_margin_error"), _skill, higher_is_better=True),
        "possession_rmse": Metric(("squared_error", "possessions"), lambda error, count: np.sqrt(error / count)),
        "possession_mae": Metric(("absolute_error", "possessions"), np.divide),
    },
    "game": {
        "brier": Metric(("brier",), np.asarray),
        "log_loss": Metric(("log_loss",), np.asarray),
        "accuracy": Metric(("right",), lambda right: 100 * right, higher_is_better=True),
    },
}


RANKED_BY = {family: next(iter(metrics)) for family, metrics in METRICS.items()}


def ranking_metric(family: str) -> Metric:
    """The metric that orders a family's leaderboard."""
    return METRICS[family][RANKED_BY[family]]


def with_losses(scores: pd.DataFrame) -> pd.DataFrame:
    """A run's `game_scores` with the columns that metrics read. Only a game model's scores have a `probability`."""
    return _with_game_losses(scores) if "probability" in scores else _with_lineup_losses(scores)


def _with_lineup_losses(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.assign(
        squared_margin_error=(scores.predicted_margin - scores.margin) ** 2,
        baseline_margin_error=(scores.baseline_margin - scores.margin) ** 2,
    )


def _with_game_losses(scores: pd.DataFrame) -> pd.DataFrame:
    """A game model's cohort is the game's type. A forecast of exactly one half counts as half right."""
    winners_chance = scores.probability.where(scores.home_won, 1 - scores.probability)
    return scores.assign(
        cohort=scores.game_type,
        brier=(1 - winners_chance) ** 2,
        log_loss=-np.log(winners_chance.clip(lower=1e-9)),
        right=np.select([winners_chance > 0.5, winners_chance == 0.5], [1.0, 0.5], default=0.0),
    )


def first_seed_scores(scores: pd.DataFrame, cohort: str) -> pd.DataFrame:
    """What a leaderboard reads of `game_scores`: the first seed's rows of one cohort, with losses, by game id."""
    scores = with_losses(scores)
    first_seed = scores.seed.iloc[0]
    return scores[(scores.seed == first_seed) & (scores.cohort == cohort)].set_index("game_id")


def in_common(scores: Scores) -> dict[str, pd.DataFrame]:
    """Without the runs that predict none of these games, and with only the games that the rest all predict."""
    scores = {label: table for label, table in scores.items() if not table.empty}
    if not scores:
        return {}
    games = reduce(pd.Index.intersection, (table.index for table in scores.values())).sort_values()
    if games.empty:
        return {}
    return {label: table.loc[games] for label, table in scores.items()}


def gain(first: pd.DataFrame, second: pd.DataFrame, metric: Metric) -> Interval:
    """How much better `first` is than `second`, on the same games, with its paired interval."""

    def improvement(means: np.ndarray) -> np.ndarray:
        first_means, second_means = np.split(means, 2, axis=-1)
        return metric.improvement(metric(first_means), metric(second_means))

    return bootstrap(np.hstack([metric.by_game(first), metric.by_game(second)]), improvement)


def leaderboard(scores: Scores, family: str, reference: str) -> pd.DataFrame:
    """A row for each run, best first, from tables that have the same games in the same order.

    A row has the run's `label`, its count of `games` and each of the family's metrics. For the ranking metric it
    also has the 95% interval (`low`, `high`), the paired gain over the run labeled `reference` (`gain`, `gain_low`,
    `gain_high`), the share of draws in which it is the better of the two, and a `verdict`.
    """
    ranking = ranking_metric(family)
    # All runs are resampled in one product, which is much quicker than one for each.
    means = resampled_means(np.hstack([ranking.by_game(table) for table in scores.values()]))
    draws = {label: ranking(own_means) for label, own_means in zip(scores, np.hsplit(means, len(scores)))}
    reference_value = ranking.over(scores[reference])

    rows = []
    for label, table in scores.items():
        metrics = {name: metric.over(table) for name, metric in METRICS[family].items()}
        own = Interval.of(metrics[RANKED_BY[family]], draws[label])
        paired = Interval.of(
            ranking.improvement(own.value, reference_value), ranking.improvement(draws[label], draws[reference])
        )
        rows.append(
            {
                "label": label,
                "games": len(table),
                **metrics,
                "low": own.low,
                "high": own.high,
                "gain": paired.value,
                "gain_low": paired.low,
                "gain_high": paired.high,
                "share_better": paired.share_above_zero,
                "verdict": "reference" if label == reference else _verdict(paired, len(table)),
            }
        )
    return pd.DataFrame(rows).sort_values(RANKED_BY[family], ascending=not ranking.higher_is_better, ignore_index=True)


def _verdict(paired: Interval, games: int) -> str:
    return VERDICTS[paired.sign if games >= FEWEST_GAMES else 0]
