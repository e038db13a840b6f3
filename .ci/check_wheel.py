"""Build the wheel, install it away from the checkout, start on the demo league with it and open every page."""

import os
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

from browser import ERRORS, go, serve, tab
from playwright.sync_api import expect
from processes import until

from courtspace.ui.frame import PAGES
from modeling.store.runs import list_runs
from modeling.store.workspace import Workspace

ROOT = Path(__file__).parents[1]
ORANGE = "rgb(194, 82, 0)"  # the light theme's primary colour


def install(folder: Path) -> Path:
    """The new environment borrows this one's libraries, but not its link to the checkout."""
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT], check=True
    )
    venv.create(folder / "venv")
    python, (wheel,) = folder / "venv/bin/python", folder.glob("*.whl")
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps", wheel], check=True
    )
    (packages,) = folder.glob("venv/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return python.with_name("courtspace")


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    command, workspace = install(folder), Workspace(folder / "demo.duckdb")
    away = {"cwd": folder, "env": {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}}
    with subprocess.Popen([command, "demo", "--db", workspace.path], **away) as demo:
        # As far as the first network: the browser tests build the whole league.
        until(
            lambda: demo.poll() or (workspace.league() and "style" in {run.model for run in list_runs(workspace)}),
            pause=0.5,
        )
        assert not demo.poll()
        demo.kill()
    subprocess.run([command, "publish", "site", "--db", workspace.path], check=True, **away)
    assert (folder / "site/pages/Data.py").exists() and not (folder / "site/courtspace/site").exists()
    with (
        serve(workspace, [command, "app", "--no-browser", "--db", workspace.path, "--port"], **away) as (url, _),
        tab() as page,
    ):
        page.goto(url)
        for title in PAGES:
            go(page, title)
            expect(page.locator("h5, [data-testid=stAlertContentInfo]").first).to_be_visible()
            assert not page.locator(ERRORS).count(), title
        expect(page.get_by_test_id("stBaseButton-primary").first).to_have_css("background-color", ORANGE)
    print(f"The wheel trains models and serves {len(PAGES)} pages.")
