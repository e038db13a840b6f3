"""`style`: one vector for each team and season, which explains its games.

A side's margin, scoring, pace, shot mix and four factors in a game are modelled as

    league's level + home effect + its vector @ own + its opponent's vector @ against.

The decoder [own, against] is shared by all seasons, so every team-season lies in one space, and it is
made orthonormal, so a distance between vectors is a distance between the ways two teams play.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse

from modeling.errors import CourtspaceError
from modeling.features.team_rates import TEAM_SEASON, game_rates, opposite, profiles
from modeling.models.base import Artifacts, Study
from modeling.models.styles.effects import EFFECTS, PADDING, TARGETS
from modeling.models.styles.layout import lay_out
from modeling.models.styles.paths import team_paths
from modeling.models.styles.regimes import changed_statistics, find_regimes
from modeling.models.styles.roster_changes import appearances, player_moves, roster_changes
from modeling.models.styles.spec import StyleSettings
from modeling.models.styles.vectors import rotation, vector_table, with_vectors
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData
from modeling.training.workers import run_all

LEAGUE_WINDOW = 600  # team-games; the whole league's drift through a season is no team's change
RESAMPLES = 20
FEWEST_BOX_SCORES = 10  # games of the season that is asked for
FIT_EFFECTS = "modeling.models.styles.network:fit_effects"


@dataclass(frozen=True)
class _Space:
    """One seed's fit, with an orthonormal decoder. A row is one side of a game."""

    decoder: np.ndarray  # (width, effects)
    vectors: np.ndarray  # (team-seasons, width)
    game_effects: np.ndarray  # (rows, effects): what that game alone says of the team, allowing for its opponent

    @property
    def readings(self) -> np.ndarray:
        """The vector that each game alone would give its team, shaped (rows, width)."""
        return self.game_effects @ self.decoder.T


