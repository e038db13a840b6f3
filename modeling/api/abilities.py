"""What can this run answer? The rest of the facade and the shell ask here, and never guess from a name or a key.

Another package's model may have stored only its predictions, its `game_scores` and an empty summary. Pages ask these
questions of every run that they list, so no answer may import torch.
"""

from modeling.models.games.forecast.model import Forecast
from modeling.models.protocols import PlayerProfiler, RatingHistory
from modeling.runs.catalogue import can_be_default
from modeling.runs.fitted import model_class
from modeling.runs.registry import MODELS
from modeling.store.runs import Run, table_names
from modeling.store.workspace import Workspace

# What its model can do.


def rates_players(run: Run) -> bool:
    """Whether Players and the Lineup Lab can use it."""
    return can_be_default(run) and MODELS[run.model].family == "lineup"


def follows_ratings_through_time(run: Run) -> bool:
    """Whether it can give ratings as they stood on earlier mornings."""
    return issubclass(model_class(run.model), RatingHistory)


def profiles_players(run: Run) -> bool:
    """Whether it knows each player's box-score rates, by which similar players are found."""
    return issubclass(model_class(run.model), PlayerProfiler)


def is_additive(run: Run) -> bool:
    """Whether a lineup is worth just the sum of its players, so that the model can find no interactions."""
    return MODELS[run.model].counterpart is None


def forecasts_any_matchup(run: Run) -> bool:
    """Whether it can forecast a game that has not been played, with players marked out."""
    return issubclass(model_class(run.model), Forecast)


# What this run of it has kept, which also depends on its settings and on the season's length.


def seeds(run: Run) -> list[int]:
    """Those that it was trained with, the leaderboard's first. A model without randomness has none."""
    return list(run.summary.get("seeds", ()))


def is_network(run: Run) -> bool:
    """Whether it has recorded a count of parameters and its seeds, as the neural networks do."""
    return "parameters" in run.summary and bool(seeds(run))


def has_search(workspace: Workspace, run: Run) -> bool:
    """Whether it chose its settings among candidates."""
    return "candidates" in table_names(workspace, run.run_id)


def has_training_curves(workspace: Workspace, run: Run) -> bool:
    return is_network(run) and "curves" in table_names(workspace, run.run_id)


def has_ratings_by_seed(workspace: Workspace, run: Run) -> bool:
    return len(seeds(run)) > 1 and "seed_ratings" in table_names(workspace, run.run_id)


def has_new_lineups(workspace: Workspace, run: Run) -> bool:
    """Whether it has predicted the fives that first played in a holdout."""
    return "new_units" in table_names(workspace, run.run_id)


def has_player_transfer(workspace: Workspace, run: Run) -> bool:
    """Whether a transfer study had play-by-play for its season and the one before."""
    return "transfer_players" in table_names(workspace, run.run_id)
