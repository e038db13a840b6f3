"""`multi-ridge`: adjusted plus-minus at both ends, over several seasons in which older games count less.

It reads possessions alone and no box score, so it is the baseline that shows what `dynamic` adds.
"""

from dataclasses import asdict
from itertools import product

import numpy as np
import pandas as pd

from modeling.evaluation.splits import Splits, Stage
from modeling.evaluation.stages import preseason_stage, split_one_season
from modeling.features.matchups import Sample, require_lineups
from modeling.models.base import Artifacts
from modeling.models.ratings.linear import LinearFit
from modeling.models.ratings.multi_ridge.decayed import Candidate, DecayedRidge
from modeling.models.ratings.multi_ridge.spec import MultiRidgeSettings
from modeling.models.ratings.outputs import choose_winner, possessions_played, prediction_tables, unit_table
from modeling.models.ratings.ridge.model import predict_stage
from modeling.progress import Progress, part
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import Tables
from modeling.training.task import Task

SEARCH_SHARE = 0.85  # of the time that a run with a search takes


def fit(task: Task[MultiRidgeSettings]) -> Artifacts:
    sample, splits = split_seasons(task.data, task.season)
    settings, result = task.settings, Artifacts()
    candidates = list_candidates(settings)
    winner = before_the_season = candidates[0]
    if len(candidates) > 1:
        result.tables, winner = _search(sample, splits.folds, settings, part(task.progress, 0, SEARCH_SHARE))
        # The folds lie within the season, so a prediction from its opening day cannot use their choice.
        (before_the_season,) = list_candidates(MultiRidgeSettings())

    task.progress(SEARCH_SHARE if len(candidates) > 1 else 0, "Refit")
    holdout = DecayedRidge(sample, splits.holdout, settings, winner.half_life).solve(winner)
    holdout = at_recent_level(holdout, sample, splits.holdout, settings)
    season_rows = sample.rows(splits.season.train)
    season = DecayedRidge(sample, splits.season, settings, winner.half_life).solve(winner, with_covariance=True)
    season = season.centred_on(season_rows)
    predicted = [
        predict_stage(sample, splits.holdout, holdout, sample.rows(splits.holdout.train).mean),
        predict_stage(sample, splits.season, season, season_rows.mean),
    ]
    regular = (sample.games.game_type == "regular").to_numpy()
    if preseason := preseason_stage(sample.games, task.season, regular):
        last_season_rows = sample.rows(preseason.train)
        opening = DecayedRidge(sample, preseason, settings, before_the_season.half_life).solve(before_the_season)
        predicted.append(predict_stage(sample, preseason, opening.centred_on(last_season_rows), last_season_rows.mean))

    played = possessions_played(sample.rows(splits.season.train, scored=False))
    final = season.against_average(played)
    result.weights = {"holdout/base": holdout.to_arrays(), "season/base": final.to_arrays()}
    result.tables |= prediction_tables(sample, predicted)
    result.tables["player_ratings"] = final.ratings_at_both_ends().join(played, on="player_id")
    result.tables["units"] = unit_table(season_rows, final.predict(season_rows), np.zeros(len(season_rows)))
    result.summary = {"chosen": asdict(winner)}
    return result


def split_seasons(data: LeagueData, season: str) -> tuple[Sample, Splits]:
    """Every season's possessions, and the stages of one season as masks over all the games."""
    require_lineups(data, season)
    sample = Sample(data.lineup_games, data.possessions, apart=("game",))
    return sample, split_one_season(sample.games, season, (sample.games.season == season).to_numpy())


def list_candidates(settings: MultiRidgeSettings) -> list[Candidate]:
    grid = product(settings.offense_penalties, settings.defense_penalties, settings.half_lives)
    return [Candidate(*values) for values in dict.fromkeys(grid)]


def at_recent_level(fit: LinearFit, sample: Sample, stage: Stage, settings: MultiRidgeSettings) -> LinearFit:
    """Scoring rises and falls within a season, so its next games are predicted at the level of its latest."""
    rows = sample.rows(stage.train)
    game = sample.game_of(rows)
    games_ago = game.max() - game
    return fit.centred_on(rows.weighted(0.5 ** (games_ago / settings.level_half_life)))


def _search(
    sample: Sample, folds: list[Stage], settings: MultiRidgeSettings, progress: Progress
) -> tuple[Tables, Candidate]:
    """Try every candidate on every fold. Those with one half-life share their normal equations."""
    candidates = list_candidates(settings)
    trials: list[dict[str, object]] = []
    for fold, half_life in product(folds, dict.fromkeys(settings.half_lives)):
        progress(len(trials) / (len(folds) * len(candidates)), f"Trials on {fold.name}")
        regression, validation = DecayedRidge(sample, fold, settings, half_life), sample.rows(fold.test)
        for candidate in candidates:
            if candidate.half_life == half_life:
                fit = at_recent_level(regression.solve(candidate), sample, fold, settings)
                score = {"mse": float(validation.mse(fit.predict(validation))), "possessions": validation.weight.sum()}
                trials.append({"fold": fold.name, **asdict(candidate), **score})
    table, axes = pd.DataFrame(trials), list(asdict(candidates[0]))
    scored = choose_winner(table, axes)
    winner = Candidate(*scored.loc[scored.winner, axes].iloc[0].tolist())
    return {"trials": table, "candidates": scored}, winner
