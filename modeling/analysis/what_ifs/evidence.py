"""What lineups really did, and how much of it to believe. Intervals are 90%."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modeling.analysis.what_ifs.scorer import Z_90, Scorer

ENDS = ["offense_possessions", "scored", "defense_possessions", "allowed"]
POSSESSION_SPREAD = 120  # of one possession's points, per 100
LEAST_OWN_SPREAD = 1.0  # per 100 possessions; a model that has seen the lineups would flatter itself below this


def observed(totals: pd.DataFrame) -> pd.DataFrame:
    """From sums of `ENDS`: ratings per 100, the net rating's standard error, and possessions at each end."""
    ours, theirs = (totals[name].where(totals[name] > 0) for name in ENDS[::2])
    offense, defense = 100 * totals.scored / ours, 100 * totals.allowed / theirs
    error, net = POSSESSION_SPREAD * np.sqrt(1 / ours + 1 / theirs), offense - defense
    table = {"possessions": (ours + theirs) / 2, "offense": offense, "defense": defense, "net": net, "error": error}
    return pd.DataFrame(table).assign(low=net - Z_90 * error, high=net + Z_90 * error)


def own_spread(scorer: Scorer, fives: pd.DataFrame) -> float:
    """How far fives' true ratings stray from the model's: the scatter of the most used that noise cannot explain."""
    used = fives.head(300).join(observed(fives[ENDS])[["net", "error"]]).dropna(subset="net")
    missed = used.net - scorer.first_seed().net(np.stack(used.players))[0]
    return float(np.sqrt(max(np.average(missed**2 - used.error**2, weights=used.error**-4), LEAST_OWN_SPREAD**2)))


def judge(scorer: Scorer, five: Sequence[int], net: float, possessions: float, spread: float) -> pd.DataFrame:
    """An observed net rating over some possessions at each end, the model's expectation, and the two combined."""
    values = np.array([net, scorer.first_seed().net(np.array([five]))[0, 0]])
    variances = np.array([2 * POSSESSION_SPREAD**2 / possessions, scorer.error(five) ** 2 + spread**2])
    weights = 1 / variances / (1 / variances).sum()
    values, errors = np.append(values, weights @ values), np.sqrt(np.append(variances, 1 / (1 / variances).sum()))
    table = {"net": values, "low": values - Z_90 * errors, "high": values + Z_90 * errors, "weight": [*weights, np.nan]}
    return pd.DataFrame(table, pd.Index(["observed", "expected", "shrunk"], name="estimate"))


def with_and_without(scorer: Scorer, fives: pd.DataFrame, players: Sequence[int]) -> pd.DataFrame:
    """A team's `fives` by which of some players were `on`, with what the model `expected` of them."""
    lineups = np.stack(fives.players)
    on = [tuple(player for player in players if player in five) for five in lineups]
    weight = fives.offense_possessions + fives.defense_possessions
    totals = fives[ENDS].assign(weight=weight, expected=weight * scorer.first_seed().net(lineups)[0])
    totals = totals.groupby(pd.Series(on, fives.index, name="on")).sum()
    table = observed(totals).assign(expected=totals.expected / totals.weight).dropna(subset="net").reset_index()
    return table.sort_values("on", key=lambda groups: -groups.map(len), kind="stable")


def observed_interaction(splits: pd.DataFrame) -> tuple[float, float] | None:
    """From a pair's four splits: both, less each alone, plus neither, beyond the model; and its standard error."""
    if len(splits) != 4:
        return None
    signs = (-1.0) ** splits.on.map(len)
    return float(signs @ (splits.net - splits.expected)), float(np.sqrt((splits.error**2).sum()))
