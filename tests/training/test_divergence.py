"""Nothing that has diverged is stored or wins a search."""

import numpy as np
import pytest
from leagues import SEASON, fit
from visits import visit

from modeling.api.league import League
from modeling.errors import CourtspaceError
from modeling.models.lineups import fitting
from modeling.store.runs import load_weights

# Each step multiplies the weights by -99. With one step in an epoch, they overflow only after several epochs.
RUNAWAY = {"learning_rates": [1], "weight_decays": [100], "batch_size": 65536}


@pytest.mark.parametrize("epochs", [pytest.param(5, id="huge but finite"), pytest.param(30, id="not finite")])
def test_a_fit_that_diverges_after_its_first_epoch_is_refused(workspace, epochs):
    league = League(workspace.path)
    with pytest.raises(CourtspaceError, match="diverged"):
        league.train("additive", **RUNAWAY, epochs=epochs)
    assert league.runs().empty


@pytest.mark.parametrize("model", ["additive", "deep-sets"])  # candidates in one stack, and one by one
def test_a_search_goes_on_without_the_candidates_that_diverge(workspace, model):
    league = League(workspace.path)
    run_id = league.train(model, learning_rates=[1e-3, 1], weight_decays=[100], batch_size=1024, epochs=2).run_id.item()
    assert league.table(run_id, "candidates").query("winner").learning_rate.item() == 1e-3
    assert np.isfinite(league.table(run_id, "curves").training_loss).all()
    stored = [array for arrays in load_weights(workspace, run_id).values() for array in arrays.values()]
    assert all(np.isfinite(array).all() for array in stored)
    app = visit(workspace, "Model Comparison", view="inside", season=SEASON)
    assert any("left out of the search" in text.value and "rate 1 with" in text.value for text in app.markdown)


def test_a_search_in_which_every_candidate_diverges_says_so(data):
    with pytest.raises(CourtspaceError, match="every candidate"):
        fit("additive", data, **RUNAWAY | {"weight_decays": [90, 100], "epochs": 30})


def test_a_candidate_that_diverges_in_one_fold_cannot_win_on_the_others(data, monkeypatch):
    search = {"learning_rates": [1e-4, 1e-2], "epochs": 2}
    best = fit("additive", data, **search).summary["chosen"]["learning_rate"]
    run_trial = fitting.run_trial

    def best_diverges_in_first_fold(plan):
        curves = run_trial(plan)
        lost = best if plan.data.stage.name == "fold-1" else None
        return curves[curves.learning_rate != lost]

    monkeypatch.setattr(fitting, "run_trial", best_diverges_in_first_fold)
    result = fit("additive", data, **search)
    assert best not in [result.summary["chosen"]["learning_rate"], *result.tables["candidates"].learning_rate]
