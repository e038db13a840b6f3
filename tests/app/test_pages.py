import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl

import pandas as pd
import pytest
from leagues import SEASON, spoil
from processes import wait_for
from visits import control, headline, pick, picked, press, texts, visit

from courtspace.ui import actions
from courtspace.ui.frame import PAGES
from courtspace.ui.widgets import plain, to_csv
from modeling.models.specs import PRESETS
from modeling.runs.queue import Queue
from modeling.runs.registry import trainable_models
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.store import league
from modeling.store.runs import describe_run, list_runs


@pytest.mark.parametrize("title", PAGES)
def test_every_page_has_a_finding_a_table_and_the_simulation_label(trained, title):
    app = visit(trained, title)
    assert headline(app) and len(app.dataframe) and not app.error
    assert any("Simulated league" in text.value for text in app.markdown)


@pytest.mark.parametrize("title", PAGES)
def test_with_nothing_trained_every_page_offers_a_button(workspace, title):
    app = visit(workspace, title)
    assert len(app.button) and not app.error


@pytest.mark.parametrize("keep", ["game_date < '2022-11-04'", "season = '2022-23'", "NOT has_lineups"])
def test_pages_cope_with_two_weeks_one_season_or_results_alone(workspace, keep):
    with workspace.write() as db:
        db.execute(f"UPDATE games SET has_lineups = {'lineups' not in keep}; DELETE FROM games WHERE NOT ({keep})")
        for table in ("possessions", "player_games"):
            db.execute(f"DELETE FROM {table} WHERE game_id NOT IN (SELECT game_id FROM games WHERE has_lineups)")
    for model in ("elo", "style"):
        train(workspace, Request(model, "2022-23"))
    for title in PAGES:
        app = visit(workspace, title)
        assert not app.error and (len(app.dataframe) or len(app.info))


@pytest.mark.parametrize(
    "parameters",
    [{"map": "embedding", "season": "2023-24"}, {"projection": "t-SNE", "colour": "cluster"}, {"colour": "pace"}],
)
def test_a_link_reopens_the_same_map(trained, parameters):
    app = visit(trained, "Team Map", team="3", **parameters)
    assert "Cinder Falls Smiths" in headline(app)
    assert {key: app.session_state[key] for key in parameters} == parameters


@pytest.mark.parametrize(
    "query",
    [
        *("family=game", "cohort=preseason", "view=pair&by=team", "view=pair&family=game&by=matchup"),
        *("view=interactions", "view=inside&family=game", "view=claims&family=game"),
    ],
)
def test_other_views_of_the_comparison(trained, query):
    app = visit(trained, "Model Comparison", **dict(parse_qsl(query)))
    assert headline(app) and len(app.dataframe) and not app.error
    assert set(parse_qsl(query)) <= set(app.query_params.items())  # or a default would have taken its place


@pytest.mark.parametrize(("model", "setting"), [("additive", "learning rate"), ("ridge", "penalty")])
def test_a_link_opens_the_inside_of_its_run(trained, model, setting):
    (run,) = (run for run in list_runs(trained) if (run.model, run.preset) == (model, "full"))
    app = visit(trained, "Model Comparison", view="inside", run=run.run_id)
    assert picked(app, "Run") == f"{model} (full), {SEASON}" and f"folds chose {setting}" in texts(app)


@pytest.mark.parametrize("question", ["replace", "best", "real", "splits", "shapley", "trade", "check"])
@pytest.mark.parametrize("model", ["dynamic", "transformer"])
def test_every_question_in_the_lab_has_an_answer_that_its_link_reopens(trained, question, model):
    app = visit(trained, "Lineup Lab", question=question, model=model, team="2")
    assert not app.error and (picked(app, "Model"), app.query_params["question"]) == (model, question)
    assert headline(visit(trained, "Lineup Lab", **app.query_params)) == headline(app)


def test_players_can_show_every_model_that_it_offers(trained):
    app = visit(trained, "Players")
    models = control(app, "Model").options
    assert {"dynamic", "ridge", "profile-sets"} <= set(models)
    for model in models:
        assert not pick(app, "Model", model).error and f"under {model} " in headline(app)


def test_a_link_keeps_its_run_after_a_retrain_on_new_data(workspace):
    train(workspace, Request("ridge", SEASON))
    first = visit(workspace, "Players")
    spoil(workspace)
    train(workspace, Request("ridge", SEASON))
    linked, fresh = visit(workspace, "Players", **first.query_params), visit(workspace, "Players")
    assert headline(linked) == headline(first) != headline(fresh)
    assert "retrained" in linked.warning[0].value
    latest = next(button for button in linked.button if "latest" in button.label)
    assert headline(latest.click().run()) == headline(fresh)


