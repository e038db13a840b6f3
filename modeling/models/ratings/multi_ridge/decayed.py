"""The regression behind `multi-ridge`: minimise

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
from modeling.models.ratings.linear import FREE, SIDES, LinearFit
from modeling.models.ratings.luck import luck_shares
from modeling.models.ratings.multi_ridge.spec import MultiRidgeSettings
from modeling.models.ratings.regression import NO_PENALTY


@dataclass(frozen=True)
class Candidate:
    offense_penalty: float
    defense_penalty: float
    half_life: float  # days


class DecayedRidge:
    """The normal equations of all that was played before a stage's predictions, to be solved for any penalties.

    The unknowns are the levels, the home term, each index's value on offense, and then each one's on defense.
    """

    def __init__(self, sample: Sample, stage: Stage, settings: MultiRidgeSettings, half_life: float) -> None:
        games = sample.games
        dates = games.game_date.to_numpy("datetime64[D]")
        morning = dates[stage.test].min() if stage.name == "preseason" else dates[stage.train].max() + 1
        earlier = dates < morning
        rows = sample.rows(earlier, scored=False, target=_without_luck(sample, earlier, settings))
        self.noise = float(rows.mse(np.asarray(rows.mean)))  # the variance of a possession's points
        self.slope_variance = (settings.playing_time_spread / 100) ** 2

        game = sample.game_of(rows)
        rows = rows.weighted(0.5 ** ((morning - dates[game]).astype(int) / half_life))
        level = games[earlier].groupby([games.season, games.game_type == "playoffs"]).ngroup().to_numpy()[game]
        self.vocabulary, self.levels = Vocabulary(rows.players), level.max() + 1
        players = self.vocabulary.encode(rows.players)
        self.playing_time = _playing_time(players, rows.weight, len(self.vocabulary))

        design = self._design(rows, players, level)
        weighted = scipy.sparse.diags_array(rows.weight) @ design
        self.gram, self.moment = (design.T @ weighted).toarray(), weighted.T @ rows.target

    def _design(self, rows: Rows, players: np.ndarray, level: np.ndarray) -> scipy.sparse.csr_array:
        count, size, home = len(rows), len(self.vocabulary), self.levels
        values = home + 1 + players + np.where(SIDES > 0, 0, size)
        columns = np.column_stack([level, np.full(count, home), values])
        entries = np.column_stack([np.ones(count), rows.sign, np.tile(SIDES, (count, 1))])
        starts = np.arange(count + 1) * columns.shape[1]
        return scipy.sparse.csr_array((entries.ravel(), columns.ravel(), starts), (count, home + 1 + 2 * size))

    def _penalty_matrix(self, penalty: float) -> np.ndarray:
        """For one end. With the slope integrated out, values cost less along the direction of playing time."""
        time = self.playing_time
        ratio = self.slope_variance / (self.noise / penalty)  # to the variance of a player's own part
        return penalty * (np.eye(len(time)) - ratio * np.outer(time, time) / (1 + ratio * time @ time))

    @threadpool_limits.wrap(1)  # the same numbers in every process
    def solve(self, candidate: Candidate, with_covariance: bool = False) -> LinearFit:
        """The fit's intercept is the last level, and should be centred on the games that it is to resemble."""
        penalties = scipy.linalg.block_diag(
            NO_PENALTY * np.eye(self.levels + 1),
            self._penalty_matrix(candidate.offense_penalty),
            self._penalty_matrix(candidate.defense_penalty),
        )
        factor = scipy.linalg.cho_factor(self.gram + penalties, overwrite_a=True, check_finite=False)
        kept = slice(self.levels + 1 - FREE, None)
        coefficients = scipy.linalg.cho_solve(factor, self.moment, check_finite=False)[kept]
        if not with_covariance:
            return LinearFit(self.vocabulary, coefficients)
        covariance = self.noise * scipy.linalg.cho_solve(factor, np.eye(len(penalties)), check_finite=False)
        return LinearFit(self.vocabulary, coefficients, covariance[kept, kept])


def _playing_time(players: np.ndarray, possessions: np.ndarray, size: int) -> np.ndarray:
    """By index, the square root of a player's possessions over those of the average player on the floor."""
    played = np.bincount(players.ravel(), possessions.repeat(players.shape[1]), size)
    return np.sqrt(played / np.average(played, weights=played))


def _without_luck(sample: Sample, games: np.ndarray, settings: MultiRidgeSettings) -> np.ndarray:
    """Each possession's points, less a share of what its shooting gained over the percentages of `games`."""
    possessions, known = sample.possessions, sample.within(games, scored=False)
    target = possessions.target.to_numpy()
    for shot, worth, share in luck_shares(settings):
        made, attempted = (possessions[f"{shot}_{count}"].to_numpy() for count in ("made", "attempted"))
        if attempted[known].any():  # a table of possessions may come without its shots
            percentage = made[known].sum() / attempted[known].sum()
            target = target - share * worth * (made - percentage * attempted)
    return target
