"""The power study: are lineup interactions absent, or only too small to see?

Leagues are simulated with pair effects of growing size. Each network is trained up to the latest validation
fold, stopped on it, and scored on the holdout. A league of five seasons is one season five times as long,
with the same rosters throughout: the most that five seasons could give.

A network can beat an additive rung without any interactions, by telling offense from defense or by shrinking
less. So it is also held against its own additive part, which only interactions can beat.
"""

from itertools import product

import numpy as np
import pandas as pd

from modeling.analysis.power.spec import PowerSettings
from modeling.evaluation.interactions import gains
from modeling.evaluation.splits import Stage, split_season
from modeling.features.matchups import Rows, Sample
from modeling.models.base import Artifacts, Study
from modeling.models.lineups import spec as lineup_specs
from modeling.models.lineups.network_model import NetworkModel
from modeling.models.lineups.search import RUN_REFIT, FitPlan, StageData, list_candidates
from modeling.models.ratings.outputs import prediction_tables
from modeling.models.specs import Spec
from modeling.progress import Progress, silent
from modeling.schema.league_data import LeagueData
from modeling.sources.demo.league import simulate_league
from modeling.sources.demo.settings import LeagueSettings
from modeling.training.imports import resolve
from modeling.training.workers import run_all

SEASON_GAMES = 82


class PowerStudy(Study[PowerSettings]):
    """Try every network in simulated leagues of each length and each size of pair effect.

    It reads no real games. Its table `power` has a row for each league, network and rival, with the network's gain in
    possession skill and the interval of that gain.
    """

    def run(self, data: LeagueData, season: str, progress: Progress = silent) -> Artifacts:
        settings = self.settings
        longest_first = sorted(set(settings.seasons), reverse=True)
        leagues = product(longest_first, sorted(set(settings.sizes)), range(settings.leagues))
        calls = [(settings, seasons, size, seed) for seasons, size, seed in leagues]
        tables = run_all(f"{__name__}:try_league", calls, progress, "League")
        return Artifacts({"power": pd.concat(tables, ignore_index=True)})


def try_league(settings: PowerSettings, seasons: int, size: float, seed: int) -> pd.DataFrame:
    """Each network's gains over its counterpart and over its own additive part, in one simulated league."""
    sample = _simulate(settings.teams, seasons, size, seed)
    splits = split_season(sample.games, "The simulated season")
    stage = Stage("holdout", train=splits.folds[-1].train, test=splits.holdout.test)
    validation = sample.rows(splits.folds[-1].test)
    specs = {spec.name: spec for spec in vars(lineup_specs).values() if isinstance(spec, Spec)}

    rows = []
    for name in settings.networks:
        network_scores, base_scores = _train_and_score(specs[name], sample, stage, validation)
        counterpart = specs[name].counterpart
        if base_scores is None and counterpart:  # Where there is a frozen base, that is the counterpart.
            base_scores, _ = _train_and_score(counterpart, sample, stage, validation)
        for against, gain in gains(network_scores, base_scores).items():
            labels = {"seasons": seasons, "size": size, "league": seed, "network": name, "against": against}
            rows.append(labels | vars(gain))
    return pd.DataFrame(rows)


def _train_and_score(
    spec: Spec, sample: Sample, stage: Stage, validation: Rows
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The `game_scores` of a network that is stopped on `validation`, and those of its frozen base if it has one."""
    model: type[NetworkModel] = resolve(spec.model)
    settings = model.single_fit_settings
    data = StageData.of(sample, stage, settings)
    candidates, stop_on = list_candidates(settings), data.less_base(validation)
    plan = FitPlan(model.architecture, data, settings, candidates, settings.epochs, settings.seeds[0], stop_on)
    network_parts = resolve(RUN_REFIT)(plan).test_parts

    def game_scores(parts: np.ndarray) -> pd.DataFrame:
        return prediction_tables(sample, [data.predicted(parts)])["game_scores"]

    return game_scores(network_parts), game_scores(np.zeros_like(network_parts)) if data.base else None


def _simulate(teams: int, seasons: int, size: float, seed: int) -> Sample:
    league = LeagueSettings(
        seed=seed,
        teams=teams,
        seasons=1,
        games=SEASON_GAMES * seasons,
        playoffs=False,
        pair_effect=size,
        trades=0,
    )
    tables = simulate_league(league)
    return Sample(tables["games"], tables["possessions"])
