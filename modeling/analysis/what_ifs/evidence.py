"""What lineups really did, and how much of it to believe.

Ratings are points per 100 possessions, and `low` and `high` bound a 90% interval. A table of `fives` has a row for
each five that played, most used first, with its `players` and the columns in `ENDS`.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modeling.analysis.what_ifs.scorer import Z_90, Scorer
from modeling.models.ratings.linear import PER_100

ENDS = ["offense_possessions", "scored", "defense_possessions", "allowed"]
POSSESSION_STD = 120  # The standard deviation of one possession's points, per 100 possessions.
LEAST_OWN_STD = 1.0  # A model that has seen the lineups would flatter itself below this.
MOST_USED = 300  # The fives from which that standard deviation is estimated.


def observed(totals: pd.DataFrame) -> pd.DataFrame:
    """From sums of `ENDS`: the ratings, the net rating's standard `error`, and the mean `possessions` at an end.

    A row that never played at one of the ends has no net rating.
    """
    on_offense = totals.offense_possessions.where(totals.offense_possessions > 0)
    on_defense = totals.defense_possessions.where(totals.defense_possessions > 0)
    offense = PER_100 * totals.scored / on_offense
    defense = PER_100 * totals.allowed / on_defense
    net = offense - defense
    error = POSSESSION_STD * np.sqrt(1 / on_offense + 1 / on_defense)
    return pd.DataFrame(
        {
            "possessions": (on_offense + on_defense) / 2,
            "offense": offense,
            "defense": defense,
            "net": net,
            "error": error,
            "low": net - Z_90 * error,
            "high": net + Z_90 * error,
        }
    )


def own_std(scorer: Scorer, fives: pd.DataFrame) -> float:
    """The standard deviation of fives' true ratings around the model's.

    It is the part of the model's misses, on the most used fives, that the noise in their records cannot explain.
    """
    most_used = fives.head(MOST_USED)
    records = most_used.join(observed(most_used)[["net", "error"]]).dropna(subset="net")
    misses = records.net - _expected_net(scorer, np.stack(records.players))
    noise_variance = records.error**2
    # A squared miss has a variance in proportion to the square of its noise's, so it is weighted by the inverse.
    own_variance = np.average(misses**2 - noise_variance, weights=noise_variance**-2)
    return float(np.sqrt(max(own_variance, LEAST_OWN_STD**2)))


def judge(scorer: Scorer, five: Sequence[int], net: float, possessions: float, own_std: float) -> pd.DataFrame:
    """Weigh a five's record against what the model expects of its players, each by its precision.

    Parameters
    ----------
    net, possessions
        The observed net rating, and the possessions at each end that it comes from.
    own_std
        From `own_std`.

    Returns
    -------
    The rows "observed", "expected" and "shrunk". The first two have the `weight` with which they make the third.
    """
    expected = _expected_net(scorer, np.array([five])).item()
    observed_variance = 2 * POSSESSION_STD**2 / possessions
    expected_variance = scorer.error(five) ** 2 + own_std**2

    shrunk_variance = 1 / (1 / observed_variance + 1 / expected_variance)
    observed_weight = shrunk_variance / observed_variance
    expected_weight = shrunk_variance / expected_variance
    shrunk = observed_weight * net + expected_weight * expected

    nets = np.array([net, expected, shrunk])
    half_widths = Z_90 * np.sqrt([observed_variance, expected_variance, shrunk_variance])
    weights = [observed_weight, expected_weight, np.nan]
    return pd.DataFrame(
        {"net": nets, "low": nets - half_widths, "high": nets + half_widths, "weight": weights},
        index=pd.Index(["observed", "expected", "shrunk"], name="estimate"),
    )


def with_and_without(scorer: Scorer, fives: pd.DataFrame, players: Sequence[int]) -> pd.DataFrame:
    """A team's record, split by which of some players were `on` the floor, with the most of them first.

    Each split has the columns of `observed`, and the net rating that the model `expected` of its fives.
    """
    lineups = np.stack(fives.players)
    on_floor = [tuple(player for player in players if player in five) for five in lineups]
    possessions = fives.offense_possessions + fives.defense_possessions
    by_five = fives[ENDS].assign(possessions=possessions, expected_sum=possessions * _expected_net(scorer, lineups))
    totals = by_five.groupby(pd.Series(on_floor, fives.index, name="on")).sum()
    splits = observed(totals).assign(expected=totals.expected_sum / totals.possessions)
    splits = splits.dropna(subset="net").reset_index()
    return splits.sort_values("on", key=lambda on: -on.map(len), kind="stable")


def observed_interaction(splits: pd.DataFrame) -> tuple[float, float] | None:
    """What a pair did together beyond what each did alone, after the model's expectations; and its standard error.

    That is both, less each alone, plus neither. It is None unless `with_and_without` found all four of those splits.
    """
    if len(splits) != 4:
        return None
    beyond_model = splits.net - splits.expected
    one_alone = splits.on.map(len) == 1
    interaction = beyond_model[~one_alone].sum() - beyond_model[one_alone].sum()
    return float(interaction), float(np.sqrt((splits.error**2).sum()))


def _expected_net(scorer: Scorer, fives: np.ndarray) -> np.ndarray:
    """The first seed's net ratings against an average opponent, shaped (fives,)."""
    (net,) = scorer.first_seed().net(fives)
    return net