def test_the_lab_swaps_a_player_and_explains_a_short_lineup(trained):
    app, names = visit(trained, "Lineup Lab"), league.players(trained)
    five = app.multiselect[0].value
    assert set(five) == set(league.fives(trained, SEASON).players[0])
    newcomer = next(player for player in league.rosters(trained, SEASON).player_id if player not in five)
    assert f"{names[newcomer]} for {names[five[-1]]}" in headline(app.selectbox("in").set_value(newcomer).run())
    assert "needs five players" in app.multiselect[0].set_value(five[:4]).run().error[0].value


def test_a_stale_run_leaves_the_leaderboard_and_is_marked(workspace):
    train(workspace, Request("ridge", SEASON))
    assert "Only ridge" in headline(visit(workspace, "Model Comparison"))
    spoil(workspace)
    assert "ridge (stale" in visit(workspace, "Model Comparison").info[0].value


def test_users_text_stays_text():
    assert to_csv(pd.DataFrame({"name": ["=SUM(A1)"], "net": [-1.5]})).decode("utf-8-sig").split() == [
        "name,net",
        "'=SUM(A1),-1.5",
    ]
    assert plain("<b>[x](y) *z*") == r"\<b\>\[x\](y) \*z\*"


def test_a_name_with_markup_stays_text_on_every_page(workspace):
    name = "<b>x</b> **y** =1"
    run = train(workspace, Request("ridge", SEASON))[0]
    for model in ("mean", "elo", "style"):
        train(workspace, Request(model, SEASON))
    describe_run(workspace, run.run_id, name, name)
    with workspace.write() as db:
        db.execute("UPDATE players SET name = $1 || name", [name])
        db.execute("UPDATE teams SET name = $1 || name, abbreviation = $1 || abbreviation", [name])
    visits = [(title, {}) for title in PAGES] + [("Model Comparison", {"view": view}) for view in ("pair", "inside")]
    visits += [
        ("Lineup Lab", {"question": question})
        for question in ("replace", "best", "splits", "shapley", "trade", "check")
    ]
    shown = ""
    for title, parameters in visits:
        app = visit(workspace, title, **parameters)
        prose = [
            each.value for kind in ("markdown", "caption", "info", "warning", "subheader") for each in app.get(kind)
        ]
        charts = [json.dumps(json.loads(chart.proto.spec)) for chart in app.get("plotly_chart")]
        assert not app.error and not [text for text in prose if "**y**" in text], title
        assert not [text for text in prose + charts if "<b>x</b>" in text], title
        shown += "".join(prose)
    assert plain(name) in shown


@pytest.mark.parametrize("preset", PRESETS)
def test_the_form_of_every_model_gives_back_its_preset(trained, preset, monkeypatch):
    asked = []
    monkeypatch.setattr(actions, "submit", lambda workspace, work: asked.append(work))
    app = press(visit(trained, "Training", models=",".join(trainable_models()), preset=preset), "Train")
    assert asked[0].requests == [Request(model, SEASON, preset) for model in trainable_models()]
    app.text_input("ridge.penalties").set_value("10, 20")
    app.number_input("elo.step").set_value(8)
    press(app, "Train")
    assert [request.changes for request in asked[1].requests if request.changes] == [
        {"penalties": [10, 20]},
        {"step": 8},
    ]
    assert "greater than" in app.text_input("ridge.penalties").set_value("-1").run().error[0].value


def test_one_button_brings_everything_stale_up_to_date(workspace):
    for model in ("ridge", "prior-ridge"):
        train(workspace, Request(model, SEASON))
    spoil(workspace)
    press(visit(workspace, "Training"), "up to date")
    wait_for(Queue(workspace), Queue(workspace).jobs()[0])
    assert "2 runs are up to date" in headline(visit(workspace, "Training"))


def test_a_link_outlives_a_new_name_and_a_run_can_be_deleted(workspace):
    run = [train(workspace, Request(model, SEASON))[0] for model in ("ridge", "prior-ridge")][1]
    link = dict(visit(workspace, "Players", model="prior-ridge").query_params)
    app = visit(workspace, "Training", run=run.run_id)
    next(field for field in app.text_input if field.label == "Name").set_value("Mine")
    press(app, "Save")
    assert "under Mine" in headline(visit(workspace, "Players", **link))
    press(app, "Delete this run")
    assert [run.model for run in list_runs(workspace)] == ["ridge"]


def test_pages_that_run_no_network_import_neither_torch_nor_scikit_learn(trained):
    script = (
        "import sys; from visits import *; from modeling.store.workspace import Workspace\n"
        "for title in PAGES: visit(Workspace(sys.argv[1]), title, question='best', projection='t-SNE')\n"
        "assert 'streamlit' in sys.modules and not {'torch', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, trained.path], cwd=Path(__file__).parents[1], check=True)
