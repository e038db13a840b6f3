"""`multi-ridge`: adjusted plus-minus at both ends, over several seasons in which older games count less."""

from dataclasses import asdict, fields
from itertools import product
from typing import Self

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.splits import Splits, Stage
from modeling.evaluation.stages import preseason_stage, split_one_season
from modeling.features.matchups import Sample, latest_lineup_season, require_lineups
from modeling.models.base import Artifacts
from modeling.models.ratings.linear import LinearFit
from modeling.models.ratings.multi_ridge.decayed import Candidate, DecayedRidge
from modeling.models.ratings.multi_ridge.spec import MultiRidgeSettings
from modeling.models.ratings.outputs import Predicted, choose_winner, possessions_played, prediction_tables, unit_table
from modeling.models.ratings.rater import LinearRater
from modeling.progress import Progress, part, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import Tables

SEARCH_SHARE = 0.85  # of the time that a run with a search takes


class MultiRidge(LinearRater[MultiRidgeSettings]):
    """Give each player a value on offense and one on defense, from several seasons in which older games count less.

    The regression is set out in `decayed`. It reads possessions alone and no box score, so it is the baseline that
    shows what `dynamic` adds. Ratings are measured from the average player on the floor in the latest season.

    A fit in mid-season predicts at the scoring level of the latest games, and remembers players who have yet to play
    this season. Once the playoffs have begun, and after a backtest, it predicts at the level of the whole regular
    season, and keeps only that season's players.

    Parameters
    ----------
    settings
        With several penalties or half-lives, the latest season's validation folds choose among them. Where there are
        no folds to ask, the default settings' are used.
    """

    def fit(self, data: LeagueData, progress: Progress = silent) -> Self:
        season = latest_lineup_season(data)
        sample = _sample_of_all_seasons(data)
        in_season = (sample.games.season == season).to_numpy()
        try:
            folds = split_one_season(sample.games, season, in_season).folds
        except CourtspaceError:
            folds = []
        winner, _ = self._choose_candidate(sample, folds, progress)

        so_far = Stage("season", train=in_season & sample.regular_games, test=np.zeros_like(in_season))
        fit = self._solve(sample, so_far, winner, with_covariance=True)
        played = possessions_played(sample.rows(so_far.train, scored=False))
        playoffs_have_begun = (sample.games.game_type[in_season] == "playoffs").any()
        if playoffs_have_begun:
            self._keep(fit.centered_on(sample.rows(so_far.train)), played)
        else:
            everyone = played.reindex(fit.vocabulary.ids, fill_value=0)
            self._keep(at_recent_level(fit, sample, so_far, self.settings), everyone)
        return self

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        sample, splits = split_seasons(data, season)
        winner, search_tables = self._choose_candidate(sample, splits.folds, progress)
        progress(SEARCH_SHARE if search_tables else 0, "Refit")

        before_holdout = self._solve(sample, splits.holdout, winner)
        before_holdout = at_recent_level(before_holdout, sample, splits.holdout, self.settings)
        season_rows = sample.rows(splits.season.train)
        before_playoffs = self._solve(sample, splits.season, winner, with_covariance=True).centered_on(season_rows)
        predicted = [
            Predicted.of_linear_fit(before_holdout, sample, splits.holdout, sample.rows(splits.holdout.train).mean),
            Predicted.of_linear_fit(before_playoffs, sample, splits.season, season_rows.mean),
        ]
        if preseason := preseason_stage(sample.games, season, sample.regular_games):
            predicted.append(self._predict_from_opening_day(sample, preseason))

        self._keep(before_playoffs, possessions_played(sample.rows(splits.season.train, scored=False)))
        units = unit_table(season_rows, self.predict_points(season_rows), residual=np.zeros(len(season_rows)))
        return Artifacts(
            tables=search_tables | prediction_tables(sample, predicted) | {"units": units},
            weights={"holdout/base": before_holdout.to_arrays()},
            summary={"chosen": asdict(winner)},
        )

    def _choose_candidate(self, sample: Sample, folds: list[Stage], progress: Progress) -> tuple[Candidate, Tables]:
        """The candidate, and the tables of the search if there was one."""
        if len(list_candidates(self.settings)) == 1 or not folds:
            return self._candidate_without_a_search(), {}
        return _search(sample, folds, self.settings, part(progress, 0, SEARCH_SHARE))

    def _candidate_without_a_search(self) -> Candidate:
        candidates = list_candidates(self.settings)
        return candidates[0] if len(candidates) == 1 else list_candidates(MultiRidgeSettings())[0]

    def _solve(self, sample: Sample, stage: Stage, candidate: Candidate, with_covariance: bool = False) -> LinearFit:
        return DecayedRidge(sample, stage, self.settings, candidate.half_life).solve(candidate, with_covariance)

    def _predict_from_opening_day(self, sample: Sample, preseason: Stage) -> Predicted:
        """The folds lie within the season, so this prediction cannot use their choice."""
        last_season_rows = sample.rows(preseason.train)
        fit = self._solve(sample, preseason, self._candidate_without_a_search()).centered_on(last_season_rows)
        return Predicted.of_linear_fit(fit, sample, preseason, last_season_rows.mean)

    def _keep(self, fit: LinearFit, possessions: pd.Series) -> None:
        """Become `fit`, for the players whose `possessions` this season are given. Those with any are rated."""
        self.posterior = fit.against_average(possessions)
        ratings = self.posterior.ratings_at_both_ends().join(possessions, on="player_id")
        self.player_ratings = ratings[ratings.possessions > 0].reset_index(drop=True)


