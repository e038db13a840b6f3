"""All that a model in another package needs. These names are public and stay here; docs/extending.md uses them."""

from modeling.features.matchups import Matchups
from modeling.models.base import Artifacts, Model, Saved
from modeling.models.games.walk_forward import WalkForwardModel
from modeling.models.lineups.staged import StagedModel
from modeling.models.margins import MarginDistribution
from modeling.models.protocols import GameModel, LineupModel, PlayerRater, RotationModel
from modeling.models.specs import Spec
from modeling.schema.league_data import BOX_SCORES, LINEUPS, PLAY_BY_PLAY, RESULTS, LeagueData
from modeling.schema.settings import Settings

__all__ = [
    "BOX_SCORES",
    "LINEUPS",
    "PLAY_BY_PLAY",
    "RESULTS",
    "Artifacts",
    "GameModel",
    "LeagueData",
    "LineupModel",
    "MarginDistribution",
    "Matchups",
    "Model",
    "PlayerRater",
    "RotationModel",
    "Saved",
    "Settings",
    "Spec",
    "StagedModel",
    "WalkForwardModel",
]
