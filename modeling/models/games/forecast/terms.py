"""The terms of a game's expected margin, and their weights. A backtest, a fixture and a what-if all share these."""

from dataclasses import dataclass

import numpy as np

from modeling.models import margins
from modeling.models.margins import MarginDistribution
from modeling.models.ratings.dynamic.timeline import AWAY, HOME

# Each term is the home side's less the away side's. Its weight in points has this prior mean and standard deviation.
TERMS = {
    "home": (2.0, 0.8),
    "players": (1.0, 0.15),
    "team": (0.8, 0.4),
    "form": (0.1, 0.1),
    "tired": (-2.0, 0.8),
    "rest": (0.1, 0.2),
}
MARGIN_STD = 13.0  # points, around the expected margin
MEMORY = 700  # days after which a game counts half in the weights
SLOPE_STD = 0.012  # of the prior on the log-odds for each point of margin, whose mean is the usual scale's


def home_edge(by_side: np.ndarray) -> np.ndarray:
    """The home side's less the away side's, from an array shaped (games, side)."""
    return by_side[:, HOME] - by_side[:, AWAY]


def game_terms(
    players: np.ndarray, team: np.ndarray, form: np.ndarray, rest: np.ndarray, neutral: np.ndarray
) -> np.ndarray:
    """Shaped (games, TERMS). `neutral` is shaped (games,), and the others (games, side)."""
    tired = np.where(rest == 0, 1, 0)
    return np.column_stack([~neutral, *(home_edge(by_side) for by_side in (players, team, form, tired, rest))])


@dataclass(frozen=True)
class LearnedWeights:
    forecasts: MarginDistribution  # of every game, from the games of earlier dates
    weights: np.ndarray  # of `TERMS`, after the last game
    scale: float  # after the last game


def learn_weights(dates: np.ndarray, terms: np.ndarray, final_margins: np.ndarray) -> LearnedWeights:
    """Walk through the games a day at a time: forecast them, and then learn from them.

    The weights are a Bayesian regression of margins on `terms`, in which old games fade. The scale is a logistic
    regression of wins on the forecasts so far.
    """
    prior_mean, prior_std = np.array(list(TERMS.values())).T
    prior_gram = np.diag((MARGIN_STD / prior_std) ** 2)
    gram, moment = np.zeros_like(prior_gram), np.zeros_like(prior_mean)
    weights, scale = prior_mean, margins.USUAL_SCALE
    expected, scales = np.zeros(len(dates)), np.zeros(len(dates))

    days, starts, counts = np.unique(dates, return_index=True, return_counts=True)
    days_since_last = np.diff(days, prepend=days[0]).astype(int)
    for start, end, days_passed in zip(starts, starts + counts, days_since_last):
        today = slice(start, end)
        expected[today] = terms[today] @ weights
        scales[today] = scale

        decay = 0.5 ** (days_passed / MEMORY)
        gram = decay * gram + terms[today].T @ terms[today]
        moment = decay * moment + terms[today].T @ final_margins[today]
        weights = np.linalg.solve(prior_gram + gram, prior_gram @ prior_mean + moment)
        scale = _improve_scale(scale, expected[:end], home_won=final_margins[:end] > 0)
    return LearnedWeights(MarginDistribution(expected, scales), weights, scale)


def _improve_scale(scale: float, expected: np.ndarray, home_won: np.ndarray) -> float:
    """One Newton step on the slope, which is one over the scale. A step a day keeps it at its best."""
    slope, prior_slope, prior_precision = 1 / scale, 1 / margins.USUAL_SCALE, 1 / SLOPE_STD**2
    chance = MarginDistribution(expected, scale).home_win_probability
    gradient = expected @ (home_won - chance) - prior_precision * (slope - prior_slope)
    curvature = expected**2 @ (chance * (1 - chance)) + prior_precision
    return float(1 / (slope + gradient / curvature))
