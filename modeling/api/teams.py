"""Which teams are alike, and how did they change through a season?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from modeling.analysis.claims import Claim, structure_claims
from modeling.analysis.maps import TeamMap, join_seasons
from modeling.features.team_rates import LABELS, TEAM_SEASON, in_sentence
from modeling.models.styles.paths import FIRST_POINT
from modeling.models.styles.regimes import FALSE_ALARMS
from modeling.models.styles.roster_changes import NEAR_DAYS, SWING_GAMES
from modeling.models.styles.vectors import vectors_of
from modeling.runs.catalogue import pooled
from modeling.store.runs import Run, load_table
from modeling.store.workspace import Workspace

__all__ = [
    "FALSE_ALARM_RATE",
    "FIRST_POINT",
    "LABELS",
    "NEAR_DAYS",
    "SWING_GAMES",
    "SeasonMovement",
    "TeamMap",
    "embedding_map",
    "in_sentence",
    "map_verdicts",
    "name_teams",
    "other_places",
    "season_movement",
    "strongest_team",
    "style_map",
]

FALSE_ALARM_RATE = sum(FALSE_ALARMS.values())  # the share of teams that are flagged for a change that they did not make


def style_map(workspace: Workspace, run: Run) -> TeamMap:
    """Every team and season of a style run, placed by how it played."""
    names = ("team_vectors", "team_profiles", "resampled_vectors")
    space = TeamMap.of(*(load_table(workspace, run.run_id, name) for name in names))
    return replace(space, stored_layout=load_table(workspace, run.run_id, "team_layout"))


def embedding_map(workspace: Workspace, chosen: Sequence[Run]) -> TeamMap:
    """The team vectors of an embedding run for each season, turned into one space."""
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


def name_teams(space: TeamMap, known: pd.DataFrame) -> pd.DataFrame:
    """The map's `teams` with their names, colors and divisions, from the table that `data.teams` gives."""
    by_team_season = known.set_index(TEAM_SEASON)
    latest = by_team_season.groupby("team_id").last()  # for a team that has not played in its vector's season
    named = space.teams.join(by_team_season, on=TEAM_SEASON)
    return named.fillna(space.teams[["team_id"]].join(latest, on="team_id"))


def strongest_team(teams: pd.DataFrame) -> int:
    """The id of the one with the best net rating, among those that have played."""
    return int(teams.sort_values("net", na_position="first").team_id.iloc[-1])


def other_places(space: TeamMap, row: int) -> np.ndarray:
    """Where else on the PCA axes a team might stand: with its games drawn again, or else under other seeds.

    It is shaped (places, 2), and empty if the map has only one version.
    """
    versions = space.by_seed if space.resampled is None else space.resampled
    return versions[:, row] @ space.axes if len(versions) > 1 else np.empty((0, 2))


def map_verdicts(space: TeamMap, teams: pd.DataFrame, season: str) -> list[Claim]:
    """The case study's claims about what a map holds, tested on one season's rows of `name_teams`."""
    return structure_claims(space, teams[["team_id", "conference", "division"]], season)
