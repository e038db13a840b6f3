"""Team maps: two axes that stay put, neighbours with their stability, and what the vectors hold."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.features.team_rates import LABELS, TEAM_SEASON, in_sentence
from modeling.models.styles.layout import lay_out
from modeling.models.styles.vectors import principal_axes, rotation, vectors_of, with_vectors

NEIGHBOURS = 5
TRACKS = 0.45  # the correlation from which an axis is said to track a statistic


@dataclass(frozen=True)
class TeamMap:
    """`teams` has a row for each team-season with that season's own statistics; the arrays follow its order.

    A season's vectors may have been learned from other seasons' games. Then `trained_on` names those, and
    `training_profiles` has the teams' statistics in them. Whatever is said of the vectors rests on these.
    """

    teams: pd.DataFrame
    by_seed: np.ndarray  # (seeds, rows, width), aligned
    resampled: np.ndarray | None = None  # (draws, rows, width)
    stored_layout: pd.DataFrame | None = None  # `layout`, from training: making it loads scikit-learn
    training_profiles: pd.DataFrame | None = None
    trained_on: dict[str, str] = field(default_factory=dict)  # by season

    @classmethod
    def of(cls, vectors: pd.DataFrame, profiles: pd.DataFrame, resampled: pd.DataFrame | None = None) -> "TeamMap":
        """From a run's `team_vectors`, `team_profiles` and, if it has them, `resampled_vectors`."""

        def stack(table: pd.DataFrame, by: str) -> np.ndarray:
            return np.stack([vectors_of(rows.sort_values(TEAM_SEASON)) for _, rows in table.groupby(by, sort=False)])

        teams = vectors[TEAM_SEASON].drop_duplicates().sort_values(TEAM_SEASON).merge(profiles, "left")
        return cls(teams, stack(vectors, "seed"), None if resampled is None else stack(resampled, "draw"))

    @property
    def vectors(self) -> np.ndarray:
        """The first seed's, shaped (rows, width)."""
        return self.by_seed[0]

    @cached_property
    def learned_from(self) -> pd.DataFrame:
        """`teams`, with the statistics of the games that each vector was learned from."""
        if self.training_profiles is None:
            return self.teams
        return self.teams[TEAM_SEASON].merge(self.training_profiles, "left")

    @cached_property
    def relative(self) -> pd.DataFrame:
        """Each statistic of `learned_from` less its season's mean, so that eras compare."""
        statistics = self.learned_from[list(LABELS)]
        return statistics - statistics.groupby(self.teams.season).transform("mean")

    def _relative_for(self, season: str | None) -> pd.DataFrame:
        """The rows of `relative` that describe a season's map: its own if it names its training games, else all."""
        return self.relative[self.teams.season == season] if season in self.trained_on else self.relative

    def correlations(self, values: np.ndarray, season: str | None = None) -> pd.Series:
        """The correlation of each statistic with `values`, which has a number for each row, strongest first."""
        relative = self._relative_for(season)
        varied = relative.loc[:, relative.std() > 0]
        if not np.std(values):
            return pd.Series(dtype=float)
        return varied.corrwith(pd.Series(values)).sort_values(key=np.abs, ascending=False)

    @cached_property
    def axes(self) -> np.ndarray:
        """The first two principal components, (width, 2), each signed to rise with what it tracks most."""
        return np.column_stack([self._oriented(axis) for axis in principal_axes(self.vectors)])

    def _oriented(self, axis: np.ndarray) -> np.ndarray:
        tracked = self.correlations(self.vectors @ axis)
        runs_backward = not tracked.empty and tracked.iloc[0] < 0
        return -axis if runs_backward else axis

    @cached_property
    def layout(self) -> pd.DataFrame:
        """Each row's t-SNE position `x` and `y`, and its k-means `group`."""
        layout = lay_out(self.vectors) if self.stored_layout is None else self.stored_layout
        placed = layout[["x", "y"]].to_numpy()
        x, y = (placed @ rotation(placed, self.positions("PCA"))).T  # it faces as the PCA map does
        return layout.assign(x=x, y=y)

    def positions(self, method: str = "PCA") -> np.ndarray:
        """(rows, 2), by PCA or t-SNE. All seasons are placed together, so none jumps against the next."""
        return self.vectors @ self.axes if method == "PCA" else self.layout[["x", "y"]].to_numpy()

    def axis_labels(self, method: str = "PCA", season: str | None = None) -> tuple[str, str]:
        """What each axis tracks, and in which games if they are not the season's own."""

        def label(values: np.ndarray) -> str:
            tracked = self.correlations(values, season)
            strong = tracked[tracked.abs() >= TRACKS].head(2)
            text = ", ".join(f"{LABELS[name]} (r = {r:+.2f})" for name, r in strong.items())
            text = text or "Tracks no statistic closely"
            return f"In {self.trained_on[season]}: {text}" if season in self.trained_on else text

        x, y = self.positions(method).T
        return label(x), label(y)

    def profile(self, row: int) -> pd.DataFrame:
        """A team's statistics in its season, each with its distance `z` from the league in standard deviations."""
        league = self.teams.loc[self.teams.season == self.teams.season[row], list(LABELS)]
        own = league.loc[row]
        z = (own - league.mean()) / league.std()
        return pd.DataFrame({"statistic": pd.Series(LABELS), "value": own, "z": z})

    def explained(self) -> np.ndarray:
        """The share of the vectors' variance along each of the two axes."""
        return (self.vectors @ self.axes).var(0) / self.vectors.var(0).sum()

    def clusters(self, season: str | None = None) -> pd.Series:
        """k-means groups of team-seasons, each named by the two statistics that set it apart most."""
        relative = self._relative_for(season)
        groups = self.layout.group[relative.index]
        z_scores = relative / relative.std()
        names = {}
        for group, means in z_scores.groupby(groups).mean().iterrows():
            most_unusual = means.dropna().sort_values(key=np.abs, ascending=False).head(2)
            words = [f"{'high' if z > 0 else 'low'} {in_sentence(name)}" for name, z in most_unusual.items()]
            names[group] = f"{group + 1}: {', '.join(words)}"
        return groups.map(names)

    def neighbours(self, row: int, same_season: bool) -> pd.DataFrame:
        """The teams nearest to one, from its own season or from all the others, nearest first.

        Each has its `distance`, and the share of `seeds` and of `resamples` of the games that also count it as near.
        """
        in_its_season = (self.teams.season == self.teams.season[row]).to_numpy()
        candidates = np.flatnonzero(in_its_season if same_season else ~in_its_season)
        candidates = candidates[candidates != row]

        def nearest(vectors: np.ndarray) -> np.ndarray:
            distances = np.linalg.norm(vectors[candidates] - vectors[row], axis=1)
            return candidates[distances.argsort()[:NEIGHBOURS]]

        found = nearest(self.vectors)

        def share_agreeing(versions: np.ndarray | None) -> np.ndarray | float:
            if versions is None or len(versions) < 2:
                return np.nan
            return np.mean([np.isin(found, nearest(vectors)) for vectors in versions], axis=0)

        return self.teams.loc[found, TEAM_SEASON].assign(
            distance=np.linalg.norm(self.vectors[found] - self.vectors[row], axis=1),
            seeds=share_agreeing(self.by_seed),
            resamples=share_agreeing(self.resampled),
        )

    def agreement(self, first: np.ndarray, second: np.ndarray) -> float:
        """The mean share of a team's five nearest in its season that two sets of vectors have in common."""
        shares = []
        for rows in self.teams.groupby("season").indices.values():
            ours, theirs = _nearest_others(first[rows]), _nearest_others(second[rows])
            is_shared = (ours[:, :, None] == theirs[:, None, :]).any(axis=2)  # (teams, neighbours)
            shares.extend(is_shared.mean(axis=1))
        return float(np.mean(shares))


