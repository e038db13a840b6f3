"""`ridge` and `prior-ridge`: regularized adjusted plus-minus (RAPM) on one season."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.splits import Stage, split_season
from modeling.features.matchups import Sample, latest_lineup_season
from modeling.models.base import Artifacts
from modeling.models.ratings.linear import LinearFit
from modeling.models.ratings.outputs import Predicted, choose_winner, possessions_played, prediction_tables, unit_table
from modeling.models.ratings.rater import LinearRater
from modeling.models.ratings.regression import NormalEquations, fit_ridge
from modeling.models.ratings.ridge.spec import SETTLED_PENALTY, RidgeSettings
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.seasons import shift_season
from modeling.schema.tables import Tables


@dataclass(frozen=True)
class LastSeason:
    """`ridge` on the regular season before the one that is rated."""

    fit: LinearFit
    mean_points: float  # of its scored possessions

    @classmethod
    def before(cls, season: str, data: LeagueData) -> "LastSeason":
        previous, games = shift_season(season, -1), data.lineup_games
        if not ((games.season == previous) & (games.game_type == "regular")).any():
            raise CourtspaceError(
                f"This model starts from last season's ratings, so it needs play-by-play for {previous}."
            )
        sample = Sample.of_season(data, previous)
        return cls(fit_ridge(sample, sample.regular_games, SETTLED_PENALTY), sample.rows(sample.regular_games).mean)


class Ridge(LinearRater[RidgeSettings]):
    """Give each player the one value that best explains a season's possessions, shrunk toward zero.

    It minimizes the squared error of each possession's net points, plus a penalty times the players' squared values.
    A value counts once on offense and once on defense, so a rating per 100 possessions is 200 times the value.

    Parameters
    ----------
    settings
        With several `penalties`, the season's validation folds choose one. A fit on too few games for folds takes
        the middle one.

    References
    ----------
    Sill, "Improved NBA Adjusted +/- Using Regularization and Out-of-Sample Testing", MIT Sloan Sports Analytics
    Conference, 2010.

    Examples
    --------
    >>> model = Ridge(RidgeSettings()).fit(data.before("2025-01-15"))
    >>> model.ratings().nlargest(10, "rating")
    """

    def fit(self, data: LeagueData, progress: Progress = silent) -> Self:
        season = latest_lineup_season(data)
        sample = Sample.of_season(data, season)
        prior = _prior(self._starting_point(data, season))
        try:
            folds = split_season(sample.games, season).folds
        except CourtspaceError:
            folds = []
        penalty, _ = self._choose_penalty(sample, folds, prior)
        self._fit_regular_season(sample, penalty, prior)
        return self

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        sample = Sample.of_season(data, season)
        last_season = self._starting_point(data, season)
        prior = _prior(last_season)
        splits = split_season(sample.games, season)
        penalty, search_tables = self._choose_penalty(sample, splits.folds, prior)

        before_holdout = fit_ridge(sample, splits.holdout.train, penalty, prior)
        self._fit_regular_season(sample, penalty, prior)
        season_rows = sample.rows(splits.season.train)
        predicted = [
            Predicted.of_linear_fit(before_holdout, sample, splits.holdout, sample.rows(splits.holdout.train).mean),
            Predicted.of_linear_fit(self.posterior, sample, splits.season, season_rows.mean),
        ]
        if last_season:
            preseason = Stage("preseason", train=np.zeros_like(sample.regular_games), test=sample.regular_games)
            predicted.append(Predicted.of_linear_fit(last_season.fit, sample, preseason, last_season.mean_points))

        units = unit_table(season_rows, self.predict_points(season_rows), residual=np.zeros(len(season_rows)))
        return Artifacts(
            tables=search_tables | prediction_tables(sample, predicted) | {"units": units},
            weights={"holdout/base": before_holdout.to_arrays()},
            summary={"chosen": {"penalty": penalty}},
        )

    def _starting_point(self, data: LeagueData, season: str) -> LastSeason | None:
        """What the players are shrunk toward. None stands for zero."""
        return None

    def _choose_penalty(self, sample: Sample, folds: list[Stage], prior: pd.Series | None) -> tuple[float, Tables]:
        """The penalty, and the tables of the search if there was one."""
        penalties = self.settings.penalties
        if len(penalties) == 1 or not folds:
            return sorted(penalties)[len(penalties) // 2], {}
        trials = pd.concat([_try_penalties(sample, fold, penalties, prior) for fold in folds])
        candidates = choose_winner(trials, ["penalty"])
        return candidates.penalty[candidates.winner].item(), {"trials": trials, "candidates": candidates}

    def _fit_regular_season(self, sample: Sample, penalty: float, prior: pd.Series | None) -> None:
        self.posterior = fit_ridge(sample, sample.regular_games, penalty, prior, with_covariance=True)
        played = possessions_played(sample.rows(sample.regular_games, scored=False))
        ratings = self.posterior.net_rating_table().join(played, on="player_id", how="inner")
        self.player_ratings = ratings.reset_index(drop=True)


class PriorRidge(Ridge):
    """`Ridge`, with each player shrunk toward his value of last season. A newcomer is shrunk toward zero.

    Its backtest also predicts the whole regular season from last season's values alone, as the preseason cohort.
    """

    def _starting_point(self, data: LeagueData, season: str) -> LastSeason:
        return LastSeason.before(season, data)


def _prior(last_season: LastSeason | None) -> pd.Series | None:
    return last_season.fit.values if last_season else None


def _try_penalties(sample: Sample, fold: Stage, penalties: tuple[float, ...], prior: pd.Series | None) -> pd.DataFrame:
    """Each penalty's error on one fold. It is `fit_ridge` for each, with the normal equations built only once."""
    equations = NormalEquations.of(sample.rows(fold.train, scored=False), prior)
    training, validation = sample.rows(fold.train), sample.rows(fold.test)
    fits = [equations.solve(penalty).centered_on(training) for penalty in penalties]
    mse = validation.mse(np.stack([fit.predict(validation) for fit in fits]))
    return pd.DataFrame({"fold": fold.name, "penalty": penalties, "mse": mse, "possessions": validation.weight.sum()})
