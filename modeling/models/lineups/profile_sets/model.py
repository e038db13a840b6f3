"""The `profile-sets` model. It imports torch only when a network is asked."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.evaluation.splits import FEWEST_GAMES, Splits, Stage
from modeling.features.matchups import Matchups
from modeling.models.base import Artifacts, Saved
from modeling.models.lineups.architecture import Architecture
from modeling.models.lineups.network_model import TrainedNetwork
from modeling.models.lineups.profile_sets.residuals import Residuals
from modeling.models.lineups.profile_sets.spec import ProfileSettings
from modeling.models.lineups.search import FitPlan, Refit, search_and_refit
from modeling.models.ratings.dynamic.history import History
from modeling.models.ratings.dynamic.model import Dynamic
from modeling.models.ratings.dynamic.stages import backtest_mornings, frozen_on, list_stages, predict_stage
from modeling.models.ratings.dynamic.timeline import LineupTimeline
from modeling.models.ratings.outputs import prediction_tables
from modeling.models.ratings.rater import LinearRater
from modeling.progress import Progress, part, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import Arrays

NETWORK = Architecture("profile-sets", "modeling.models.lineups.networks.profile_sets:ProfileSets")
FOLDS = ("fold-1", "fold-2", "fold-3")
BASE_SHARE = 0.3  # of the progress bar, for `dynamic` if it has to be fitted here


class ProfileSetsModel(LinearRater[ProfileSettings]):
    """Predict a possession as `dynamic` does, plus what a network finds in how the ten players' styles fit together.

    The network learns from every season what the filter's forecasts missed. It pools each side's five box-score
    profiles, as in Zaheer et al. (2017), "Deep Sets". The model is a `LineupModel` and a `SeedEnsemble`, and a
    `PlayerRater` whose ratings and errors are the final ones of its base.

    Parameters
    ----------
    bases
        A `dynamic` model with the same settings. If it is missing, has no history or was fitted to another date,
        one is fitted here.
    """

    player_profiles: pd.DataFrame
    seeds: dict[int, TrainedNetwork]

    def fit(self, data: LeagueData, progress: Progress = silent) -> Self:
        """Learn from all the games. A search of the settings needs enough of them for the validation folds."""
        timeline = LineupTimeline(data)
        everything = Stage("season", train=np.full(len(timeline.games), True), test=np.full(len(timeline.games), False))
        folds = _splits(timeline, list_stages(timeline)).folds if self.settings.searches else []
        stages = {stage.name: stage for stage in (*folds, everything)}
        mornings = backtest_mornings(timeline, stages, self.settings)
        base = self._stored_base(mornings, timeline.end)
        if base is None:
            base = Dynamic(self.settings).fit_through(timeline, mornings, part(progress, 0, BASE_SHARE))
        # With no games to hold out, the one stage stands in for the holdout too.
        self._train(timeline, base, mornings, Splits(folds, everything, everything), progress)
        return self

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        timeline = LineupTimeline(data, season)
        stages = list_stages(timeline)
        splits, season_end = _splits(timeline, stages), frozen_on(timeline, stages["season"])
        mornings = backtest_mornings(timeline, stages, self.settings)
        mornings = mornings[mornings <= season_end]
        base = self._stored_base(mornings, season_end)
        if base is None:
            base = Dynamic(self.settings)
            base.backtest(data, season, part(progress, 0, BASE_SHARE))
        result, refits = self._train(timeline, base, mornings, splits, progress)

        history, predicted = _history(base, timeline), []
        for plan, refit in refits:
            stage, test = plan.data.stage, plan.data.test
            _, residual = refit.test_parts.astype(float)
            # This much of the residual follows from the situation, whoever plays.
            setting = (
                pd.Series(residual).groupby([test.home_sign, test.period, test.playoffs]).transform("mean").to_numpy()
            )
            of_base = predict_stage(timeline, stage, history.on(frozen_on(timeline, stage)))
            predicted.append(replace(of_base, residual=residual, seed=plan.seed, setting=setting))
        return result | Artifacts(prediction_tables(timeline.sample, predicted))

    def predict_points(self, matchups: Matchups) -> np.ndarray:
        return self.seeds[self.settings.seeds[0]].predict_points(matchups)

    def by_seed(self) -> Mapping[int, TrainedNetwork]:
        return self.seeds

    def profiles(self) -> pd.DataFrame:
        return self.player_profiles

    def save(self) -> Artifacts:
        networks = {f"season/{seed}": model.weights for seed, model in self.seeds.items()}
        return super().save() | Artifacts({"player_profiles": self.player_profiles}, networks)

    def load(self, saved: Saved) -> Self:
        super().load(saved)
        self.player_profiles = saved.tables["player_profiles"]
        self._take_networks(saved.weights)
        return self

    def _stored_base(self, mornings: np.ndarray, final: np.datetime64) -> Dynamic | None:
        base = self.bases.get("dynamic")
        if isinstance(base, Dynamic) and base.history and base.history.has(mornings) and base.fitted_until == final:
            return base
        return None

    def _train(
        self, timeline: LineupTimeline, base: Dynamic, mornings: np.ndarray, splits: Splits, progress: Progress
    ) -> tuple[Artifacts, list[tuple[FitPlan, Refit]]]:
        self.player_ratings = base.player_ratings
        self.player_profiles = base.player_profiles
        self.posterior = base.posterior
        residuals = Residuals(timeline, _history(base, timeline), self.settings, mornings)
        training_progress = part(progress, BASE_SHARE, 1)
        result, refits = search_and_refit(NETWORK, splits, residuals.prepare, self.settings, training_progress)

        # A stored network scores real players, as they stood when its stage was frozen.
        player_ids = self.posterior.vocabulary.ids
        for plan, refit in refits:
            as_frozen = {"player_ids": player_ids, "profiles": residuals.tokens_of(player_ids, plan.data.stage)}
            result.weights[f"{plan.data.stage.name}/{plan.seed}"] = refit.weights | as_frozen
        self._take_networks(result.weights)
        return result, refits

    def _take_networks(self, weights: Mapping[str, Arrays]) -> None:
        self.seeds = {
            seed: TrainedNetwork(NETWORK, weights[f"season/{seed}"], self.posterior) for seed in self.settings.seeds
        }


def _history(base: Dynamic, timeline: LineupTimeline) -> History:
    assert base.history is not None
    return base.history.indexed_like(timeline)


def _splits(timeline: LineupTimeline, stages: dict[str, Stage]) -> Splits:
    if "holdout" not in stages:
        raise CourtspaceError(f"{timeline.season} is too short for a holdout, which needs {FEWEST_GAMES} games.")
    return Splits([stages[name] for name in FOLDS], stages["holdout"], stages["season"])
