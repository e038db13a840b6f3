"""What a model says would happen: swaps, replacements, the best fives, and who contributes what.

Ratings are points per 100 possessions on a neutral floor: `offense` is scored, `defense` is allowed, and `net` is
the difference. `low` and `high` bound a 90% interval of `net`. An `opponent` is five player ids, and an empty list
means a league-average opponent.
"""

from collections.abc import Sequence
from itertools import combinations, product
from math import comb

import numpy as np
import pandas as pd

from modeling.analysis.what_ifs.scorer import NOBODY, Z_90, Scorer
from modeling.errors import CourtspaceError

MOST_FIVES = 60_000
OUT_AND_IN = (-1, 1)  # How the ratings of a player who leaves and one who joins enter the change.


def check_five(players: Sequence[int]) -> np.ndarray:
    """The players as an array, if they are five different ones."""
    if len(set(players)) < len(players):
        raise CourtspaceError("A lineup cannot have the same player twice.")
    if len(players) != 5:
        raise CourtspaceError(f"A lineup needs five players, and this one has {len(players)}.")
    return np.array(players)


def score_lineup(
    scorer: Scorer, five: Sequence[int], swap: tuple[int, int] | None = None, opponent: Sequence[int] = ()
) -> pd.DataFrame:
    """Rate a five, and what a swap would make of it.

    Parameters
    ----------
    swap
        The player to take out, and the one to put in.

    Returns
    -------
    A row for each `seed` and `scenario`, with its ratings and its number of `unseen_players`. The scenarios are
    "lineup", and with a swap also "swapped" and "change".
    """
    scenarios, fives = ["lineup"], np.array([check_five(five)])
    if swap:
        leaving, joining = swap
        (swapped,) = _with_replacements(five, leaving, [joining])
        scenarios, fives = ["lineup", "swapped", "change"], np.array([five, check_five(swapped.tolist())])

    points = scorer.rate(fives, opponent)  # (seeds, fives, 2)
    errors = _net_errors(scorer, fives, opponent)
    unseen = scorer.unseen(fives).sum(axis=1)
    if swap:
        change = np.diff(points, axis=1)
        points = np.concatenate([points, change], axis=1)
        errors = np.append(errors, scorer.error(swap, OUT_AND_IN))
        unseen = np.append(unseen, scorer.unseen(swap).sum())

    by_seed = [
        _rating_table(seed_points, errors).assign(scenario=scenarios, seed=seed, unseen_players=unseen)
        for seed, seed_points in zip(scorer.seeds, points)
    ]
    return pd.concat(by_seed, ignore_index=True)


def rank_replacements(
    scorer: Scorer, five: Sequence[int], leaving: int, pool: Sequence[int], opponent: Sequence[int] = ()
) -> pd.DataFrame:
    """The change that each player of `pool` would bring in place of the one `leaving`, best first."""
    candidates = [player for player in pool if player not in (*five, *opponent)]
    fives = _with_replacements(five, leaving, [leaving, *candidates])  # The first is the five as it is.
    (points,) = scorer.first_seed().rate(fives, opponent)
    changes = points[1:] - points[0]
    swaps = np.array([(leaving, joining) for joining in candidates], int).reshape(-1, 2)
    table = _rating_table(changes, scorer.error(swaps, OUT_AND_IN))
    return table.assign(player_id=candidates).sort_values("net", ascending=False)


def possible_fives(roster: Sequence[int], locked_in: Sequence[int] = (), locked_out: Sequence[int] = ()) -> np.ndarray:
    """Every five of a roster that has all who are `locked_in` and none who is `locked_out`, shaped (fives, 5)."""
    if set(locked_in) & set(locked_out):
        raise CourtspaceError("A player cannot be locked both in and out.")
    certain = list(dict.fromkeys(locked_in))
    free = [player for player in roster if player not in (*locked_in, *locked_out)]
    open_places = 5 - len(certain)
    if not 0 <= open_places <= len(free):
        raise CourtspaceError("These locks leave no five: lock in at most five, and leave enough to choose from.")
    if comb(len(free), open_places) > MOST_FIVES:
        raise CourtspaceError(f"That is over {MOST_FIVES:,} fives. Raise the minutes floor, or lock players in or out.")
    return np.array([(*certain, *others) for others in combinations(free, open_places)], int)


