"""`embedding`: the game network with a learned vector for each team."""

import pandas as pd

from modeling.features.team_rates import game_counts, profiles
from modeling.models.base import Artifacts
from modeling.models.games.frozen import History
from modeling.models.games.networks.model import NetworkModel
from modeling.models.games.networks.spec import EmbeddingSettings
from modeling.models.styles.vectors import vector_table


class Embedding(NetworkModel[EmbeddingSettings]):
    """Predict a home win from both sides' form and rest, and from a vector for each team that is learned with it.

    These are entity embeddings (Guo and Berkhahn, "Entity Embeddings of Categorical Variables", 2016). A team that
    was not seen in training has a vector of zeros. A backtest also gives the tables that the Team Map draws.
    """

    @property
    def width(self) -> int:
        return self.settings.width

    def _test(self, history: History) -> Artifacts:
        season = history.season
        teams = pd.DataFrame({"season": season, "team_id": self.encoding.team_ids})
        counts = game_counts(history.data)  # two rows a game
        training_counts = counts[history.split.train.repeat(2)]
        tables = {
            "team_vectors": vector_table(teams, self.settings.seeds, self.weights["teams"]),
            "team_profiles": profiles(counts[counts.season == season]),
            # The vectors describe teams as they were in the training games, which is not how they are this season.
            "training_profiles": profiles(training_counts.assign(season=season)),
        }
        return super()._test(history) | Artifacts(tables, summary={"trained_on": history.split.trained_on})
