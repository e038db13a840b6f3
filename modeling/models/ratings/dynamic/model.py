"""The `dynamic` run: one walk through the seasons gives every stage's predictions and the ratings' history."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from modeling.errors import CourtspaceError
from modeling.evaluation.splits import Stage
from modeling.evaluation.stages import preseason_stage, split_one_season
from modeling.features.matchups import Vocabulary
from modeling.features.player_profiles import FEATURES
from modeling.models.base import Artifacts
from modeling.models.ratings.dynamic import preseason
from modeling.models.ratings.dynamic.filter import Filter
from modeling.models.ratings.dynamic.ratings import Ratings
from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.models.ratings.dynamic.timeline import Timeline
from modeling.models.ratings.linear import FREE, LinearFit, two_ended_ratings
from modeling.models.ratings.outputs import COHORTS, Predicted, possessions_played, prediction_tables, unit_table
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData
from modeling.training.task import Task


@dataclass
class Walked:
    """A walk to the end of the evaluated regular season."""

    timeline: Timeline
    stages: dict[str, Stage]
    steps: dict[np.datetime64, Ratings]
    paths: pd.DataFrame
    final: LinearFit

    def frozen(self, stage: Stage) -> Ratings:
        """The ratings that predict a stage's games."""
        return self.steps[_cut(self.timeline, stage)]

    def predict(self, stage: Stage) -> Predicted:
        ratings, sample = self.frozen(stage), self.timeline.sample
        rows, known = sample.rows(stage.test), Vocabulary(self.timeline.players.ids[ratings.seen[1:]])
        base, mean = ratings.predict(self.timeline, rows.matchup), sample.rows(stage.train).mean
        if stage.name == "preseason":
            base += preseason.correction(self.timeline, self.steps, ratings, rows.matchup)
        return Predicted(COHORTS.get(stage.name, stage.name), stage.test, rows, base, np.zeros_like(base), known, mean)


def _cut(timeline: Timeline, stage: Stage) -> np.datetime64:
    if stage.name == "preseason":  # opening day, even if that day's games have no lineups
        return timeline.dates[timeline.games.season == timeline.games.season[stage.test].iloc[0]].min()
    return timeline.dates[stage.train].max() + 1 if stage.name == "season" else timeline.dates[stage.test].min()


def _stages(timeline: Timeline, season: str) -> dict[str, Stage]:
    """The protocol's stages. Their `train` is only what the skill's baseline is the mean of."""
    games, recorded = timeline.games, timeline.has_lineups
    within, regular = (games.season == season).to_numpy() & recorded, timeline.regular
    opening = preseason_stage(games, season, recorded & regular)
    stages = [opening] if opening else []
    try:
        splits = split_one_season(games, season, within)
        stages += [*splits.folds, splits.holdout, splits.season]
    except CourtspaceError:
        if not stages:  # with earlier seasons to start from, ratings need no holdout
            raise
        stages.append(Stage("season", within & regular, np.zeros_like(within)))
    return {stage.name: stage for stage in stages}


def walk_filter(
    timeline: Timeline, season: str, settings: DynamicSettings, dates: np.ndarray, progress: Progress = silent
) -> Iterator[Filter]:
    """The filter as it stands on each of some sorted dates. Read each before asking for the next.

    The filter updates on the timeline's cuts alone, and a copy of it goes on to a date between two of them.
    So a date's ratings are the same whichever other dates are asked for.
    """
    rater, cuts = Filter(timeline, settings), timeline.cuts(season, settings.step, settings.history_step)
    stops = np.union1d(cuts[cuts <= dates[-1]], dates)
    with threadpool_limits(1):  # numpy and scipy each have a pool, and the two slow each other down
        for number, date in enumerate(stops):
            progress(number / len(stops), f"Ratings to {date}")
            standing = rater if date in cuts else rater.copy()
            standing.advance(date)
            if date in dates:
                yield standing


def walk(data: LeagueData, season: str, settings: DynamicSettings, progress: Progress = silent) -> Walked:
    timeline = Timeline(data, season)
    stages = _stages(timeline, season)
    cuts = timeline.cuts(season, settings.step, settings.history_step)
    dates = np.union1d(cuts, [_cut(timeline, stage) for stage in stages.values()])
    season_end = _cut(timeline, stages["season"])
    steps, paths = {}, []
    for rater in walk_filter(timeline, season, settings, dates[dates <= season_end], progress):
        steps[rater.ratings.date] = rater.ratings
        paths.append(rating_table(rater))
        paths[-1].insert(0, "date", rater.ratings.date.astype("datetime64[s]"))
    return Walked(timeline, stages, steps, pd.concat(paths, ignore_index=True), _as_linear(rater))


def rating_table(rater: Filter) -> pd.DataFrame:
    """The players of the season under way, with standard errors, per 100 possessions."""
    ratings, players = rater.ratings, np.flatnonzero(rater.active)
    covariances = rater.own_covariance(players) * np.outer(ratings.scale, ratings.scale)
    return two_ended_ratings(
        rater.timeline.players.ids[players - 1], ratings.scale * ratings.players[players], covariances
    )


def _as_linear(rater: Filter) -> LinearFit:
    """For scoring lineups: the players alone, rested and without their teams' own terms."""
    ratings, players = rater.ratings, np.append(0, np.flatnonzero(rater.active))
    scale = ratings.scale.repeat(len(players))
    covariance = np.pad(rater.covariance(players) * np.outer(scale, scale), (FREE, 0))
    free = ratings.calibration[:FREE] + np.array([ratings.context[0], 0])
    known = Vocabulary(rater.timeline.players.ids[players[1:] - 1])
    return LinearFit(known, np.append(free, ratings.players[players].T.ravel() * scale), covariance)


def describe(walked: Walked) -> Artifacts:
    """Everything about the final ratings, which `profile-sets` stores too."""
    timeline, stage = walked.timeline, walked.stages["season"]
    played = possessions_played(timeline.sample.rows(stage.train, scored=False))
    final = walked.paths[walked.paths.date == walked.paths.date.max()].drop(columns="date")
    profiles = walked.frozen(stage).profiles[timeline.players.encode(final.player_id.to_numpy())]
    tables = {
        "player_ratings": final.join(played, on="player_id", how="inner"),
        "player_profiles": pd.DataFrame(profiles, columns=FEATURES).assign(player_id=final.player_id.to_numpy()),
    }
    scale = dict(zip(("offense_scale", "defense_scale"), walked.frozen(stage).scale.round(3).tolist()))
    return Artifacts(tables, {"season/base": walked.final.to_arrays()}, {"chosen": scale})


def fit(task: Task[DynamicSettings]) -> Artifacts:
    walked = walk(task.data, task.season, task.settings, task.progress)
    result, sample = describe(walked), walked.timeline.sample
    predicted = [walked.predict(stage) for name, stage in walked.stages.items() if name in COHORTS]
    rows = sample.rows(walked.stages["season"].train)
    result.tables |= prediction_tables(sample, predicted) | {
        "rating_paths": walked.paths.astype(dict.fromkeys(walked.paths.select_dtypes(float), "float32")),
        "units": unit_table(rows, walked.final.predict(rows), np.zeros(len(rows))),
    }
    return result


def ratings_as_of(data: LeagueData, season: str, date: np.datetime64, settings: DynamicSettings) -> pd.DataFrame:
    """Ratings on the morning of any date in or after `season`, from the games before it."""
    timeline = Timeline(data, season)
    after_last_game = timeline.dates[-1] + 1
    (rater,) = walk_filter(timeline, season, settings, np.array([min(date, after_last_game)]))
    return rating_table(rater)
