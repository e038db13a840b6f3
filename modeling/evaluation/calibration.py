"""Calibration: do things that are given 70% happen 70% of the time?"""

import numpy as np
import pandas as pd

from modeling.evaluation.bootstrap import Z_95

FEWEST_FORECASTS = 50  # for a slope
LEAST_LOG_ODDS_STD = 0.2  # Forecasts that vary less than this have no slope to speak of.
NEWTON_STEPS = 8
FEWEST_IN_A_BIN = 10  # rows


def calibration_slope(scores: pd.DataFrame) -> float:
    """The slope of a logistic fit of results on forecast log odds: below 1 is overconfident, and above is timid.

    `scores` has `probability` and `home_won`. The slope is NaN if the forecasts are too few or too alike to tell.
    """
    probability = scores.probability.clip(1e-6, 1 - 1e-6).to_numpy()
    log_odds = np.log(probability / (1 - probability))
    if len(log_odds) < FEWEST_FORECASTS or log_odds.std() < LEAST_LOG_ODDS_STD:
        return np.nan
    design = np.column_stack([np.ones(len(log_odds)), log_odds])
    coefficients = np.zeros(2)
    for _ in range(NEWTON_STEPS):  # By hand, so that a page need not load scikit-learn.
        fitted = 1 / (1 + np.exp(-design @ coefficients))
        gradient = design.T @ (scores.home_won.to_numpy() - fitted)
        curvature = design.T @ (design * (fitted * (1 - fitted))[:, None]) + 1e-6 * np.eye(2)
        coefficients += np.linalg.solve(curvature, gradient)
    _intercept, slope = coefficients
    return float(slope)


def reliability(
    predicted: pd.Series, observed: pd.Series, weights: pd.Series | None = None, bins: int = 8
) -> pd.DataFrame:
    """The points of a reliability diagram, from rows sorted by prediction into at most `bins` bins of equal weight.

    Each bin has its mean prediction `x`, its mean outcome `value`, and that mean's 95% interval, `low` to `high`.
    """
    rows = pd.DataFrame(
        {"x": predicted, "value": observed.astype(float), "weight": 1.0 if weights is None else weights}
    )
    rows = rows.sort_values("x", ignore_index=True)
    bins = min(bins, max(len(rows) // FEWEST_IN_A_BIN, 1))
    share_below = (rows.weight.cumsum() - rows.weight) / rows.weight.sum()
    bin_of_row = (share_below * bins).astype(int)

    share_of_bin = rows.weight / rows.weight.groupby(bin_of_row).transform("sum")
    means = rows[["x", "value"]].mul(share_of_bin, axis=0).groupby(bin_of_row).sum()
    residuals = rows.value - bin_of_row.map(means.value)
    standard_error = np.sqrt(((share_of_bin * residuals) ** 2).groupby(bin_of_row).sum())
    return means.assign(low=means.value - Z_95 * standard_error, high=means.value + Z_95 * standard_error)
