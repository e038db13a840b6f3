"""The four claims of the textbook case study on team embeddings, tested on the workspace's games.

A claim of some size is supported when its interval is above zero and reaches that size, contradicted when
the interval falls short of the size, and otherwise undecided.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.analysis.maps import TeamMap
from modeling.analysis.transfer.curves import brier_losses, by_seed, contrast
from modeling.evaluation.bootstrap import DRAWS, Interval, mean_interval

EMBEDDING_GAIN, TRANSFER_GAIN = 0.0088, 0.0147  # Brier, as claimed
OPENING_GAMES = 200  # of the league, over which the transfer's gain is claimed
ORDERS = 0.5  # the least correlation that counts as ordering teams
CLUSTERS = 0.05  # the least share of variance, beyond chance, that counts as clustering


@dataclass(frozen=True)
class Claim:
    number: int
    statement: str
    test: str
    interval: Interval
    size: float = 0  # what is claimed
    floor: float = 0  # what the interval must clear
    spec: str = "+.4f"

    @property
    def verdict(self) -> str:
        if self.interval.high < self.size:
            return "contradicted"
        return "supported" if self.interval.low > self.floor else "undecided"


def embedding_claims(one_hot: pd.DataFrame, embedding: pd.DataFrame) -> list[Claim]:
    """Claims 1 and 4, from the two networks' `game_scores` on the games and seeds that they share."""
    both = embedding.merge(one_hot[["game_id", "seed", "probability"]].rename(columns={"probability": "one_hot"}))
    both = both[both.game_type == "regular"]
    if both.empty:
        return []
    gain = brier_losses(both, "one_hot") - brier_losses(both)
    statement = f"Embeddings beat one-hot by {EMBEDDING_GAIN} Brier"
    claims = [Claim(1, statement, "Paired gain in Brier", mean_interval(gain.to_numpy()), EMBEDDING_GAIN)]
    if extra := contrast(gain, by_seed(both, both.first_meeting.astype(float)).iloc[:, 0].to_numpy() > 0):
        statement = "Embeddings help most on matchups not yet seen that season"
        claims.append(Claim(4, statement, "Gain in first meetings less the gain in later ones", extra))
    return claims


def transfer_claims(games: pd.DataFrame) -> list[Claim]:
    """Claim 3, from `transfer_games`."""
    gain = brier_losses(games, "random") - brier_losses(games, "warm")
    statement = f"Last season's embeddings gain {TRANSFER_GAIN} Brier over the league's first {OPENING_GAMES} games"
    opening = mean_interval(gain[gain.index <= OPENING_GAMES].to_numpy())
    claims = [Claim(3, statement, "Paired gain of the warm start over the random one", opening, TRANSFER_GAIN)]
    if fade := contrast(gain, gain.index <= OPENING_GAMES):
        test = f"Gain in the league's first {OPENING_GAMES} games less the gain after"
        claims.append(Claim(3, "That gain fades", test, fade))
    return claims


def structure_claims(team_map: TeamMap, places: pd.DataFrame, season: str) -> list[Claim]:
    """Claim 2, for one season of a map. `places` has each `team_id`'s conference and division."""
    rng = np.random.default_rng(0)
    statistics = team_map.learned_from
    when = f" in {team_map.trained_on[season]}" if season in team_map.trained_on else ""
    rows = np.flatnonzero((statistics.season == season) & statistics.net.notna())
    if len(rows) < 8:
        return []
    teams = statistics.iloc[rows][["team_id", "net", "pace", "threes"]].merge(places, "left", "team_id")
    vectors = team_map.vectors[rows] - team_map.vectors[rows].mean(0)
    pair = np.stack([vectors @ team_map.axes[:, 0], teams.net])
    direction = np.sign(np.corrcoef(pair)[0, 1])  # an axis has no direction of its own
    drawn = pair[:, rng.integers(len(rows), size=(DRAWS, len(rows)))]
    drawn = (drawn - drawn.mean(2, keepdims=True)) / (drawn.std(2, keepdims=True) + 1e-12)
    ordered = Interval.of(abs(np.corrcoef(pair)[0, 1]), direction * drawn.prod(0).mean(1))
    statement = "The first principal component orders teams by strength"
    claims = [Claim(2, statement, f"Correlation with net rating{when}", ordered, ORDERS, ORDERS, "+.2f")]

    style = 2 * (teams.pace > teams.pace.median()) + (teams.threes > teams.threes.median())
    groups = {
        f"style (pace and three-point rate{when})": style,
        "division": teams.division,
        "conference": teams.conference,
    }
    for name, labels in groups.items():
        if labels.notna().all() and 1 < labels.nunique() < len(labels):
            codes = pd.factorize(labels)[0]
            shuffled = _explained(vectors, rng.permuted(np.tile(codes, (DRAWS, 1)), axis=1))
            excess = _explained(vectors, codes[None]) - shuffled
            test = "Share of variance explained, beyond shuffled labels"
            claims.append(
                Claim(
                    2,
                    f"Teams cluster by {name}",
                    test,
                    Interval.of(excess.mean(), excess),
                    CLUSTERS,
                    spec="+.2f",
                )
            )
    return claims


def _explained(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each row of labels, the share of the centred vectors' variance that lies between its groups."""
    members = (labels[:, None] == np.unique(labels)[:, None]).astype(float)  # (labelings, groups, teams)
    return (np.square(members @ vectors).sum(2) / members.sum(2)).sum(1) / np.square(vectors).sum()
