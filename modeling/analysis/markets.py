"""Betting lines as a benchmark. They are never an input to a forecast."""

import numpy as np
import pandas as pd

from modeling.evaluation.bootstrap import mean_interval
from modeling.models.games.margin import win_probability

OUTSIDE_LABELS = {"spread": "point spread"}
SPREAD_SCALE = 6.96  # points for one unit of log-odds
SPREAD_PRICE = -110  # the usual price of either side; files of spreads give none
GAPS = {"spread": (0, 1, 2, 3, 5), "moneyline": (0, 0.05, 0.1, 0.2)}  # in points, and in expected profit a unit
FEWEST_BETS = 20


def payout(american: np.ndarray | pd.Series | int) -> np.ndarray:
    """The profit on a winning stake of one."""
    return np.where(np.asarray(american) > 0, np.abs(american) / 100, 100 / np.abs(american).clip(min=1))


def fair_odds(chance: float) -> int:
    """The American odds at which a bet breaks even."""
    chance = min(max(chance, 0.001), 0.999)
    return round(-100 * chance / (1 - chance) if chance > 0.5 else 100 * (1 - chance) / chance)


def implied_probability(rows: pd.DataFrame) -> np.ndarray:
    """The home side's chance by each row of `outside_forecasts`. Moneylines lose the bookmaker's margin."""
    home, away = (1 / (1 + payout(rows[side].to_numpy())) for side in ("home", "away"))
    by_spread = win_probability(-rows.home.clip(-99, 99).to_numpy(), SPREAD_SCALE)
    return np.select([rows.kind == "spread", rows.kind == "moneyline"], [by_spread, home / (home + away)], rows.home)


def betting_record(games: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """The return on staking one unit wherever a forecast disagrees with a line by more than some gap.

    `games` has each game's `probability`, `expected_margin` and final `margin`. Prices keep the bookmaker's margin.
    """
    records = []
    for kind, gaps in GAPS.items():
        rows = games.merge(lines.loc[lines.kind == kind, ["game_id", "home", "away"]])
        sides = np.array([[1], [-1]])  # home, away
        if kind == "spread":
            edge, result = (
                sides * (rows.expected_margin + rows.home).to_numpy(),
                sides * (rows.margin + rows.home).to_numpy(),
            )
            prize = np.full(edge.shape, payout(SPREAD_PRICE))
        else:
            prize, result = payout(rows[["home", "away"]].to_numpy().T), sides * rows.margin.to_numpy()
            edge = np.stack([rows.probability, 1 - rows.probability]) * (1 + prize) - 1
        profit = np.select([result > 0, result < 0], [prize, -1], 0)
        for gap in gaps:
            if len(bets := profit[edge > gap]) >= FEWEST_BETS:
                gained = mean_interval(100 * bets[:, None])
                records.append(
                    (
                        kind,
                        gap,
                        len(bets),
                        100 * (bets > 0).sum() / (bets != 0).sum(),
                        gained.value,
                        gained.low,
                        gained.high,
                    )
                )
    return pd.DataFrame(records, columns=["kind", "gap", "bets", "won", "value", "low", "high"])
