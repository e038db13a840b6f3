"""Storing an analyst's own possession predictions as a run."""

import hashlib
from dataclasses import replace

import pandas as pd

from modeling.models.lineups.given.model import GivenPredictions
from modeling.models.lineups.given.spec import GIVEN, GivenSettings
from modeling.runs.cache import Order, predecessors, store_run
from modeling.runs.request import Request
from modeling.store import inputs, runs
from modeling.store.runs import Run
from modeling.store.workspace import Workspace


def store_given(workspace: Workspace, name: str, season: str, predictions: pd.DataFrame) -> Run:
    """Score the predictions and store them under `name`, in place of any earlier ones of that name and season."""
    request = Request(GIVEN.name, season, changes={"name": name})
    with workspace.read() as db:
        order = Order.of(db, request)
        data = inputs.load(db, order.inputs)
    model = GivenPredictions(GivenSettings(name=name))
    model.predictions = predictions
    artifacts = model.backtest(data, season)

    scored = pd.util.hash_pandas_object(artifacts.tables["possession_predictions"], index=False)
    order = replace(order, depends_on=(hashlib.sha256(scored.to_numpy().tobytes()).hexdigest(),))
    run = store_run(workspace, order, order.finished_run({}, seconds=0), artifacts)
    for earlier in predecessors(workspace, request):
        if earlier.run_id != run.run_id:
            runs.delete_run(workspace, earlier.run_id)
    return run
