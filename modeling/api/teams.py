"""Maps, transfer curves and the case study's claims, from stored runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from modeling.analysis.claims import Claim, embedding_claims, transfer_claims
from modeling.analysis.maps import TeamMap, join_seasons
from modeling.analysis.transfer.curves import Transfer, brier_losses, margin_losses, width_curve
from modeling.models.styles.vectors import vectors_of
from modeling.runs.catalogue import by_season, pooled
from modeling.store.runs import Run, load_table, table_names
from modeling.store.workspace import Workspace


def style_map(workspace: Workspace, run: Run) -> TeamMap:
    names = ("team_vectors", "team_profiles", "resampled_vectors")
    space = TeamMap.of(*(load_table(workspace, run.run_id, name) for name in names))
    return replace(space, stored_layout=load_table(workspace, run.run_id, "team_layout"))


def embedding_map(workspace: Workspace, chosen: Sequence[Run]) -> TeamMap:
    vectors = join_seasons([load_table(workspace, run.run_id, "team_vectors") for run in chosen])
    return replace(
        TeamMap.of(vectors, pooled(workspace, chosen, "team_profiles")),
        training_profiles=pooled(workspace, chosen, "training_profiles"),
        trained_on={run.season: run.summary["trained_on"] for run in chosen},
    )


@dataclass(frozen=True)
class SeasonMovement:
    """How the teams of a `style` run moved in one season."""

    paths: pd.DataFrame  # `vectors` follows its rows
    vectors: np.ndarray  # each point of a path, in the space of the run's map
    regimes: pd.DataFrame
    roster_changes: pd.DataFrame  # around each regime change, the player who matters most first


def season_movement(workspace: Workspace, run: Run, season: str) -> SeasonMovement:
    paths, regimes, roster_changes = (
        load_table(workspace, run.run_id, name).loc[lambda rows: rows.season == season]
        for name in ("team_paths", "regimes", "regime_rosters")
    )
    projection = load_table(workspace, run.run_id, "path_projection")
    vectors = paths[projection.effect].to_numpy() @ vectors_of(projection)
    return SeasonMovement(paths[["team_id", "game_date"]], vectors, regimes, roster_changes)


def team_transfer(workspace: Workspace, chosen: Sequence[Run]) -> Transfer:
    games = pooled(workspace, chosen, "transfer_games")
    return _transfer({arm: brier_losses(games, arm) for arm in ("random", "warm", "shrunk")}, chosen)


def player_transfer(workspace: Workspace, chosen: Sequence[Run]) -> Transfer | None:
    """None unless some season had play-by-play, and the one before it too."""
    chosen = [run for run in chosen if "transfer_players" in table_names(workspace, run.run_id)]
    if not chosen:
        return None
    games = pooled(workspace, chosen, "transfer_players")
    return _transfer({arm: margin_losses(games, arm) for arm in ("ridge", "prior-ridge")}, chosen)


def _transfer(losses: dict[str, pd.DataFrame], chosen: Sequence[Run]) -> Transfer:
    return Transfer.of(losses, max(run.summary["teams"] for run in chosen), [run.season for run in chosen])


def transfer_verdicts(workspace: Workspace, chosen: Sequence[Run]) -> list[Claim]:
    return transfer_claims(pooled(workspace, chosen, "transfer_games"))


def width_sweep(workspace: Workspace, chosen: Sequence[Run]) -> pd.DataFrame:
    return width_curve(pooled(workspace, chosen, "width_scores"))


def network_pairs(stored: Sequence[Run]) -> tuple[Run, ...]:
    """The `one-hot` and `embedding` runs of every season that has both."""
    one_hot, embedding = by_season(stored, "one-hot"), by_season(stored, "embedding")
    return tuple(run for season in one_hot if season in embedding for run in (one_hot[season], embedding[season]))


def embedding_verdicts(workspace: Workspace, pairs: Sequence[Run]) -> list[Claim]:
    return embedding_claims(pooled(workspace, pairs[::2], "game_scores"), pooled(workspace, pairs[1::2], "game_scores"))
