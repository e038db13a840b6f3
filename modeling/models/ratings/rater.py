"""What the models that give each player a value have in common, once they are fitted."""

from datetime import date
from typing import Self, TypeVar

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.features.matchups import UNSEEN, Matchups
from modeling.models.base import Artifacts, Model, Saved
from modeling.models.ratings.linear import PER_100, LinearFit
from modeling.schema.settings import Settings

S = TypeVar("S", bound=Settings)


class GaussianRater(Model[S]):
    """A `PlayerRater` whose errors are those of a linear Gaussian fit.

    Attributes
    ----------
    player_ratings
        The final ratings, with the possessions that each player was on the floor for.
    posterior
        A linear fit with its covariance.
    """

    player_ratings: pd.DataFrame
    posterior: LinearFit

    def ratings(self, as_of: date | None = None) -> pd.DataFrame:
        """A row for each player who played in the season, in net points per 100 possessions."""
        if as_of is not None:
            raise CourtspaceError("This model keeps only its final ratings. For a date, fit it on the games before it.")
        return self.player_ratings

    def rating_covariance(self, player_ids: np.ndarray) -> np.ndarray:
        """Of the errors in some different players' ratings, shaped (players, players)."""
        indices = self.posterior.vocabulary.encode(np.asarray(player_ids))
        covariance = PER_100**2 * self.posterior.net_covariance[np.ix_(indices, indices)].astype(float)
        # Unseen players share one index, but none of them says anything about another.
        (unseen,) = np.nonzero(indices == UNSEEN)
        covariance[np.ix_(unseen, unseen)] = np.diag(covariance[unseen, unseen])
        return covariance

    def draw_ratings(self, player_ids: np.ndarray, draws: int, rng: np.random.Generator) -> np.ndarray:
        """Ratings that the players might truly have, shaped (draws, players)."""
        player_ids = np.asarray(player_ids)
        listed = self.player_ratings.set_index("player_id").rating.reindex(player_ids).to_numpy()
        means = np.where(np.isnan(listed), self.posterior.net_ratings(player_ids), listed)
        # A published workspace rounds its covariances, which can leave them a hair short of positive definite.
        covariance = self.rating_covariance(player_ids)
        return rng.multivariate_normal(means, covariance, draws, check_valid="ignore", method="eigh")


class LinearRater(GaussianRater[S]):
    """A `PlayerRater` and a `LineupModel` that is its own posterior: a possession is worth the sum of its players."""

    def predict_points(self, matchups: Matchups) -> np.ndarray:
        """The offense's expected net points a possession, shaped (matchups,)."""
        return self.posterior.predict(matchups)

    def save(self) -> Artifacts:
        return Artifacts({"player_ratings": self.player_ratings}, {"season/base": self.posterior.to_arrays()})

    def load(self, saved: Saved) -> Self:
        self.player_ratings = stored_ratings(saved)
        self.posterior = LinearFit.from_arrays(saved.weights["season/base"])
        return self


def stored_ratings(saved: Saved) -> pd.DataFrame:
    """A run's `player_ratings`. All models share one stored table, so the columns that are not its own are empty."""
    return saved.tables["player_ratings"].dropna(axis="columns", how="all")