def rank_fives(scorer: Scorer, fives: np.ndarray, opponent: Sequence[int] = ()) -> pd.DataFrame:
    """The ratings of `fives`, shaped (fives, 5), best first. The index is the row of `fives`."""
    (points,) = scorer.first_seed().rate(fives, opponent)
    return _rating_table(points, _net_errors(scorer, fives, opponent)).sort_values("net", ascending=False)


def shapley(scorer: Scorer, five: Sequence[int], typical: np.ndarray, opponent: Sequence[int] = ()) -> pd.DataFrame:
    """Each player's exact Shapley value at each end: what he adds, averaged over every order of adding the five.

    The worth of a subset of the five is its mean rating with the other places filled from each of the `typical` fives,
    which are shaped (fives, 5). So the values add up to what the five does beyond an average one. Here `defense` is
    points saved.

    References
    ----------
    Shapley, "A Value for n-Person Games", 1953.
    """
    players = check_five(five)
    fillers = typical[~np.isin(typical, opponent).any(axis=1)]
    subsets = list(product([False, True], repeat=5))  # Each says which of the five play.
    fives = np.concatenate([np.where(playing, players, fillers) for playing in subsets])
    (points,) = scorer.first_seed().rate(fives, opponent)
    scored, allowed = points.reshape(len(subsets), len(fillers), 2).mean(axis=1).T
    worth = dict(zip(subsets, np.column_stack([scored, -allowed])))

    values = np.zeros((5, 2))
    for without_him, slot in product(subsets, range(5)):
        if not without_him[slot]:
            with_him = (*without_him[:slot], True, *without_him[slot + 1 :])
            share_of_orders = 1 / (5 * comb(4, sum(without_him)))  # in which just those players come before him
            values[slot] += share_of_orders * (worth[with_him] - worth[without_him])
    offense, defense = values.T
    return pd.DataFrame({"player_id": players, "offense": offense, "defense": defense, "net": offense + defense})


def pair_interaction(scorer: Scorer, five: Sequence[int], pair: Sequence[int]) -> np.ndarray:
    """What two of a five add together beyond what each adds alone, by seed. It is zero in an additive model."""
    players = check_five(five)
    first, second = pair

    def without(*absent: int) -> np.ndarray:
        return np.where(np.isin(players, absent), NOBODY, players)

    fives = np.array([players, without(second), without(first), without(first, second)])
    both, first_alone, second_alone, neither = scorer.net(fives).T
    return both - first_alone - second_alone + neither


def _with_replacements(five: Sequence[int], leaving: int, joining: Sequence[int]) -> np.ndarray:
    """The five with each of those `joining` in place of the one `leaving`, shaped (joining, 5)."""
    if leaving not in five:
        raise CourtspaceError("The player to take out is not in the lineup.")
    fives = np.tile(check_five(five).astype(int), (len(joining), 1))
    fives[:, list(five).index(leaving)] = joining
    return fives


def _net_errors(scorer: Scorer, fives: np.ndarray, opponent: Sequence[int]) -> np.ndarray:
    """The standard error of each five's net rating, in which a named opponent's players count against it."""
    theirs = np.tile(np.array(opponent, int), (len(fives), 1))
    signs = np.repeat([1, -1], [5, len(opponent)])
    return scorer.error(np.hstack([fives, theirs]), signs)


def _rating_table(points: np.ndarray, net_errors: np.ndarray) -> pd.DataFrame:
    """From points scored and allowed, shaped (rows, 2), and the standard errors of their differences."""
    scored, allowed = points.T
    net, half_width = scored - allowed, Z_90 * net_errors
    return pd.DataFrame(
        {"offense": scored, "defense": allowed, "net": net, "low": net - half_width, "high": net + half_width}
    )