def _nearest_others(vectors: np.ndarray) -> np.ndarray:
    """For each vector, the positions of the nearest ones but itself, shaped (vectors, neighbours)."""
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    return distances.argsort(axis=1)[:, 1 : NEIGHBOURS + 1]


def join_seasons(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Separately trained seasons' `team_vectors` in one space: each is rotated onto the one after it.

    Seasons of another width than the last are left out, and so are seeds that some season lacks.
    """
    latest_first = sorted(tables, key=lambda table: table.season.iloc[0], reverse=True)
    same_width = [table for table in latest_first if table.shape[1] == latest_first[0].shape[1]]
    seeds_in_common = min(table.seed.nunique() for table in same_width)
    joined: list[pd.DataFrame] = []
    for table in same_width:
        numbered = table.assign(seed=pd.factorize(table.seed)[0])
        kept = numbered[numbered.seed < seeds_in_common].reset_index(drop=True)
        joined.append(_rotated_onto(kept, joined[-1]) if joined else kept)
    return pd.concat(joined, ignore_index=True)


def _rotated_onto(table: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """Turn all seeds' vectors by the rotation that best matches the first seed's, on the teams in both tables."""
    ours, theirs = (rows[rows.seed == 0].set_index("team_id") for rows in (table, reference))
    ours, theirs = ours.align(theirs, join="inner", axis=0)
    turn = rotation(vectors_of(ours), vectors_of(theirs))
    return with_vectors(table[[*TEAM_SEASON, "seed"]], vectors_of(table) @ turn)
