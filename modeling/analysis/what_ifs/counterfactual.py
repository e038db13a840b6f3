"""What a model says would happen: swaps, replacements, the best fives, and who contributes what.

Ratings are points per 100 possessions on a neutral floor, against a named five or an average one, and
`low` and `high` bound a 90% interval.
"""

from collections.abc import Sequence
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd

from modeling.analysis.what_ifs.scorer import NOBODY, Z_90, Scorer
from modeling.errors import CourtspaceError

MOST_FIVES = 60_000


def check_five(players: Sequence[int]) -> np.ndarray:
    if len(set(players)) < len(players):
        raise CourtspaceError("A lineup cannot have the same player twice.")
    if len(players) != 5:
        raise CourtspaceError(f"A lineup needs five players, and this one has {len(players)}.")
    return np.array(players)


def _swapped(five: Sequence[int], leaving: int, joining: Sequence[int]) -> np.ndarray:
    if leaving not in five:
        raise CourtspaceError("The player to take out is not in the lineup.")
    return np.where(check_five(five) == leaving, np.array(joining, int)[:, None], five)


def _table(points: np.ndarray, error: np.ndarray, **more: object) -> pd.DataFrame:
    net, reach = points @ [1, -1], Z_90 * error
    ends = {"offense": points[:, 0], "defense": points[:, 1]}
    return pd.DataFrame({**ends, "net": net, "low": net - reach, "high": net + reach, **more})


def _errors(scorer: Scorer, fives: np.ndarray, opponent: Sequence[int]) -> np.ndarray:
    players = np.hstack([fives, np.tile(np.array(opponent, int), (len(fives), 1))])
    return scorer.error(players, [1] * 5 + [-1] * len(opponent))


def score_lineup(
    scorer: Scorer, five: Sequence[int], swap: tuple[int, int] | None = None, opponent: Sequence[int] = ()
) -> pd.DataFrame:
    """For each seed: the five, and with a `swap` (out, in) also the new five and the change."""
    fives = check_five(five)[None]
    if swap:
        fives = np.stack([fives[0], check_five(_swapped(five, swap[0], [swap[1]])[0].tolist())])
    points, errors, unseen = scorer.rate(fives, opponent), _errors(scorer, fives, opponent), scorer.unseen(fives).sum(1)
    if swap:
        points = np.concatenate([points, points[:, 1:] - points[:, :1]], 1)
        errors, unseen = np.append(errors, scorer.error(swap, [-1, 1])), np.append(unseen, scorer.unseen(swap).sum())
    seeds = np.array(list(scorer.networks)) if scorer.networks else np.array([None])
    about = {
        "scenario": ["lineup", "swapped", "change"][: len(errors)] * len(seeds),
        "seed": np.repeat(seeds, len(errors)),
    }
    return _table(
        points.reshape(-1, 2), np.tile(errors, len(seeds)), **about, unseen_players=np.tile(unseen, len(seeds))
    )


def rank_replacements(
    scorer: Scorer, five: Sequence[int], leaving: int, pool: Sequence[int], opponent: Sequence[int] = ()
) -> pd.DataFrame:
    """The change that each player of `pool` would bring in his place, best first."""
    pool = [player for player in pool if player not in (*five, *opponent)]
    points = scorer.first_seed().rate(_swapped(five, leaving, [leaving, *pool]), opponent)[0]
    errors = scorer.error(np.column_stack([np.full(len(pool), leaving), np.array(pool, int)]), [-1, 1])
    return _table(points[1:] - points[0], errors).assign(player_id=pool).sort_values("net", ascending=False)


def possible_fives(roster: Sequence[int], locked_in: Sequence[int] = (), locked_out: Sequence[int] = ()) -> np.ndarray:
    if set(locked_in) & set(locked_out):
        raise CourtspaceError("A player cannot be locked both in and out.")
    free, places = [player for player in roster if player not in (*locked_in, *locked_out)], 5 - len(set(locked_in))
    if not 0 <= places <= len(free):
        raise CourtspaceError("These locks leave no five: lock in at most five, and leave enough to choose from.")
    if comb(len(free), places) > MOST_FIVES:
        raise CourtspaceError(f"That is over {MOST_FIVES:,} fives. Raise the minutes floor, or lock players in or out.")
    return np.array([(*dict.fromkeys(locked_in), *rest) for rest in combinations(free, places)], int)


def rank_fives(scorer: Scorer, fives: np.ndarray, opponent: Sequence[int] = ()) -> pd.DataFrame:
    """Best first. The index is the row of `fives`."""
    points = scorer.first_seed().rate(fives, opponent)[0]
    return _table(points, _errors(scorer, fives, opponent)).sort_values("net", ascending=False)


def shapley(scorer: Scorer, five: Sequence[int], typical: np.ndarray, opponent: Sequence[int] = ()) -> pd.DataFrame:
    """Each player's exact Shapley value over all 32 subsets of the five, at each end.

    Those left out of a subset are replaced by the players of `typical` fives, so the values add up to what the
    five does beyond an average one. `defense` is points saved.
    """
    scorer, players = scorer.first_seed(), check_five(five)
    typical = typical[~np.isin(typical, opponent).any(1)]
    subsets = (np.arange(32)[:, None] >> np.arange(5) & 1).astype(bool)
    fives = np.where(subsets[:, None], players, typical).reshape(-1, 5)
    worth = scorer.rate(fives, opponent)[0].reshape(32, -1, 2).mean(1) * [1, -1]
    values = np.zeros((5, 2))
    for subset, player in zip(*np.nonzero(~subsets)):
        values[player] += (worth[subset | 1 << player] - worth[subset]) / (5 * comb(4, subsets[subset].sum()))
    return pd.DataFrame({"player_id": players, "offense": values[:, 0], "defense": values[:, 1], "net": values.sum(1)})


def pair_interaction(scorer: Scorer, five: Sequence[int], pair: Sequence[int]) -> np.ndarray:
    """By seed: what two of a five add together beyond what each adds alone. It is zero in an additive model."""
    players = check_five(five)
    gone = np.array([np.isin(players, out) for out in ([], pair[:1], pair[1:], pair)])
    return scorer.net(np.where(gone, NOBODY, players)) @ [1, -1, -1, 1]
