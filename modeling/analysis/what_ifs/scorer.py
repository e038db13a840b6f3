"""A trained lineup model, ready to rate fives that may never have played."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from modeling.errors import CourtspaceError
from modeling.features.matchups import Matchups
from modeling.models.ratings.linear import LinearFit
from modeling.schema.tables import Arrays

Z_90 = 1.645
LITTLE_SEEN = 500  # possessions, below which a rating is mostly the prior
NOBODY = -1  # an id that no player has, so every model takes him for someone unseen


@dataclass(frozen=True)
class Centering:
    """What is added to a model's points per 100 possessions, so that typical fives score at the league's level."""

    against_average: np.ndarray  # (seeds, scored or allowed); the model itself is asked about five unknown opponents
    against_named: np.ndarray  # (seeds,); the same at both ends, so the net rating is the model's own

    @classmethod
    def none(cls, seeds: int) -> "Centering":
        return cls(np.zeros((seeds, 2)), np.zeros(seeds))


@dataclass(frozen=True)
class Scorer:
    """A run's whole-season fit: a linear base, networks by seed, or both.

    Networks have no posterior, so a run without a base carries a ridge fit to the same possessions, whose
    uncertainty stands for theirs.
    """

    base: LinearFit | None
    networks: dict[int, Callable[[Matchups], np.ndarray]]
    posterior: LinearFit
    centering: Centering

    @classmethod
    def from_weights(
        cls, weights: dict[str, Arrays], network: str | None = None, seeds: Sequence[int] = ()
    ) -> "Scorer":
        fits = {
            name: LinearFit.from_arrays(weights[f"season/{name}"])
            for name in ("base", "posterior")
            if f"season/{name}" in weights
        }
        if not fits:
            raise CourtspaceError("This model does not rate players, so it cannot score a lineup.")
        networks = {seed: _load_network(network, weights[f"season/{seed}"]) for seed in seeds if network}
        return cls(
            fits.get("base"), networks, fits.get("posterior") or fits["base"], Centering.none(len(networks) or 1)
        )

    def centred(self, typical: np.ndarray, level: float) -> "Scorer":
        """Shifted so that the `typical` fives score and allow `level` points per 100 possessions.

        That holds against an average opponent, and against each other.
        """
        raw = replace(self, centering=Centering.none(len(self.networks) or 1))
        meetings = Matchups(np.hstack([typical, typical[::-1]]), np.zeros(len(typical)))
        centering = Centering(
            against_average=level - raw.rate(typical).mean(1),
            against_named=level - 100 * raw.predict(meetings).mean(1),
        )
        return replace(self, centering=centering)

    def first_seed(self) -> "Scorer":
        centering = Centering(self.centering.against_average[:1], self.centering.against_named[:1])
        return replace(self, networks=dict(list(self.networks.items())[:1]), centering=centering)

    def predict(self, matchups: Matchups) -> np.ndarray:
        """Points a possession, shaped (seeds, matchups)."""
        residuals = [network(matchups) for network in self.networks.values()] or [np.zeros(len(matchups))]
        return np.stack(residuals) + (self.base.predict(matchups) if self.base else 0)

    def rate(self, fives: np.ndarray, opponent: Sequence[int] = ()) -> np.ndarray:
        """Points scored and allowed per 100 possessions on a neutral floor, shaped (seeds, fives, 2)."""
        if np.isin(fives, opponent).any():
            raise CourtspaceError("A player cannot be on both sides.")
        theirs = np.broadcast_to(opponent if len(opponent) else NOBODY, fives.shape)
        players = np.stack([np.hstack([fives, theirs]), np.hstack([theirs, fives])], 1).reshape(-1, 10)
        by_seed = 100 * self.predict(Matchups(players, np.zeros(len(players))))
        points = by_seed.reshape(len(by_seed), len(fives), 2)
        if len(opponent):
            return points + self.centering.against_named[:, None, None]
        return points + self.centering.against_average[:, None]

    def net(self, fives: np.ndarray, opponent: Sequence[int] = ()) -> np.ndarray:
        return self.rate(fives, opponent) @ [1, -1]

    def error(
        self, players: np.ndarray | Sequence[int], weights: np.ndarray | Sequence[float] | float = 1
    ) -> np.ndarray:
        """The standard error of a weighted sum of players' ratings, along the last axis."""
        ids = np.asarray(players)
        index, weights = self.posterior.vocabulary.encode(ids), np.broadcast_to(weights, ids.shape)
        covariance = 1e4 * self.posterior.net_covariance[index[..., :, None], index[..., None, :]].astype(float)
        # The unseen share one index, but none of them says anything about another.
        covariance[(index[..., :, None] + index[..., None, :] == 0) & (ids[..., :, None] != ids[..., None, :])] = 0
        return np.sqrt(np.einsum("...i,...ij,...j", weights, covariance, weights).clip(0))

    def unseen(self, players: np.ndarray | Sequence[int]) -> np.ndarray:
        return self.posterior.vocabulary.encode(np.asarray(players, int)) == 0


def _load_network(name: str, arrays: Arrays) -> Callable[[Matchups], np.ndarray]:
    # Imported here, so that only a process that runs a network loads torch.
    from modeling.models.lineups.networks import load_network, predict
    from modeling.models.lineups.networks.batch import Lineups

    network, known = load_network(name, arrays)
    return lambda matchups: predict(network, Lineups.of(matchups, known)).total.numpy()
