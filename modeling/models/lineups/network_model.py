"""What the networks on player ids have in common: how they are fitted to a season, backtested, saved and asked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from modeling.evaluation.splits import Stage, split_season
from modeling.features.matchups import Matchups, Sample, latest_lineup_season
from modeling.models.base import Artifacts, Saved
from modeling.models.lineups.architecture import Architecture
from modeling.models.lineups.search import (
    FitPlan,
    Refit,
    StageData,
    choose_candidate,
    refit_seeds,
    search_and_refit,
)
from modeling.models.lineups.spec import NetworkSettings
from modeling.models.ratings.linear import PER_100, LinearFit
from modeling.models.ratings.outputs import possessions_played, prediction_tables, unit_table
from modeling.models.ratings.rater import GaussianRater, stored_ratings
from modeling.models.ratings.regression import fit_ridge
from modeling.models.ratings.ridge.spec import SETTLED_PENALTY
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData
from modeling.schema.tables import Arrays, Tables

Refits = list[tuple[FitPlan, Refit]]


@dataclass(frozen=True)
class TrainedNetwork:
    """One seed's network with its frozen base, as a `LineupModel`. Torch is imported when it first predicts."""

    architecture: Architecture
    weights: Arrays
    base: LinearFit | None

    def predict_points(self, matchups: Matchups) -> np.ndarray:
        """The offense's expected net points a possession, shaped (matchups,)."""
        points = self._predict(matchups).astype(float)
        return points + self.base.predict(matchups) if self.base else points

    @cached_property
    def _predict(self) -> Callable[[Matchups], np.ndarray]:
        from modeling.models.lineups.networks import load_network, predict_points

        return partial(predict_points, *load_network(self.architecture, self.weights))


