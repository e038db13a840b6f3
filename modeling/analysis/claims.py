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

EMBEDDING_GAIN = 0.0088  # in Brier score, as claimed
TRANSFER_GAIN = 0.0147  # the same
OPENING_GAMES = 200  # of the league, over which the transfer's gain is claimed
ORDERS = 0.5  # the least correlation that counts as ordering teams
CLUSTERS = 0.05  # the least share of variance, beyond chance, that counts as clustering
FEWEST_TEAMS = 8  # on a map, for a claim about its structure


@dataclass(frozen=True)
class Claim:
    """One statement of the case study, with the evidence for or against it."""

    number: int  # in the case study
    statement: str
    test: str  # what `interval` measures, in words
    interval: Interval
    size: float = 0  # what is claimed
    floor: float = 0  # what the interval must clear
    spec: str = "+.4f"  # the format of its numbers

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
    is_first_meeting = by_seed(both, both.first_meeting.astype(float)).iloc[:, 0].to_numpy(bool)
    if extra := contrast(gain, is_first_meeting):
        statement = "Embeddings help most on matchups not yet seen that season"
        claims.append(Claim(4, statement, "Gain in first meetings less the gain in later ones", extra))
    return claims


def transfer_claims(games: pd.DataFrame) -> list[Claim]:
    """Claim 3, from `transfer_games`."""
    gain = brier_losses(games, "random") - brier_losses(games, "warm")
    statement = f"Last season's embeddings gain {TRANSFER_GAIN} Brier over the league's first {OPENING_GAMES} games"
    is_opening = gain.index <= OPENING_GAMES
    opening = mean_interval(gain[is_opening].to_numpy())
    claims = [Claim(3, statement, "Paired gain of the warm start over the random one", opening, TRANSFER_GAIN)]
    if fade := contrast(gain, is_opening):
        test = f"Gain in the league's first {OPENING_GAMES} games less the gain after"
        claims.append(Claim(3, "That gain fades", test, fade))
    return claims


def structure_claims(team_map: TeamMap, places: pd.DataFrame, season: str) -> list[Claim]:
    """Claim 2, for one season of a map. `places` has each `team_id`'s conference and division."""
    rng = np.random.default_rng(0)
    statistics = team_map.learned_from
    when = f" in {team_map.trained_on[season]}" if season in team_map.trained_on else ""
    rows = np.flatnonzero((statistics.season == season) & statistics.net.notna())
    if len(rows) < FEWEST_TEAMS:
        return []
    teams = statistics.iloc[rows][["team_id", "net", "pace", "threes"]].merge(places, how="left", on="team_id")
    vectors = team_map.vectors[rows] - team_map.vectors[rows].mean(axis=0)

    ordering = Claim(
        number=2,
        statement="The first principal component orders teams by strength",
        test=f"Correlation with net rating{when}",
        interval=_correlation_size(vectors @ team_map.axes[:, 0], teams.net.to_numpy(), rng),
        size=ORDERS,
        floor=ORDERS,
        spec="+.2f",
    )
    is_fast, shoots_threes = teams.pace > teams.pace.median(), teams.threes > teams.threes.median()
    groupings = {
        f"style (pace and three-point rate{when})": teams.groupby([is_fast, shoots_threes]).ngroup(),
        "division": teams.division,
        "conference": teams.conference,
    }
    clusterings = [
        Claim(
            number=2,
            statement=f"Teams cluster by {name}",
            test="Share of variance explained, beyond shuffled labels",
            interval=_explained_beyond_chance(vectors, labels, rng),
            size=CLUSTERS,
            spec="+.2f",
        )
        for name, labels in groupings.items()
        if labels.notna().all() and 1 < labels.nunique() < len(labels)
    ]
    return [ordering, *clusterings]


def _correlation_size(positions: np.ndarray, ratings: np.ndarray, rng: np.random.Generator) -> Interval:
    """The correlation over teams, with an interval from drawing the teams again. An axis has no sign of its own."""
    correlation = np.corrcoef(positions, ratings)[0, 1]
    drawn_teams = rng.integers(len(ratings), size=(DRAWS, len(ratings)))
    drawn_correlations = (_z_scores(positions[drawn_teams]) * _z_scores(ratings[drawn_teams])).mean(axis=1)
    return Interval.of(abs(correlation), np.sign(correlation) * drawn_correlations)


def _z_scores(draws: np.ndarray) -> np.ndarray:
    """Each row of (draws, teams), standardized."""
    return (draws - draws.mean(axis=1, keepdims=True)) / (draws.std(axis=1, keepdims=True) + 1e-12)


def _explained_beyond_chance(vectors: np.ndarray, labels: pd.Series, rng: np.random.Generator) -> Interval:
    """How much more of the vectors' variance the labels explain than the same labels do when they are shuffled."""
    groups, _ = pd.factorize(labels)
    shuffled = rng.permuted(np.tile(groups, (DRAWS, 1)), axis=1)
    excess = _explained(vectors, groups[None]) - _explained(vectors, shuffled)
    return Interval.of(excess.mean(), excess)


def _explained(vectors: np.ndarray, labelings: np.ndarray) -> np.ndarray:
    """For each row of (labelings, teams), the share of the centered vectors' variance that lies between its groups."""
    members = (labelings[:, None] == np.unique(labelings)[:, None]).astype(float)  # (labelings, groups, teams)
    group_sums, group_sizes = members @ vectors, members.sum(axis=2)
    between_groups = (np.square(group_sums).sum(axis=2) / group_sizes).sum(axis=1)
    return between_groups / np.square(vectors).sum()
