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
from modeling.features.matchups import Sample
from modeling.models.base import Artifacts
from modeling.models.lineups.search import RUN_REFIT, FitPlan, StageData, list_candidates
from modeling.models.lineups.spec import DEEP_SETS, TRANSFORMER, TRANSFORMER_POOLED, NetworkSettings, ResidualSettings
from modeling.models.ratings.outputs import Predicted, prediction_tables
from modeling.sources.demo.league import simulate_league
from modeling.sources.demo.settings import LeagueSettings
from modeling.training.imports import resolve
from modeling.training.task import Task
from modeling.training.workers import run_all

SEASON_GAMES = 82
COUNTERPARTS = {
    spec.name: spec.counterpart.name for spec in (DEEP_SETS, TRANSFORMER, TRANSFORMER_POOLED) if spec.counterpart
}
_RESIDUAL = ResidualSettings(learning_rates=(1e-3,), weight_decays=(0.01,), epochs=10, patience=3)
SETTINGS = {
    "additive": NetworkSettings(learning_rates=(3e-4,), weight_decays=(1,), batch_size=2048, epochs=30, patience=5),
    "deep-sets": NetworkSettings(learning_rates=(1e-3,), weight_decays=(0.01,), epochs=15, patience=5),
    "transformer": _RESIDUAL,
    "transformer-pooled": _RESIDUAL,
}


def fit(task: Task[PowerSettings]) -> Artifacts:
    """Try every network in a league of each length and size of pair effect."""
    settings = task.settings
    longest_first = sorted(set(settings.seasons), reverse=True)
    cells = product(longest_first, sorted(set(settings.sizes)), range(settings.leagues))
    calls = [(settings, seasons, size, league) for seasons, size, league in cells]
    rows = run_all("modeling.analysis.power.study:try_league", calls, task.progress, "League")
    return Artifacts({"power": pd.concat(rows, ignore_index=True)})


def try_league(settings: PowerSettings, seasons: int, size: float, league: int) -> pd.DataFrame:
    """Each network's gain in possession skill over its counterpart, in one simulated league."""
    sample = _simulate(settings.teams, seasons, size, league)
    splits = split_season(sample.games, "The simulated season")
    stage = Stage("holdout", splits.folds[-1].train, splits.holdout.test)
    validation = sample.rows(splits.folds[-1].test)

    def game_scores(data: StageData, parts: np.ndarray) -> pd.DataFrame:
        additive, residual = data.add_base(data.test, parts)
        predicted = Predicted("holdout", stage.test, data.test, additive, residual, data.known, data.training_mean)
        return prediction_tables(sample, [predicted])["game_scores"]

    counterparts = {COUNTERPARTS[name] for name in settings.networks}
    to_train = (counterparts | set(settings.networks)) - {"ridge"}  # `ridge` is the Transformers' frozen base.
    scored = {}
    for network in sorted(to_train):
        preset = SETTINGS[network]
        data = StageData.of(sample, stage, preset)
        stop_on = validation.less(data.base.predict(validation)) if data.base else validation
        plan = FitPlan(network, data, preset, list_candidates(preset), preset.epochs, preset.seeds[0], stop_on)
        scored[network] = game_scores(data, resolve(RUN_REFIT)(plan).test_parts)
        if data.base:
            no_network = np.zeros((2, len(data.test)))
            scored["ridge"] = game_scores(data, no_network)
    cell = {"seasons": seasons, "size": size, "league": league}
    return pd.DataFrame(
        cell | {"network": name, "against": against} | vars(interval)
        for name in settings.networks
        for against, interval in gains(scored[name], scored[COUNTERPARTS[name]]).items()
    )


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
