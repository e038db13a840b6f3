"""Each candidate's expected share of a game, judged from earlier games and at most the starters."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from modeling.features.team_rates import MOST_REST
from modeling.models.minutes.records import RECORD, Candidates
from modeling.models.ratings.dynamic.timeline import Timeline

SITUATION = ["rest", "playoffs", "team_games"]
TIPOFF = ["starter", "starters_usual"]
FEWEST_ROWS, MOST_ROWS = 2000, 150_000  # that the trees learn from
MOST_STRETCH = 1.15  # how far the available players' minutes can grow before unknown ones must fill in


@dataclass(frozen=True)
class ExpectedShares:
    """The two tables of `Candidates`, each with the column `expected`.

    `upcoming` has every player once for each `rest` and `playoffs` that his next game could have, so that a stored
    model needs no trees.
    """

    past: pd.DataFrame
    upcoming: pd.DataFrame


def list_situations() -> pd.DataFrame:
    """Every `rest` and `playoffs` that a team's next game could have."""
    return pd.DataFrame(product(range(MOST_REST + 1), [False, True]), columns=["rest", "playoffs"])


def expect_shares(candidates: Candidates, timeline: Timeline, tipoff: bool) -> ExpectedShares:
    """Boosted trees learn from the games before the last season, and again whenever the games so far have doubled.

    Until there are enough, recent minutes stand in. At `tipoff`, the next game's starters are taken to be the last's.
    """
    from sklearn.ensemble import HistGradientBoostingRegressor

    past = candidates.past
    upcoming = candidates.upcoming.merge(list_situations(), how="cross")
    rows = pd.concat([past, upcoming.assign(starter=upcoming.started, starters_usual=np.nan)], ignore_index=True)
    features = [*RECORD, *SITUATION, *TIPOFF] if tipoff else [*RECORD, *SITUATION]
    inputs, expected = rows[features].to_numpy(float), rows.fast.to_numpy(copy=True)

    dates = timeline.dates[past.game]
    opening_row = int(np.searchsorted(dates, timeline.openings[-1]))
    refits = _refit_rows(dates, opening_row)
    for start, end in zip(refits, [*refits[1:], len(rows)]):
        training = np.flatnonzero(past.share[:start].notna())[-MOST_ROWS:]
        trees = HistGradientBoostingRegressor(
            learning_rate=0.15, max_iter=50, min_samples_leaf=50, early_stopping=False
        ).fit(inputs[training], past.share.to_numpy()[training])
        # Earlier seasons only ever serve as training, so the trees that learned from them may fill them in too.
        served = slice(0 if start == opening_row else start, end)
        expected[served] = trees.predict(inputs[served]).clip(0, 1)
    return ExpectedShares(past.assign(expected=expected[: len(past)]), upcoming.assign(expected=expected[len(past) :]))


def _refit_rows(dates: np.ndarray, opening_row: int) -> list[int]:
    """The rows before which the trees are fitted. Each is the first of its date."""
    _, first_rows = np.unique(dates, return_index=True)
    refits, next_due = [], max(opening_row, FEWEST_ROWS)
    for row in first_rows.tolist():
        if row >= next_due:
            refits.append(row)
            next_due = 2 * row
    return refits


def fill_the_floor(shares: np.ndarray, group: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray]:
    """Scale the shares of each `group`, which is one team in one game, toward five.

    Returns the scaled shares, and by group the share that is left for unknown players.
    """
    totals = np.bincount(group, shares, groups)
    stretch = np.minimum(5 / totals.clip(1e-9), MOST_STRETCH)
    return shares * stretch[group], 5 - totals * stretch
