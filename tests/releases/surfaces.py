"""Courtspace as its users reach it. This runs on a release's code and on today's, so it uses nothing internal."""

import json
import shutil
from types import SimpleNamespace

from typer.testing import CliRunner
from visits import visit

from courtspace.cli import app

CONTROLS = ("selectbox", "multiselect", "button_group", "select_slider", "number_input")


def command(workspace, *words):
    """Run `courtspace` on a workspace, require that it succeeds, and give what it prints."""
    done = CliRunner().invoke(app, list(map(str, words)), env={"COURTSPACE_DB": str(workspace)}, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def ask(workspace, *words):
    return json.loads(command(workspace, *words, "--json"))


def stored_runs(workspace):
    """Newest first, without the jobs that are listed with them."""
    return [row for row in ask(workspace, "runs") if "run_id" in row]


def copy_folder(workspace, folder):
    """Copy a workspace with all that lies beside it, and give the copy's path."""
    return shutil.copytree(workspace.parent, folder) / workspace.name


def open_page(workspace, title, parameters=None):
    """Open a page with a link's parameters, and require that it shows no error."""
    page = visit(SimpleNamespace(path=workspace), title, **(parameters or {}))
    assert [error.value for error in page.error] == []
    return page


def link_of(page):
    """The parameters in the page's address."""
    return {name: value[-1] if isinstance(value, list) else value for name, value in page.query_params.items()}


def selections(page):
    """For each control: its label, its value, and the text that it shows for that value."""
    found = []
    for control in page.main:
        if control.type in CONTROLS:
            values = control.value if control.type == "multiselect" else [control.value]
            name = getattr(control, "format_func", str)
            found.append({"label": control.label, "value": list(map(str, values)), "text": list(map(name, values))})
    return found
