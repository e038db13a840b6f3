"""`style`: one vector for each team and season, which explains its games.

A side's margin, scoring, pace, shot mix and four factors in a game are modelled as

    league's level + home effect + its vector @ own + its opponent's vector @ against.

The decoder [own, against] is shared by all seasons, so every team-season lies in one space, and it is
made orthonormal, so a distance between vectors is a distance between the ways two teams play.
"""

import numpy as np
import pandas as pd
import scipy.sparse

from modeling.errors import CourtspaceError
from modeling.features.team_rates import TEAM_SEASON, game_rates, opposite, profiles
from modeling.models.base import Artifacts
from modeling.models.styles.effects import EFFECTS, PADDING, TARGETS
from modeling.models.styles.layout import lay_out
from modeling.models.styles.paths import team_paths
from modeling.models.styles.regimes import changed_statistics, find_regimes
from modeling.models.styles.roster_changes import appearances, player_moves, roster_changes
from modeling.models.styles.spec import StyleSettings
from modeling.models.styles.vectors import rotation, vector_table, with_vectors
from modeling.training.task import Task
from modeling.training.workers import run_all

LEAGUE_WINDOW = 600  # team-games; the whole league's drift through a season is no team's change
RESAMPLES = 20


def fit(task: Task[StyleSettings]) -> Artifacts:
    rates = game_rates(task.data)
    whole = rates[TARGETS].notna().all(axis=1).to_numpy()
    rows = rates[whole & opposite(whole) & (rates.game_type == "regular")].reset_index(drop=True)
    if (rows.season == task.season).sum() < 20:
        raise CourtspaceError(f"Team styles need box scores of at least 10 regular-season games in {task.season}.")
    level = rows.groupby("season")[TARGETS].rolling(LEAGUE_WINDOW, min_periods=1, center=True).mean()
    targets, site = (rows[TARGETS] - level.droplevel(0)).to_numpy(), rows.site.to_numpy()
    targets = targets - np.outer(site, site @ targets / max(site @ site, 1))
    scale = targets.std(0) + 1e-9
    targets /= scale

    teams = rows.groupby(TEAM_SEASON)
    keys, team = teams.size().index.to_frame(index=False), teams.ngroup().to_numpy()
    columns = np.column_stack([team, len(keys) + opposite(team)]).ravel()
    design = scipy.sparse.csr_array((np.ones(len(columns)), columns, np.arange(0, len(columns) + 1, 2)))
    gram = design.T @ design + PADDING * scipy.sparse.eye_array(2 * len(keys))
    call = (gram.tocoo(), design.T @ targets, task.settings)
    (effects,) = run_all("modeling.models.styles.network:fit_effects", [call], task.progress)

    # By seed: the vectors, and each game's own reading of its team's effects, with the opponent allowed for.
    vectors: list[np.ndarray] = []
    game_effects, decoders = [], []
    for member in effects:  # (team-seasons, own and against)
        decoder = np.linalg.svd(member, full_matrices=False)[2][: task.settings.width]
        decoder = rotation(member @ decoder.T, vectors[0]).T @ decoder if vectors else decoder
        own, against = np.hsplit(member[opposite(team)], 2)
        decoders.append(decoder)
        vectors.append(member @ decoder.T)
        game_effects.append(np.hstack([targets - against, opposite(targets) - own]))
    readings = np.stack([shown @ decoder.T for shown, decoder in zip(game_effects, decoders)])
    net = (decoders[0][:, 0] - decoders[0][:, len(TARGETS)]) * scale[0] / 2  # a vector's net rating

    played = appearances(task.data)
    moves = player_moves(played)
    regimes = find_regimes(rows[[*TEAM_SEASON, "game_date"]], readings, net, moves)
    # Paths are stored in the statistics' own units. This, which all games have shaped, only places them on the map.
    projection = decoders[0].T / np.tile(scale, 2)[:, None]
    tables = {
        "team_vectors": vector_table(keys, task.settings.seeds, np.stack(vectors)),
        "team_profiles": profiles(rates),
        "resampled_vectors": _resample(keys, team, readings[0]),
        "team_paths": team_paths(rows),
        "path_projection": with_vectors(pd.DataFrame({"effect": EFFECTS}), projection),
        "regimes": changed_statistics(regimes, rows, pd.DataFrame(game_effects[0], columns=EFFECTS)),
        "regime_rosters": roster_changes(played, moves, regimes),
    }
    tables["team_layout"] = lay_out(vectors[0])
    for name in ("resampled_vectors", "team_paths"):
        tables[name] = tables[name].astype(dict.fromkeys(tables[name].select_dtypes(float), "float32"))
    return Artifacts(tables, {"decoder": {"weights": np.stack(decoders), "scale": scale}})


def _resample(keys: pd.DataFrame, team: np.ndarray, readings: np.ndarray) -> pd.DataFrame:
    """The vectors that other draws of the same teams' games would have given."""
    rng, draws = np.random.default_rng(0), []
    for draw in range(RESAMPLES):
        weights = rng.exponential(size=len(team) // 2).repeat(2)
        sums = pd.DataFrame(readings * weights[:, None]).groupby(team).sum().to_numpy()
        draws.append(with_vectors(keys.assign(draw=draw), sums / (np.bincount(team, weights)[:, None] + PADDING)))
    return pd.concat(draws)
