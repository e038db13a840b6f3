"""The regression behind `multi-ridge`. It minimizes

  sum of weight * (points - level - home * sign - offense's values on offense + defense's values on defense)^2
  + for each end, penalty * sum of (value - slope * playing time)^2.

A possession's weight halves with every half-life of age. Each regular season and each playoffs has its own
scoring level. Coaches play their better players more, so a player is shrunk toward what is usual for his
playing time, along a slope that is fit with the rest; someone never seen gets the value of no playing time.
"""

from dataclasses import dataclass

import numpy as np
import scipy.linalg
import scipy.sparse
from threadpoolctl import threadpool_limits

from modeling.evaluation.splits import Stage
from modeling.features.matchups import Rows, Sample, Vocabulary
from modeling.models.ratings.linear import FREE, PER_100, LinearFit
from modeling.models.ratings.luck import luck_shares
from modeling.models.ratings.multi_ridge.spec import MultiRidgeSettings
from modeling.models.ratings.regression import NO_PENALTY, design_matrix


@dataclass(frozen=True)
class Candidate:
    """One combination of the settings that a search chooses among."""

    offense_penalty: float
    defense_penalty: float
    half_life: float  # days


class DecayedRidge:
    """The normal equations of all that was played before a stage's predictions, to be solved for any penalties.

    The unknowns are the levels, the home term, each index's value on offense, and then each one's on defense.

    Parameters
    ----------
    sample
        Every season's possessions, with games kept apart.
    half_life
        The days after which a possession counts half.
    """

    def __init__(self, sample: Sample, stage: Stage, settings: MultiRidgeSettings, half_life: float) -> None:
        games = sample.games
        dates = games.game_date.to_numpy("datetime64[D]")
        morning = dates[stage.test].min() if stage.name == "preseason" else dates[stage.train].max() + 1
        earlier = dates < morning
        rows = sample.rows(earlier, scored=False, target=_without_luck(sample, earlier, settings))
        self.noise_variance = float(rows.mse(np.asarray(rows.mean)))  # of a possession's points
        self.slope_variance = (settings.playing_time_spread / PER_100) ** 2

        game = sample.game_of(rows)
        days_ago = (morning - dates[game]).astype(int)
        rows = rows.weighted(0.5 ** (days_ago / half_life))
        level_of_game = games[earlier].groupby([games.season, games.game_type == "playoffs"]).ngroup().to_numpy()
        level = level_of_game[game]
        self.levels = level.max() + 1
        self.vocabulary = Vocabulary(rows.players)
        players = self.vocabulary.encode(rows.players)
        self.playing_time = _playing_time(players, rows.weight, len(self.vocabulary))

        design = self._design(rows, players, level)
        weighted_design = scipy.sparse.diags_array(rows.weight) @ design
        self.gram = (design.T @ weighted_design).toarray()
        self.moment = weighted_design.T @ rows.target

    @threadpool_limits.wrap(1)  # One thread gives the same numbers in every process.
    def solve(self, candidate: Candidate, with_covariance: bool = False) -> LinearFit:
        """The fit's intercept is the last level, and should be centered on the games that it is to resemble."""
        penalties = scipy.linalg.block_diag(
            NO_PENALTY * np.eye(self.levels + 1),
            self._penalty_matrix(candidate.offense_penalty),
            self._penalty_matrix(candidate.defense_penalty),
        )
        factor = scipy.linalg.cho_factor(self.gram + penalties, overwrite_a=True, check_finite=False)
        from_last_level = slice(self.levels + 1 - FREE, None)
        coefficients = scipy.linalg.cho_solve(factor, self.moment, check_finite=False)[from_last_level]
        if not with_covariance:
            return LinearFit(self.vocabulary, coefficients)
        covariance = self.noise_variance * scipy.linalg.cho_solve(factor, np.eye(len(penalties)), check_finite=False)
        return LinearFit(self.vocabulary, coefficients, covariance[from_last_level, from_last_level])

    def _design(self, rows: Rows, players: np.ndarray, level: np.ndarray) -> scipy.sparse.csr_array:
        indices = len(self.vocabulary)
        home_column = self.levels
        offense_start = home_column + 1
        defense_start = offense_start + indices
        columns = np.column_stack(
            [level, np.full(len(rows), home_column), offense_start + players[:, :5], defense_start + players[:, 5:]]
        )
        return design_matrix(rows, columns, unknowns=defense_start + indices)

    def _penalty_matrix(self, penalty: float) -> np.ndarray:
        """For one end. With the slope integrated out, values cost less along the direction of playing time."""
        time = self.playing_time
        own_variance = self.noise_variance / penalty  # of the part of a value that playing time does not explain
        ratio = self.slope_variance / own_variance
        return penalty * (np.eye(len(time)) - ratio * np.outer(time, time) / (1 + ratio * time @ time))


def _playing_time(players: np.ndarray, possessions: np.ndarray, size: int) -> np.ndarray:
    """By index, the square root of a player's possessions over those of the average player on the floor."""
    played = np.bincount(players.ravel(), possessions.repeat(players.shape[1]), size)
    return np.sqrt(played / np.average(played, weights=played))


def _without_luck(sample: Sample, games: np.ndarray, settings: MultiRidgeSettings) -> np.ndarray:
    """Each possession's points, less a share of what its shooting gained over the percentages of `games`."""
    possessions = sample.possessions
    known = sample.within(games, scored=False)
    target = possessions.target.to_numpy()
    for shot, worth, share in luck_shares(settings):
        made = possessions[f"{shot}_made"].to_numpy()
        attempted = possessions[f"{shot}_attempted"].to_numpy()
        if attempted[known].any():  # A table of possessions may come without its shots.
            percentage = made[known].sum() / attempted[known].sum()
            target = target - share * worth * (made - percentage * attempted)
    return target
