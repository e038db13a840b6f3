"""The first button, on its defaults, against a stand-in for the archives and NBA.com."""

import shutil

import pytest
from feeds import random_game, write_games
from processes import ask, run, wait_for
from sources import REFUSED, SCHEDULE, season_archive
from visits import headline, picked, press, texts, visit

from modeling.runs.importing import import_paths
from modeling.runs.queue import Queue
from modeling.sources.nba.availability import available_seasons
from modeling.store.runs import list_runs

*_, OLDEST, FINISHED, RUNNING = available_seasons("nba")


@pytest.fixture
def new(empty, workspace):
    """A workspace with no games, for which a demo league stands in."""
    shutil.copy(workspace.path, empty.demo.path)
    return empty


def load(workspace):
    """Home, kept open from the press of the button until the job has ended."""
    app = press(visit(workspace, "Home"), "Load NBA seasons")
    (job,) = Queue(workspace).jobs()
    wait_for(Queue(workspace), job)
    assert not app.run().exception
    return app


def test_when_nba_com_refuses_models_train_on_what_arrived_and_home_says_what_is_missing(new, site, tmp_path):
    site.files = season_archive(tmp_path, OLDEST) | season_archive(tmp_path, FINISHED)
    site.faults = {SCHEDULE: [REFUSED]}
    app = load(new)
    for home in (app, visit(new, "Home")):
        assert picked(home, "Season") == FINISHED and "Highest-rated players" in texts(home)
        (warning,) = home.warning
        assert warning.value.startswith(f"{RUNNING} is missing") and "refuses this client" in warning.value

    arrived = random_game(0, day=f"{RUNNING[:4]}-11-02")
    arrived.game_id = f"002{RUNNING[2:4]}00001"
    import_paths(new, [write_games(tmp_path / "games", [arrived])])
    assert not visit(new, "Home").warning


def test_when_nothing_arrives_home_says_why(new, site):
    site.faults = {SCHEDULE: [REFUSED]}
    (error,) = load(new).error
    assert all(f"{season} is missing" in error.value for season in (OLDEST, FINISHED, RUNNING))


def test_the_command_trains_on_what_arrived_and_then_fails_with_the_reason(empty, site, tmp_path):
    site.files = season_archive(tmp_path, OLDEST, games=3) | season_archive(tmp_path, RUNNING, games=3)
    site.faults = {SCHEDULE: [REFUSED]}
    done = run(empty, "fetch", f"{OLDEST}..{RUNNING}")
    assert done.returncode == 1 and f"{FINISHED} is missing" in done.stderr and OLDEST + " is" not in done.stderr
    assert ("elo", RUNNING) in {(each.model, each.season) for each in list_runs(empty)}
    assert ask(empty, "sql", "SELECT count(*) AS games FROM games") == [{"games": 6}]


def test_with_the_demo_league_chosen_data_neither_lists_nor_changes_the_real_workspace(new, tmp_path):
    import_paths(new, [write_games(tmp_path / "games", [random_game(0)])])
    assert "Sources" in texts(visit(new, "Data"))
    for title in ("Home", "Data"):
        app = visit(new, title, workspace=".demo")
        assert "Sources" not in texts(app) and not app.get("file_uploader")
        assert [button.label for button in app.button if "Train" not in button.label] == ["Open my workspace"]
    assert "1 games" in headline(press(app, "Open my workspace"))
