import os
import re
import sys
from pathlib import Path

import pandas as pd
import pytest
from browser import ERRORS, go, needs_chromium, serve, settle, tab
from identity import provider
from leagues import SEASON
from playwright.sync_api import expect
from processes import ask, free_port, run

from courtspace.ui.frame import PAGES
from modeling.api.league import League
from modeling.errors import CourtspaceError
from modeling.runs.queue import Queue, Work
from modeling.runs.request import Request
from modeling.runs.train import train
from modeling.store import league
from modeling.store.runs import list_runs
from modeling.store.workspace import PUBLISHED, Workspace

PASSWORD = "correct horse battery"


@pytest.fixture
def folder(trained, tmp_path):
    assert "terms" in ask(trained, "publish", tmp_path / "site")["terms"]
    return tmp_path / "site"


def test_the_folder_answers_as_the_workspace_does_and_holds_nothing_private(trained, folder):
    ours, theirs = League(trained.path), League(folder / PUBLISHED)
    five = league.fives(trained, SEASON).players[0].tolist()
    for question in (League.compare, League.ratings, lambda each: each.lineups().score(five)):
        pd.testing.assert_frame_equal(question(ours), question(theirs), atol=0.05)
    assert theirs.train("ridge").cached.all()
    files = [file for file in folder.rglob("*") if file.is_file() and ".duckdb." not in str(file)]
    assert {file.suffix for file in files} == {"", ".py", ".md", ".txt", ".toml", ".duckdb"}
    for place in (trained.path.parent, Path(__file__).parents[2], sys.prefix):
        assert not [file for file in files if str(place).encode() in file.read_bytes()]
    assert "whl/cpu" in (folder / "requirements.txt").read_text()


def test_publishing_again_keeps_secrets_and_overwrites_nothing_else(trained, folder, tmp_path):
    (secrets := folder / ".streamlit/secrets.toml").write_text("mine")
    chosen = next(run for run in list_runs(trained) if run.model == "elo")
    assert ask(trained, "publish", folder, "--run", chosen.run_id[:8])["runs"] == [chosen.run_id]
    assert list_runs(Workspace(folder / PUBLISHED)) == [chosen] and secrets.read_text() == "mine"
    train(Workspace(folder / PUBLISHED), Request("mean", SEASON))
    assert "has changed since" in run(trained, "publish", folder).stderr
    assert "already holds other files" in run(trained, "publish", tmp_path).stderr


def test_a_read_only_workspace_is_read_and_says_why_it_cannot_train(trained, monkeypatch):
    monkeypatch.setattr(Workspace, "writable", False)
    assert train(trained, Request("ridge", SEASON))[1]
    request = Request("ridge", "2023-24")
    for action in (lambda: train(trained, request), lambda: Queue(trained).submit(Work(requests=[request]))):
        with pytest.raises(CourtspaceError, match="read-only disk"):
            action()


@needs_chromium
def test_served_from_the_folder_viewers_read_and_editors_sign_in_and_retrain(folder, tmp_path):
    port, environment = free_port(), {name: value for name, value in os.environ.items() if name != "COURTSPACE_DB"}
    command = [
        sys.executable,
        "-P",
        "-m",
        "streamlit",
        "run",
        "streamlit_app.py",
        "--server.address=localhost",
        "--server.port",
    ]
    with provider() as identity:
        (folder / ".streamlit/secrets.toml").write_text(
            f'[courtspace]\npassword = "{PASSWORD}"\neditors = ["coach@example.org"]\n'
            f'[auth]\nredirect_uri = "http://localhost:{port}/oauth2callback"\ncookie_secret = "{"x" * 40}"\n'
            f'client_id = "courtspace"\nclient_secret = "secret"\nserver_metadata_url = "{identity.url}/metadata"\n'
        )
        with (
            serve(Workspace(folder / PUBLISHED), command, port, cwd=folder, env=environment) as (url, _),
            tab() as page,
        ):
            page.goto(f"{url}/Training")
            expect(page.get_by_text("Only an editor can train")).to_be_visible()
            for title in PAGES:
                go(page, title)
                expect(page.get_by_role("heading", level=5)).to_be_visible()
                assert not page.locator(ERRORS).count()

            for identity.email, told in (
                ("fan@example.org", "not an editor's"),
                ("coach@example.org", "You are an editor"),
            ):
                page.get_by_role("button", name="Sign in").click()
                expect(page.get_by_text(told)).to_be_visible()
                expect(page).to_have_url(re.compile("runs="))  # Home has finished opening
                settle(page)
                page.get_by_role("button", name="Sign out").click()

            expect(page.get_by_role("button", name="Sign in")).to_be_visible()
            page.goto(f"{url}/Training?models=ridge&season=2023-24")
            page.get_by_text("Edit with a password").click()
            page.get_by_role("textbox", name="Password").fill(PASSWORD)
            page.get_by_role("button", name="Unlock").click()
            expect(page.get_by_text("The host may discard")).to_be_visible()
            page.get_by_role("button", name="Train").click()
            expect(page.get_by_text("Finished after")).to_be_visible()
            settle(page)
            with page.expect_download() as download:
                page.get_by_role("button", name="Download the workspace").click()
            download.value.save_as(tmp_path / "kept.duckdb")
    assert (list_runs(Workspace(tmp_path / "kept.duckdb"))[0].season) == "2023-24"
