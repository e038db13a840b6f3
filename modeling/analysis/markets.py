"""Betting lines as a benchmark. They are never an input to a forecast."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.evaluation.bootstrap import mean_interval
from modeling.models.margins import SUREST, MarginDistribution

OUTSIDE_LABELS = {"spread": "point spread"}
SPREAD_PRICE = -110  # the usual price of either side; files of spreads give none
WIDEST_SPREAD = 99  # points
GAPS = {"spread": (0, 1, 2, 3, 5), "moneyline": (0, 0.05, 0.1, 0.2)}  # in points, and in expected profit a unit
FEWEST_BETS = 20


def payout(american: np.ndarray | pd.Series | int) -> np.ndarray:
    """The profit on a winning stake of one, at American odds."""
    size = np.abs(american)
    return np.where(np.asarray(american) > 0, size / 100, 100 / size.clip(min=1))


def fair_odds(chance: float) -> int:
    """The American odds at which a bet breaks even."""
    chance = min(max(chance, SUREST), 1 - SUREST)
    if chance > 0.5:
        return round(-100 * chance / (1 - chance))
    return round(100 * (1 - chance) / chance)


def implied_probability(rows: pd.DataFrame) -> np.ndarray:
    """The home side's chance by each row of `outside_forecasts`. Moneylines lose the bookmaker's margin."""
    home_break_even, away_break_even = (1 / (1 + payout(rows[side].to_numpy())) for side in ("home", "away"))
    by_moneyline = home_break_even / (home_break_even + away_break_even)
    expected_margin = -rows.home.clip(-WIDEST_SPREAD, WIDEST_SPREAD).to_numpy()  # A favorite's spread is negative.
    by_spread = MarginDistribution(expected_margin).home_win_probability
    return np.select([rows.kind == "spread", rows.kind == "moneyline"], [by_spread, by_moneyline], rows.home)


class _Bets(NamedTuple):
    """Both sides of every game. Each array is shaped (2, games): the home side, then the away side."""

    edge: np.ndarray  # by how much the forecast likes the bet, in the unit of `GAPS`
    won_by: np.ndarray  # points; zero is a push
    prize: np.ndarray  # the profit if it wins

    @property
    def profit(self) -> np.ndarray:
        return np.select([self.won_by > 0, self.won_by < 0], [self.prize, -1], 0)


def _for_both_sides(for_home: pd.Series) -> np.ndarray:
    return np.stack([for_home, -for_home])


def _spread_bets(rows: pd.DataFrame) -> _Bets:
    edge = _for_both_sides(rows.expected_margin + rows.home)
    return _Bets(edge, _for_both_sides(rows.margin + rows.home), np.full(edge.shape, payout(SPREAD_PRICE)))


def _moneyline_bets(rows: pd.DataFrame) -> _Bets:
    prize = payout(rows[["home", "away"]].to_numpy().T)
    chance = np.stack([rows.probability, 1 - rows.probability])
    return _Bets(chance * (1 + prize) - 1, _for_both_sides(rows.margin), prize)


def betting_record(games: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """The return on staking one unit wherever a forecast disagrees with a line by more than some gap.

    `games` has each game's `probability`, `expected_margin` and final `margin`. Prices keep the bookmaker's margin.
    The result has a row for each kind of line and gap: the number of `bets`, the percentage `won`, and the return in
    percent as a `value` between `low` and `high`.
    """
    records = []
    for kind, list_bets in (("spread", _spread_bets), ("moneyline", _moneyline_bets)):
        bets = list_bets(games.merge(lines.loc[lines.kind == kind, ["game_id", "home", "away"]]))
        for gap in GAPS[kind]:
            profits = bets.profit[bets.edge > gap]
            if len(profits) >= FEWEST_BETS:
                percent_won = 100 * (profits > 0).sum() / (profits != 0).sum()
                returned = mean_interval(100 * profits[:, None])
                records.append((kind, gap, len(profits), percent_won, returned.value, returned.low, returned.high))
    return pd.DataFrame(records, columns=["kind", "gap", "bets", "won", "value", "low", "high"])
