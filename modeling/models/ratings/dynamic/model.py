"""The `dynamic` model: one walk through the seasons gives the final ratings, their history and every prediction."""

from dataclasses import replace
from datetime import date
from typing import Any, Self

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.features.matchups import Vocabulary
from modeling.features.player_profiles import FEATURES
from modeling.models.base import Artifacts, Model, Saved
from modeling.models.ratings.dynamic import preseason
from modeling.models.ratings.dynamic.filter import HOME_COURT, LEVEL, Filter, walk_filter
from modeling.models.ratings.dynamic.history import History
from modeling.models.ratings.dynamic.spec import DynamicSettings
from modeling.models.ratings.dynamic.stages import backtest_mornings, frozen_on, list_stages, predict_stage
from modeling.models.ratings.dynamic.timeline import LineupTimeline, Timeline
from modeling.models.ratings.linear import FREE, LinearFit, two_ended_ratings
from modeling.models.ratings.outputs import COHORTS, possessions_played, prediction_tables, unit_table
from modeling.models.ratings.rater import LinearRater
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData

HISTORY = "history"  # The name of its weights. No page reads them, so a published copy leaves them out.


class Dynamic(LinearRater[DynamicSettings]):
    """Rate every player on offense and on defense as of any date, with box scores as the prior.

    It is a `PlayerRater` and a `LineupModel`. The package's docstring gives the equations; the method is that of
    Kalman (1960), "A New Approach to Linear Filtering and Prediction Problems".

    Attributes
    ----------
    player_profiles
        The box-score `FEATURES` of the players in `player_ratings`.
    rating_paths
        On each morning of an update until the end of the fit, the ratings of those who had played that season.
    history
        Those mornings' ratings of all players and teams, for the models that build on this one. After a backtest it
        goes on through the playoffs. It is None if the stored run has none, as in a published copy.

    Examples
    --------
    >>> model = Dynamic(DynamicSettings()).fit(data.before("2025-01-15"))
    >>> model.ratings().nlargest(5, "rating")
    >>> model.ratings(as_of=date(2024, 12, 1))
    """

    player_profiles: pd.DataFrame
    rating_paths: pd.DataFrame
    history: History | None

    @property
    def fitted_until(self) -> np.datetime64:
        """The morning of the final ratings."""
        return self.rating_paths.date.to_numpy("datetime64[D]").max()

    def fit(self, data: LeagueData, progress: Progress = silent) -> Self:
        """Learn from all the games, playoffs included, and stand on the morning after the last."""
        return self.fit_until(data, date.max, progress)

    def fit_until(self, data: LeagueData, day: date, progress: Progress = silent) -> Self:
        """Stand on the morning of `day`, in the latest season, or on that after its last game if this is earlier.

        Unlike a fit on ``data.before(day)``, it lets the ratings drift through any days off just before that one.
        """
        timeline = LineupTimeline(data)
        final = min(np.datetime64(day, "D"), timeline.end)
        if final <= timeline.openings[-1]:
            raise CourtspaceError(f"{timeline.season} has no games before {day}.")
        updates = timeline.update_mornings(self.settings.step, self.settings.history_step)
        return self.fit_through(timeline, np.append(updates[updates < final], final), progress)

    def fit_through(self, timeline: LineupTimeline, mornings: np.ndarray, progress: Progress = silent) -> Self:
        """Keep the history of some sorted mornings, and stand on the last of them."""
        season_so_far = (timeline.dates >= timeline.openings[-1]) & (timeline.dates < mornings[-1])
        self._walk(timeline, mornings, mornings[-1], season_so_far, progress)
        return self

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        timeline = LineupTimeline(data, season)
        stages = list_stages(timeline)
        mornings = {name: frozen_on(timeline, stage) for name, stage in stages.items()}
        stops, regular_season = backtest_mornings(timeline, stages, self.settings), stages["season"].train
        history = self._walk(timeline, stops, mornings["season"], regular_season, progress)

        predicted = {
            name: predict_stage(timeline, stage, history.on(mornings[name]))
            for name, stage in stages.items()
            if name in COHORTS
        }
        if opening := predicted.get("preseason"):
            correction = preseason.correction(timeline, history, self.settings, opening.rows.matchup)
            predicted["preseason"] = replace(opening, base=opening.base + correction)

        rows = timeline.sample.rows(regular_season)
        tables = prediction_tables(timeline.sample, list(predicted.values()))
        tables["units"] = unit_table(rows, self.predict_points(rows), np.zeros(len(rows)))
        offense_scale, defense_scale = history.on(mornings["season"]).scale.round(3).tolist()
        return Artifacts(tables, summary={"chosen": {"offense_scale": offense_scale, "defense_scale": defense_scale}})

    def ratings(self, as_of: date | None = None) -> pd.DataFrame:
        """The final ratings, or those of the latest update on or before the morning of `as_of`."""
        if as_of is None:
            return self.player_ratings
        paths = self.rating_paths
        latest = paths.date[paths.date <= pd.Timestamp(as_of)].max()
        if pd.isna(latest):
            raise CourtspaceError(f"This model's ratings begin on {paths.date.min():%Y-%m-%d}, which is after {as_of}.")
        return paths[paths.date == latest].drop(columns="date").reset_index(drop=True)

    def ratings_over_time(self) -> pd.DataFrame:
        return self.rating_paths

    def profiles(self) -> pd.DataFrame:
        return self.player_profiles

    def save(self) -> Artifacts:
        tables = {"player_profiles": self.player_profiles, "rating_paths": self.rating_paths}
        weights = {HISTORY: self.history.to_arrays()} if self.history else {}
        return super().save() | Artifacts(tables, weights)

    def load(self, saved: Saved) -> Self:
        self.history = History.from_arrays(saved.weights[HISTORY]) if HISTORY in saved.weights else None
        self.rating_paths = saved.tables["rating_paths"]
        self.player_profiles = saved.tables["player_profiles"]
        return super().load(saved)

    def _walk(
        self,
        timeline: LineupTimeline,
        mornings: np.ndarray,
        final: np.datetime64,
        games: np.ndarray,
        progress: Progress,
    ) -> History:
        """Record the ratings of all the `mornings`, and become the model of the one that is `final`.

        `player_ratings` lists those who played in `games`, which is a mask.
        """
        steps, paths = [], []
        for standing in walk_filter(timeline, self.settings, mornings, progress):
            morning = standing.ratings.date
            steps.append(standing.ratings)
            if morning <= final:
                table = _rating_table(standing)
                paths.append(table.assign(date=morning.astype("datetime64[s]"))[["date", *table.columns]])
                if morning == final:
                    self._stand_on(standing, table, games)
        all_paths = pd.concat(paths, ignore_index=True)
        self.rating_paths = all_paths.astype(dict.fromkeys(all_paths.select_dtypes(float), "float32"))
        self.history = History.of(timeline, steps)
        return self.history

    def _stand_on(self, standing: Filter, ratings: pd.DataFrame, games: np.ndarray) -> None:
        played = possessions_played(standing.timeline.sample.rows(games, scored=False))
        self.player_ratings = ratings.join(played, on="player_id", how="inner")
        profiles = pd.DataFrame(standing.features[standing.played_this_season], columns=FEATURES)
        self.player_profiles = profiles.assign(player_id=ratings.player_id)
        self.posterior = _as_linear(standing)