def split_seasons(data: LeagueData, season: str) -> tuple[Sample, Splits]:
    """Every season's possessions, and the stages of one season as masks over all the games."""
    require_lineups(data, season)
    sample = _sample_of_all_seasons(data)
    return sample, split_one_season(sample.games, season, (sample.games.season == season).to_numpy())


def list_candidates(settings: MultiRidgeSettings) -> list[Candidate]:
    """Every combination of the penalties and half-lives, in order and without repeats."""
    grid = product(settings.offense_penalties, settings.defense_penalties, settings.half_lives)
    return [Candidate(*values) for values in dict.fromkeys(grid)]


def at_recent_level(fit: LinearFit, sample: Sample, stage: Stage, settings: MultiRidgeSettings) -> LinearFit:
    """Scoring rises and falls within a season, so its next games are predicted at the level of its latest."""
    rows = sample.rows(stage.train)
    game = sample.game_of(rows)
    games_ago = game.max() - game
    return fit.centered_on(rows.weighted(0.5 ** (games_ago / settings.level_half_life)))


def _sample_of_all_seasons(data: LeagueData) -> Sample:
    """Games are kept apart, since a possession's weight depends on its date."""
    return Sample(data.lineup_games, data.possessions, apart=("game",))


def _search(
    sample: Sample, folds: list[Stage], settings: MultiRidgeSettings, progress: Progress
) -> tuple[Candidate, Tables]:
    """Try every candidate on every fold. Those with one half-life share their normal equations."""
    candidates = list_candidates(settings)
    rows: list[dict[str, object]] = []
    for fold, half_life in product(folds, dict.fromkeys(settings.half_lives)):
        progress(len(rows) / (len(folds) * len(candidates)), f"Trials on {fold.name}")
        regression = DecayedRidge(sample, fold, settings, half_life)
        validation = sample.rows(fold.test)
        for candidate in candidates:
            if candidate.half_life == half_life:
                fit = at_recent_level(regression.solve(candidate), sample, fold, settings)
                score = {"mse": float(validation.mse(fit.predict(validation))), "possessions": validation.weight.sum()}
                rows.append({"fold": fold.name, **asdict(candidate), **score})

    trials = pd.DataFrame(rows)
    candidate_columns = [field.name for field in fields(Candidate)]
    scored = choose_winner(trials, candidate_columns)
    winner = Candidate(*scored.loc[scored.winner, candidate_columns].iloc[0].tolist())
    return winner, {"trials": trials, "candidates": scored}
