"""What goes into a game network's training and what comes out, as arrays. Nothing here needs torch."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.evaluation.game_splits import GameSplit
from modeling.features.fixtures import team_pairs
from modeling.models.games.frozen import History
from modeling.schema.tables import Arrays

FIT_SEED = "modeling.models.games.networks.network:fit_seed"  # It is named, so that only a worker imports torch.
LARGEST_FEATURE = 5  # standard deviations; a rare flag, such as a neutral site, would otherwise be huge


@dataclass(frozen=True)
class Encoding:
    """How features and teams become a network's inputs. It is learned from the training games."""

    feature_means: np.ndarray
    feature_stds: np.ndarray
    team_ids: np.ndarray  # sorted; one for each one-hot column

    def standardize(self, features: np.ndarray) -> np.ndarray:
        """A feature that never varied in training becomes zero."""
        scale = np.where(self.feature_stds > 0, self.feature_stds, np.inf)
        standardized = (features - self.feature_means) / scale
        return standardized.clip(-LARGEST_FEATURE, LARGEST_FEATURE).astype(np.float32)

    def one_hot(self, teams: np.ndarray) -> np.ndarray:
        """From ids (games, 2) to (games, 2, teams). A team that was not seen in training is all zeros."""
        return (teams[..., None] == self.team_ids).astype(np.float32)


@dataclass(frozen=True)
class GameData:
    """A network's inputs and targets, with a row for each game and the home side first."""

    features: np.ndarray  # (games, features), standardized
    teams: np.ndarray  # (games, 2, teams), one-hot
    home_won: np.ndarray  # (games,)
    split: GameSplit
    encoding: Encoding
    minute_shares: np.ndarray | None = None  # (games, 2, players)

    @classmethod
    def of(cls, features: np.ndarray, teams: np.ndarray, home_won: np.ndarray, split: GameSplit) -> "GameData":
        """Encode raw features (games, features) and team ids (games, 2)."""
        training = features[split.train]
        encoding = Encoding(training.mean(axis=0), training.std(axis=0), np.unique(teams[split.train]))
        return cls(encoding.standardize(features), encoding.one_hot(teams), home_won, split, encoding)

    @classmethod
    def from_history(cls, history: History) -> "GameData":
        return cls.of(history.features, team_pairs(history.data.games), history.home_won, history.split)


@dataclass(frozen=True)
class SeedFit:
    """What one seed's training gives."""

    chances: np.ndarray  # of a home win, in each test game
    curve: pd.DataFrame
    weights: Arrays
    parameters: int