def history_for(
    timeline: Timeline, data: LeagueData, settings: DynamicSettings, base: Model[Any] | None, progress: Progress
) -> History:
    """The ratings of each morning of an update along a timeline of `data`, and numbered as it has them.

    They are the `base`'s if it has them all. Otherwise the filter walks here.
    """
    history = base.history if isinstance(base, Dynamic) else None
    if history is None or not history.has(timeline.update_mornings(settings.step, settings.history_step)):
        seasons = data.seasons(timeline.games.season.min(), timeline.season)
        history = Dynamic(settings).fit(seasons, progress).history
        assert history is not None
    return history.indexed_like(timeline)


def _rating_table(standing: Filter) -> pd.DataFrame:
    """The players of the season under way, with standard errors, per 100 possessions."""
    scale, players = standing.ratings.scale, np.flatnonzero(standing.played_this_season)
    player_ids = standing.timeline.players.ids[players - 1]
    covariances = standing.own_covariance(players) * np.outer(scale, scale)
    return two_ended_ratings(player_ids, scale * standing.ratings.players[players], covariances)


def _as_linear(standing: Filter) -> LinearFit:
    """For scoring lineups: the players alone, rested and without their teams' own terms."""
    ratings, players = standing.ratings, np.flatnonzero(standing.played_this_season)
    known = Vocabulary(standing.timeline.players.ids[players - 1])
    indices = np.append(0, players)  # Someone never seen comes first.
    scale = ratings.scale.repeat(len(indices))
    intercept, home = ratings.level + ratings.calibration[LEVEL], ratings.calibration[HOME_COURT]
    values = scale * ratings.players[indices].T.ravel()  # all on offense, then all on defense
    covariance = standing.covariance(indices) * np.outer(scale, scale)
    return LinearFit(known, np.append([intercept, home], values), np.pad(covariance, (FREE, 0)))
