"""Pages cope with another package's model, which stores only what is required."""

import sys
from types import SimpleNamespace

import pytest
from leagues import SEASON, fit
from visits import picked, texts, visit

import courtspace
from courtspace.ui.frame import PAGES
from modeling.models.base import Artifacts, Model
from modeling.models.specs import Spec
from modeling.runs.registry import MODELS

LINEUP_SCORES = ["game_id", "cohort", "seed", "possessions", "squared_error", "absolute_error"]
LINEUP_SCORES += ["baseline_squared_error", "margin", "predicted_margin", "baseline_margin"]
GAME_SCORES = ["game_id", "game_type", "seed", "probability", "home_won"]


def bare_copy(original, predictions, columns):
    class Bare(Model):
        def fit(self, data, progress=None):
            return self

        def backtest(self, data, season, progress=None):
            tables = fit(original, data, season=season).tables
            return Artifacts({predictions: tables[predictions], "game_scores": tables["game_scores"][columns]})

    return Bare


@pytest.fixture
def outsiders(workspace, monkeypatch):
    """By family, the id of the outside model's run."""
    package = SimpleNamespace(
        lineup=bare_copy("ridge", "possession_predictions", LINEUP_SCORES),
        game=bare_copy("elo", "game_predictions", GAME_SCORES),
    )
    monkeypatch.setitem(sys.modules, "outside", package)
    for family, like in (("lineup", MODELS["ridge"]), ("game", MODELS["elo"])):
        facts = {"family": family, "about": "Mine.", "model": f"outside:{family}", "reads": like.reads}
        monkeypatch.setitem(MODELS, f"my-{family}", Spec(name=f"my-{family}", counterpart=like, **facts))
    runs = courtspace.open_league(workspace.path).train("my-lineup", "my-game")
    return dict(zip(("lineup", "game"), runs.run_id))


def test_every_page_opens_with_outside_models_alone(workspace, outsiders):
    for title in PAGES:
        assert not visit(workspace, title).error, title
    assert picked(visit(workspace, "Games"), "Model") == "my-game"


def test_an_outside_model_is_compared_and_inspected(workspace, outsiders):
    courtspace.open_league(workspace.path).train("ridge", "elo")
    for family, run_id in outsiders.items():
        assert f"my-{family}" in set(visit(workspace, "Model Comparison", family=family).dataframe[0].value.Model)
        pair = visit(workspace, "Model Comparison", family=family, view="pair", this=f"my-{family}")
        assert f"my-{family} cannot be told apart" in texts(pair)
        inside = visit(workspace, "Model Comparison", family=family, view="inside", run=run_id)
        assert picked(inside, "Run") == f"my-{family}, {SEASON}" and len(inside.dataframe)
        assert f"my-{family} cannot be told apart" in texts(visit(workspace, "Training", run=run_id))
    assert not visit(workspace, "Model Comparison", view="interactions").error


def test_every_page_opens_once_their_package_is_removed(workspace, outsiders, monkeypatch):
    for family in outsiders:
        monkeypatch.delitem(MODELS, f"my-{family}")
    for title in PAGES:
        assert not visit(workspace, title).error, title