class StyleStudy(Study[StyleSettings]):
    """Minimize the squared error of every regular-season game's `TARGETS`, with a short vector for each team-season.

    It describes the games that it was fitted to and predicts none. Its tables are the vectors (`team_vectors`, and
    `resampled_vectors` for their stability), the teams' plain rates (`team_profiles`), a map (`team_layout`), each
    team's way through a season (`team_paths`, `path_projection`) and its sudden changes (`regimes`, `regime_rosters`).
    """

    def run(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        rates = game_rates(data)
        rows = _usable_rows(rates, season)
        targets, target_stds = _standardized_targets(rows)
        by_team = rows.groupby(TEAM_SEASON)
        team_seasons, team_of_row = by_team.size().index.to_frame(index=False), by_team.ngroup().to_numpy()

        gram, moment = _normal_equations(team_of_row, len(team_seasons), targets)
        (effects_by_seed,) = run_all(FIT_EFFECTS, [(gram, moment, self.settings)], progress)
        spaces = _aligned_spaces(effects_by_seed, self.settings.width, team_of_row, targets)
        first = spaces[0]
        readings = np.stack([space.readings for space in spaces])

        played = appearances(data)
        moves = player_moves(played)
        net_weights = _net_rating_weights(first.decoder, target_stds)
        regimes = find_regimes(rows[[*TEAM_SEASON, "game_date"]], readings, net_weights, moves)
        # Paths are stored in the statistics' own units. This, which all games have shaped, only places them on the map.
        projection = first.decoder.T / np.tile(target_stds, 2)[:, None]
        vectors = np.stack([space.vectors for space in spaces])
        tables = {
            "team_vectors": vector_table(team_seasons, self.settings.seeds, vectors),
            "team_profiles": profiles(rates),
            "resampled_vectors": _resample(team_seasons, team_of_row, readings[0]),
            "team_paths": _single_precision(team_paths(rows)),
            "path_projection": with_vectors(pd.DataFrame({"effect": EFFECTS}), projection),
            "regimes": changed_statistics(regimes, rows, pd.DataFrame(first.game_effects, columns=EFFECTS)),
            "regime_rosters": roster_changes(played, moves, regimes),
            "team_layout": lay_out(first.vectors),
        }
        decoders = np.stack([space.decoder for space in spaces])
        return Artifacts(tables, {"decoder": {"weights": decoders, "scale": target_stds}})


def _usable_rows(rates: pd.DataFrame, season: str) -> pd.DataFrame:
    """Both sides of each regular-season game in which both have all the targets."""
    is_complete = rates[TARGETS].notna().all(axis=1).to_numpy()
    rows = rates[is_complete & opposite(is_complete) & (rates.game_type == "regular")].reset_index(drop=True)
    if (rows.season == season).sum() < 2 * FEWEST_BOX_SCORES:
        raise CourtspaceError(
            f"Team styles need box scores of at least {FEWEST_BOX_SCORES} regular-season games in {season}."
        )
    return rows


def _standardized_targets(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The targets less the league's level and the home effect, in standard deviations, and those deviations."""
    league_level = rows.groupby("season")[TARGETS].rolling(LEAGUE_WINDOW, min_periods=1, center=True).mean()
    above_league = (rows[TARGETS] - league_level.droplevel("season")).to_numpy()
    site = rows.site.to_numpy()
    home_effect = site @ above_league / max(site @ site, 1)
    targets = above_league - np.outer(site, home_effect)
    stds = targets.std(axis=0) + 1e-9
    return targets / stds, stds


def _normal_equations(
    team_of_row: np.ndarray, teams: int, targets: np.ndarray
) -> tuple[scipy.sparse.coo_array, np.ndarray]:
    """X'X, with the padding that shrinks each effect, and X'Y. X marks each row's team, and then its opponent."""
    identity = scipy.sparse.eye_array(teams, format="csr")
    design = scipy.sparse.hstack([identity[team_of_row], identity[opposite(team_of_row)]], format="csr")
    gram = design.T @ design + PADDING * scipy.sparse.eye_array(2 * teams)
    return gram.tocoo(), design.T @ targets


def _aligned_spaces(
    effects_by_seed: np.ndarray, width: int, team_of_row: np.ndarray, targets: np.ndarray
) -> list[_Space]:
    """Factor each seed's effects (team-seasons, effects) into vectors and a decoder, rotated onto the first seed's."""
    spaces: list[_Space] = []
    for effects in effects_by_seed:
        decoder = np.linalg.svd(effects, full_matrices=False).Vh[:width]
        if spaces:
            decoder = rotation(effects @ decoder.T, spaces[0].vectors).T @ decoder
        opponents_own, opponents_against = np.hsplit(effects[opposite(team_of_row)], 2)
        game_effects = np.hstack([targets - opponents_against, opposite(targets) - opponents_own])
        spaces.append(_Space(decoder, effects @ decoder.T, game_effects))
    return spaces


def _net_rating_weights(decoder: np.ndarray, target_stds: np.ndarray) -> np.ndarray:
    """What turns a vector into a net rating, shaped (width,). Both sides' margins measure it, so they are averaged."""
    own, allowed = decoder[:, EFFECTS.index("net")], decoder[:, EFFECTS.index("net_allowed")]
    return (own - allowed) * target_stds[TARGETS.index("net")] / 2


def _resample(team_seasons: pd.DataFrame, team_of_row: np.ndarray, readings: np.ndarray) -> pd.DataFrame:
    """The vectors that other draws of the same teams' games would have given, by the Bayesian bootstrap."""
    rng = np.random.default_rng(0)
    games = len(team_of_row) // 2
    draws = []
    for draw in range(RESAMPLES):
        weights = rng.exponential(size=games).repeat(2)  # Both sides of a game have the same.
        totals = pd.DataFrame(readings * weights[:, None]).groupby(team_of_row).sum().to_numpy()
        padded_games = np.bincount(team_of_row, weights) + PADDING
        draws.append(with_vectors(team_seasons.assign(draw=draw), totals / padded_games[:, None]))
    return pd.concat(draws)


def _single_precision(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(dict.fromkeys(table.select_dtypes(float), "float32"))
