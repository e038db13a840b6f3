"""A fitted lineup model, ready to rate fives that may never have played.

It asks the model only what `LineupModel`, `PlayerRater` and `SeedEnsemble` promise, so anyone's model will do.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.features.matchups import Matchups
from modeling.models.protocols import LineupModel, PlayerRater, SeedEnsemble
from modeling.models.ratings.linear import PER_100

Z_90 = 1.645  # The standard errors on each side of a 90% interval.
LITTLE_SEEN = 500  # The possessions below which a rating is mostly the prior.
NOBODY = -1  # No player has this id, so every model takes him for someone unseen.
ROUNDING = 1e-4  # Two ratings per 100 possessions that are nearer than this differ only by a network's rounding.


@dataclass(frozen=True)
class Centering:
    """What is added to a model's points per 100 possessions, so that typical fives score at the league's level.

    Attributes
    ----------
    against_average
        Shaped (seeds, 2), for points scored and points allowed. The model itself is asked about five unknown
        opponents, who need not be average at either end.
    against_named
        Shaped (seeds,). It is the same at both ends, so a net rating against a named five is the model's own.
    """

    against_average: np.ndarray
    against_named: np.ndarray

    @classmethod
    def none(cls, seeds: int) -> "Centering":
        return cls(np.zeros((seeds, 2)), np.zeros(seeds))


@dataclass(frozen=True)
class Scorer:
    """Rates fives in points per 100 possessions on a neutral floor, under each of a model's seeds.

    Attributes
    ----------
    rater
        The model, which gives the errors.
    ratings
        Its ratings, by player id.
    models
        What gives the points, by seed. A model without seeds is here alone, under None.

    Examples
    --------
    >>> scorer = Scorer.of(Ridge(RidgeSettings()).fit(data))
    >>> scorer.net(np.array([ours]), opponent=theirs)  # shaped (seeds, fives)
    >>> scorer.error([joining, leaving], [1, -1])  # the standard error of a swap
    """

    rater: PlayerRater
    ratings: pd.Series
    models: Mapping[int | None, LineupModel]
    centering: Centering

    @classmethod
    def of(cls, model: object) -> "Scorer":
        """Until it is `centered`, its average opponent is five unknown players."""
        if not (isinstance(model, PlayerRater) and isinstance(model, LineupModel)):
            raise CourtspaceError("This model does not rate players, so it cannot score a lineup.")
        models: dict[int | None, LineupModel] = {None: model}
        if isinstance(model, SeedEnsemble):
            models = dict(model.by_seed().items())
        return cls(model, model.ratings().set_index("player_id").rating, models, Centering.none(len(models)))

    @property
    def seeds(self) -> list[int | None]:
        return list(self.models)

    def centered(self, typical: np.ndarray, level: float) -> "Scorer":
        """Shifted so that the `typical` fives, shaped (fives, 5), score and allow `level` points per 100 possessions.

        That holds against an average opponent, and against each other.
        """
        uncentered = replace(self, centering=Centering.none(len(self.models)))
        against_each_other = Matchups.at_neutral_site(offense=typical, defense=typical[::-1])
        centering = Centering(
            against_average=level - uncentered.rate(typical).mean(axis=1),
            against_named=level - PER_100 * self.predict(against_each_other).mean(axis=1),
        )
        return replace(self, centering=centering)

    def first_seed(self) -> "Scorer":
        """The same scorer without the other seeds, which only show how stable the first is."""
        first = self.seeds[0]
        centering = Centering(self.centering.against_average[:1], self.centering.against_named[:1])
        return replace(self, models={first: self.models[first]}, centering=centering)

    def predict(self, matchups: Matchups) -> np.ndarray:
        """The model's own points a possession, shaped (seeds, matchups)."""
        return np.stack([model.predict_points(matchups) for model in self.models.values()])

    def rate(self, fives: np.ndarray, opponent: Sequence[int] = ()) -> np.ndarray:
        """Points scored and allowed per 100 possessions, shaped (seeds, fives, 2).

        Parameters
        ----------
        fives
            Player ids, shaped (fives, 5).
        opponent
            Five player ids. An empty list means a league-average opponent.
        """
        if np.isin(fives, opponent).any():
            raise CourtspaceError("A player cannot be on both sides.")
        is_named = len(opponent) > 0
        theirs = np.broadcast_to(opponent if is_named else NOBODY, fives.shape)
        scored = self.predict(Matchups.at_neutral_site(offense=fives, defense=theirs))
        allowed = self.predict(Matchups.at_neutral_site(offense=theirs, defense=fives))
        points = PER_100 * np.stack([scored, allowed], axis=-1)
        if is_named:
            return points + self.centering.against_named[:, None, None]
        return points + self.centering.against_average[:, None, :]

    def net(self, fives: np.ndarray, opponent: Sequence[int] = ()) -> np.ndarray:
        """Points scored less points allowed per 100 possessions, shaped (seeds, fives)."""
        points = self.rate(fives, opponent)
        return points[..., 0] - points[..., 1]

    def rate_among_unknowns(self, players: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first seed's points scored and allowed by five unknown players, and what each player changes in those.

        He takes the place of one of the five. The results are shaped (2,) and (players, 2).
        """
        fives = np.full((1 + len(players), 5), NOBODY)
        fives[1:, 0] = players
        (points,) = self.first_seed().rate(fives)
        return points[0], points[1:] - points[0]

    def error(
        self, players: np.ndarray | Sequence[int], weights: np.ndarray | Sequence[float] | float = 1
    ) -> np.ndarray:
        """The standard error of a weighted sum of players' ratings.

        `players` is shaped (..., terms), and `weights` is broadcast to that. The result is shaped (...).
        """
        player_ids = np.asarray(players)
        weights = np.broadcast_to(weights, player_ids.shape)
        # Thousands of fives hold only a few different players, and the model is asked about those once.
        positions, different_ids = pd.factorize(player_ids.ravel())
        if len(different_ids) == 0:
            return np.zeros(player_ids.shape[:-1])
        positions = positions.reshape(player_ids.shape)
        covariance = self.rater.rating_covariance(different_ids)[positions[..., :, None], positions[..., None, :]]
        variance = np.einsum("...i,...ij,...j", weights, covariance, weights)
        return np.sqrt(variance.clip(min=0))  # Rounded covariances can take a variance of nothing below zero.

    def unseen(self, players: np.ndarray | Sequence[int]) -> np.ndarray:
        """Whether the model knows nothing of each player, in the shape of `players`.

        A model may remember someone whom it does not list, as `prior-ridge` does last season's players. So a player
        is unseen if he has no rating, and the model also makes no difference between him and an unknown player.
        """
        player_ids = np.asarray(players, int)
        unrated = np.setdiff1d(player_ids, self.ratings.index)
        if len(unrated) == 0:
            return np.zeros(player_ids.shape, bool)
        _, changes = self.rate_among_unknowns(unrated)
        return np.isin(player_ids, unrated[(np.abs(changes) < ROUNDING).all(axis=1)])