class NetworkModel(GaussianRater[NetworkSettings]):
    """A network on player ids that is trained on one regular season, once for each seed.

    It is a `LineupModel`, a `PlayerRater` and a `SeedEnsemble`. A player's rating is what the first seed's network
    predicts with him put into real matchups, against the mean player. A network has no posterior, so the errors of a
    ridge fit to the same possessions stand for those of its ratings.

    Parameters
    ----------
    settings
        With several candidates or a `patience`, the season's validation folds choose the candidate and the number of
        epochs, so the season needs enough games for folds. With `ResidualSettings`, the network learns what a frozen
        ridge fit misses.

    Attributes
    ----------
    architecture
        The network that a subclass trains.
    single_fit_settings
        One candidate that suits it, for a fit that stops early and has no search, as in the power study.
    networks
        By seed, once it is fitted.
    """

    architecture: ClassVar[Architecture]
    single_fit_settings: ClassVar[NetworkSettings]
    networks: dict[int, TrainedNetwork]

    def fit(self, data: LeagueData, progress: Progress = silent) -> Self:
        season = latest_lineup_season(data)
        sample = Sample.of_season(data, season)
        folds = split_season(sample.games, season).folds if self.settings.searches else []
        prepare = partial(StageData.of, sample, settings=self.settings)
        choice = choose_candidate(self.architecture, [prepare(fold) for fold in folds], self.settings, progress)
        so_far = prepare(Stage("season", train=sample.regular_games, test=np.zeros_like(sample.regular_games)))
        self._keep(sample, refit_seeds(self.architecture, [so_far], choice, self.settings, progress))
        return self

    def backtest(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        sample = Sample.of_season(data, season)
        splits = split_season(sample.games, season)
        stages: list[StageData] = []

        def prepare(stage: Stage) -> StageData:
            stages.append(StageData.of(sample, stage, self.settings))
            return stages[-1]

        result, refits = search_and_refit(self.architecture, splits, prepare, self.settings, progress)
        on_whole_season = [(plan, refit) for plan, refit in refits if plan.rates_players]
        self._keep(sample, on_whole_season)

        predicted = [plan.data.predicted(refit.test_parts, plan.seed) for plan, refit in refits]
        tables = prediction_tables(sample, predicted) | _tables_by_seed(sample, on_whole_season)
        bases = {f"{each.stage.name}/base": each.base.to_arrays() for each in stages if each.base}
        if bases:
            tables["bases"] = _describe_bases(sample, stages)
        return result | Artifacts(tables, bases)

    def predict_points(self, matchups: Matchups) -> np.ndarray:
        """The first seed's expected net points a possession for the offense, shaped (matchups,)."""
        return self._first_network.predict_points(matchups)

    def by_seed(self) -> Mapping[int, TrainedNetwork]:
        return self.networks

    def save(self) -> Artifacts:
        weights = {f"season/{seed}": network.weights for seed, network in self.networks.items()}
        weights["season/posterior"] = self.posterior.to_arrays()
        if base := self._first_network.base:
            weights["season/base"] = base.to_arrays()
        return Artifacts({"player_ratings": self.player_ratings}, weights, {"seeds": list(self.networks)})

    def load(self, saved: Saved) -> Self:
        weights = saved.weights
        base = LinearFit.from_arrays(weights["season/base"]) if "season/base" in weights else None
        self.networks = {
            seed: TrainedNetwork(self.architecture, weights[f"season/{seed}"], base) for seed in saved.summary["seeds"]
        }
        self.posterior = LinearFit.from_arrays(weights["season/posterior"])
        self.player_ratings = stored_ratings(saved)
        return self

    @property
    def _first_network(self) -> TrainedNetwork:
        return next(iter(self.networks.values()))

    def _keep(self, sample: Sample, refits: Refits) -> None:
        """Become the networks that were refitted on the whole regular season."""
        self.networks = {
            plan.seed: TrainedNetwork(self.architecture, refit.weights, plan.data.base) for plan, refit in refits
        }
        self.posterior = fit_ridge(sample, sample.regular_games, SETTLED_PENALTY, with_covariance=True)
        errors = self.posterior.net_rating_table().set_index("player_id").rating_error
        self.player_ratings = _ratings(sample, *refits[0]).join(errors, on="player_id")


def _ratings(sample: Sample, plan: FitPlan, refit: Refit) -> pd.DataFrame:
    """Net points per 100 possessions against the mean player. For `additive`, that is 200 x (value - mean value)."""
    player_ids, base = plan.data.known.ids, plan.data.base
    scored, allowed = refit.effects
    net = PER_100 * (scored - allowed)
    if base:
        net += base.net_ratings(player_ids)
    played = possessions_played(sample.rows(plan.data.stage.train, scored=False))
    return pd.DataFrame({"player_id": player_ids, "rating": net - net.mean()}).join(played, on="player_id")


def _tables_by_seed(sample: Sample, refits: Refits) -> Tables:
    """Each seed's ratings of players and of five-man units."""
    ratings, units = [], []
    for plan, refit in refits:
        rows = sample.rows(plan.data.stage.train)
        additive, residual = plan.data.add_base(rows, refit.training_parts)
        units.append(unit_table(rows, additive, residual).assign(seed=plan.seed))
        ratings.append(_ratings(sample, plan, refit).assign(seed=plan.seed))
    return {"seed_ratings": pd.concat(ratings), "units": pd.concat(units)}


def _describe_bases(sample: Sample, stages: list[StageData]) -> pd.DataFrame:
    """For each stage, the dates that its frozen base saw and predicts, and its error there."""
    dates = sample.games.game_date
    table = pd.DataFrame(
        {
            "stage": data.stage.name,
            "trained_through": dates[data.stage.train].max(),
            "predicts_from": dates[data.stage.test].min(),
            "mse": data.test.mse(np.zeros(len(data.test))),  # The targets are what the base missed.
        }
        for data in stages
        if len(data.test)
    )
    return table.assign(out_of_sample=table.trained_through < table.predicts_from)
