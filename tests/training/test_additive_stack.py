"""The stack of `additive` candidates against its plain form, which trains each alone."""

from dataclasses import replace

import pandas as pd
from leagues import SEASON

from modeling.evaluation.splits import split_season
from modeling.features.matchups import Sample
from modeling.models.lineups.additive import AdditiveModel
from modeling.models.lineups.fitting import run_trial
from modeling.models.lineups.search import FitPlan, StageData, list_candidates
from modeling.models.lineups.spec import NetworkSettings


def test_each_candidate_learns_stops_and_diverges_as_it_would_alone(data):
    settings = NetworkSettings(
        learning_rates=(1e-3, 1e-2, 1), weight_decays=(0, 100), batch_size=2048, epochs=8, patience=2
    )
    sample = Sample.of_season(data, SEASON)
    fold = StageData.of(sample, split_season(sample.games, SEASON).folds[-1], settings)
    plan = FitPlan(
        AdditiveModel.architecture, fold, settings, list_candidates(settings), settings.epochs, 17, fold.test
    )

    stacked = run_trial(plan)
    alone = [run_trial(replace(plan, candidates=[candidate])) for candidate in plan.candidates]
    lengths = {len(curve) for curve in alone}
    assert 0 in lengths and len(lengths) > 2  # One diverges, and the others stop at different epochs.
    pd.testing.assert_frame_equal(stacked, pd.concat(alone, ignore_index=True), rtol=1e-5)
