"""How much does last season help, and for how long?"""

from collections.abc import Sequence

import pandas as pd

from modeling.analysis.claims import Claim, transfer_claims
from modeling.analysis.transfer.curves import Stretch, Transfer, brier_losses, margin_losses, width_curve
from modeling.api import abilities
from modeling.models.ratings.ridge.spec import PRIOR_RIDGE, RIDGE
from modeling.runs.catalogue import pooled
from modeling.schema.seasons import shift_season
from modeling.store.runs import Run
from modeling.store.workspace import Workspace

__all__ = [
    "FROM_LAST_SEASON",
    "FROM_ZERO",
    "Stretch",
    "Transfer",
    "player_transfer",
    "seasons_with_a_predecessor",
    "shrinking_factor",
    "team_transfer",
    "transfer_verdicts",
    "width_sweep",
]

# The starts that are compared, with the cold one first.
TEAM_ARMS = ("random", "warm", "shrunk")
FROM_ZERO, FROM_LAST_SEASON = RIDGE.name, PRIOR_RIDGE.name
PLAYER_ARMS = (FROM_ZERO, FROM_LAST_SEASON)


def seasons_with_a_predecessor(loaded: Sequence[str]) -> list[str]:
    """Those that can start from the season before."""
    return [season for season in loaded if shift_season(season, -1) in loaded]


def team_transfer(workspace: Workspace, chosen: Sequence[Run]) -> Transfer:
    """What starting from last season's team embeddings gains, pooled over some runs of the study."""
    games = pooled(workspace, chosen, "transfer_games")
    return _transfer({arm: brier_losses(games, arm) for arm in TEAM_ARMS}, chosen)


def player_transfer(workspace: Workspace, chosen: Sequence[Run]) -> Transfer | None:
    """The same for player ratings. None unless some season had play-by-play, and the one before it too."""
    chosen = [run for run in chosen if abilities.has_player_transfer(workspace, run)]
    if not chosen:
        return None
    games = pooled(workspace, chosen, "transfer_players")
    return _transfer({arm: margin_losses(games, arm) for arm in PLAYER_ARMS}, chosen)


def _transfer(losses: dict[str, pd.DataFrame], chosen: Sequence[Run]) -> Transfer:
    return Transfer.of(losses, max(run.summary["teams"] for run in chosen), [run.season for run in chosen])


def shrinking_factor(run: Run) -> tuple[float, bool]:
    """What last season's embeddings were multiplied by, and whether that was chosen on earlier seasons."""
    return run.summary["shrink"], run.summary["shrink_chosen"]


def transfer_verdicts(workspace: Workspace, chosen: Sequence[Run]) -> list[Claim]:
    """The case study's claims about a warm start."""
    return transfer_claims(pooled(workspace, chosen, "transfer_games"))


def width_sweep(workspace: Workspace, chosen: Sequence[Run]) -> pd.DataFrame:
    """For each width of the embedding, its Brier score and its gain over the narrowest."""
    return width_curve(pooled(workspace, chosen, "width_scores"))
