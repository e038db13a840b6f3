"""A trade or an absence: a team's rating and wins when its minutes are shared out anew."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.analysis.what_ifs.scorer import Z_90, Scorer
from modeling.errors import CourtspaceError
from modeling.models.margins import season_win_share

HEAVY_LOAD, STEPS = 0.8, 30  # the share of all games' minutes that few players pass; rounds of sharing out


@dataclass(frozen=True)
class SeasonShape:
    """The lengths of a league's games and of its season."""

    minutes: float  # in a game
    possessions: float  # for each side in a game
    games: int  # for each team


def scaled(minutes: pd.Series, league: SeasonShape) -> pd.Series:
    """Minutes a game, made to fill exactly five places."""
    if (minutes < 0).any() or minutes.isna().any():
        raise CourtspaceError("Minutes cannot be empty or below zero.")
    if (minutes > 0).sum() < 5:
        raise CourtspaceError("A team needs at least five players with minutes.")
    filled = minutes * 5 * league.minutes / minutes.sum()
    if filled.max() > league.minutes + 0.5:
        raise CourtspaceError(
            f"That would take more than {league.minutes:g} minutes a game of one player. Give others more."
        )
    return filled


def moved(minutes: pd.Series, leaving: list[int], joining: pd.Series) -> pd.Series:
    """Those `joining` get their own minutes, and those who stay fill the rest.

    Extra minutes go most to the middle of the rotation, since starters have little room to play more.
    """
    staying = minutes.drop([*leaving, *joining.index], errors="ignore")
    wanted, heavy = max(minutes.sum() - joining.sum(), 0), HEAVY_LOAD * minutes.sum() / 5
    for _ in range(STEPS):
        room = staying * (1 - staying / heavy).clip(lower=0)
        staying = staying + room * min(max(wanted - staying.sum(), 0) / max(room.sum(), 1e-9), 0.2)
    staying = staying * wanted / max(staying.sum(), 1e-9)
    return pd.concat([staying, joining]).reindex(minutes.index.union(joining.index), fill_value=0)


def outlook(scorer: Scorer, before: pd.Series, after: pd.Series, league: SeasonShape) -> pd.DataFrame:
    """Net rating and expected wins before and after, and the change, with 90% intervals. Minutes are by player.

    A team is rated as five unknown players, plus what each of its own adds to those, times his share of the game.
    """
    shares = pd.DataFrame([scaled(minutes, league) / league.minutes for minutes in (before, after)]).fillna(0)
    players = shares.columns.to_numpy()
    shares_before, shares_after = shares.to_numpy()
    weights = np.array([shares_before, shares_after, shares_after - shares_before])  # (scenarios, players)

    (unknowns_score, unknowns_allow), changes = scorer.rate_among_unknowns(players)
    unknowns_net = unknowns_score - unknowns_allow
    net_added = changes[:, 0] - changes[:, 1]
    net = weights @ net_added + np.array([unknowns_net, unknowns_net, 0])
    half_width = Z_90 * scorer.error(np.broadcast_to(players, weights.shape), weights)
    table = pd.DataFrame(
        {"net": net, "low": net - half_width, "high": net + half_width},
        index=pd.Index(["before", "after", "change"], name="scenario"),
    )

    def wins(rating: np.ndarray) -> np.ndarray:
        return league.games * season_win_share(rating * league.possessions / 100)

    start = np.array([0, 0, net[0]])[:, None]
    expected = wins(table.to_numpy() + start) - np.array([0, 0, 1])[:, None] * wins(start)
    return table.join(pd.DataFrame(expected, table.index, ["wins", "wins_low", "wins_high"]))
