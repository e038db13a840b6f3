"""Questions put to stored runs. Pages, the command line and notebooks all ask them here."""

from modeling.api.comparison import COHORTS, common_scores, compare, interaction_gains, outside_scores, training_curves
from modeling.api.lineups import Lab, lineup_runs
from modeling.api.teams import (
    embedding_map,
    embedding_verdicts,
    network_pairs,
    player_transfer,
    style_map,
    team_transfer,
    transfer_verdicts,
    width_sweep,
)
from modeling.runs.catalogue import (
    by_season,
    current_runs,
    default_models,
    default_run,
    label,
    outdated_runs,
    pinned,
    recipe,
)

__all__ = [
    "COHORTS",
    "Lab",
    "by_season",
    "common_scores",
    "compare",
    "current_runs",
    "default_models",
    "default_run",
    "embedding_map",
    "embedding_verdicts",
    "interaction_gains",
    "label",
    "lineup_runs",
    "network_pairs",
    "outdated_runs",
    "outside_scores",
    "pinned",
    "player_transfer",
    "recipe",
    "style_map",
    "team_transfer",
    "training_curves",
    "transfer_verdicts",
    "width_sweep",
]
