"""The questions that a fitted model can answer. Ask with ``isinstance(model, PlayerRater)``, never by its name."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Protocol, runtime_checkable

import numpy as np
import pandas as pd

from modeling.features.matchups import Matchups
from modeling.models.margins import MarginDistribution


@runtime_checkable
class PlayerRater(Protocol):
    """Rates players, in net points per 100 possessions."""

    def ratings(self, as_of: date | None = None) -> pd.DataFrame:
        """A row for each player: `player_id`, `rating` and its standard error `rating_error`.

        A model that tells the two ends apart adds `offense` and `defense`, each with its error. `as_of` asks for an
        earlier morning than the end of the fit; a model that keeps no history raises `CourtspaceError` for it.
        """

    def rating_covariance(self, player_ids: np.ndarray) -> np.ndarray:
        """Of the errors in some different players' final ratings, shaped (players, players).

        A player whom the model has never seen has the variance of its prior.
        """

    def draw_ratings(self, player_ids: np.ndarray, draws: int, rng: np.random.Generator) -> np.ndarray:
        """Ratings that the players might truly have, with correlated errors, shaped (draws, players)."""


@runtime_checkable
class RatingHistory(Protocol):
    """Follows ratings through time."""

    def ratings_over_time(self) -> pd.DataFrame:
        """As `PlayerRater.ratings`, for each morning on which the model updated them, with that `date`."""


@runtime_checkable
class PlayerProfiler(Protocol):
    """Knows how each player plays."""

    def profiles(self) -> pd.DataFrame:
        """A row for each rated player: `player_id` and the columns of `features.player_profiles.FEATURES`."""


@runtime_checkable
class LineupModel(Protocol):
    """Says what a possession is worth, from its ten players and their context."""

    def predict_points(self, matchups: Matchups) -> np.ndarray:
        """The offense's expected net points a possession, shaped (matchups,). Unknown players are allowed."""


@runtime_checkable
class SeedEnsemble(Protocol):
    """Was trained several times over, to show how stable it is. Its own answers are the first seed's."""

    def by_seed(self) -> Mapping[int, LineupModel]: ...


@runtime_checkable
class RotationModel(Protocol):
    """Shares out a team's minutes in its next game."""

    def minutes(self, team_id: int, out: Sequence[int] = (), starters: Sequence[int] = ()) -> pd.Series:
        """Expected minutes by player id, without those who are `out`, and knowing any of the `starters`."""


@runtime_checkable
class GameModel(Protocol):
    """Forecasts games that come after those that it was fitted on."""

    def forecast(self, fixtures: pd.DataFrame) -> MarginDistribution:
        """The home side's margin in each fixture.

        `fixtures` has the columns in `FIXTURE`, and is in order of date.
        """


FIXTURE = ["game_id", "season", "game_type", "game_date", "home_team_id", "away_team_id", "neutral"]
