"""The second promise, for commands and Python: what a release's docs show still works."""

import inspect
import re
import shlex
from pathlib import Path

import pytest
import typer.main
from releases import examples
from releases.surfaces import ask, command, open_page

import courtspace
from courtspace.cli import app
from modeling.errors import CourtspaceError

ROOT = Path(__file__).parents[2]


def test_each_command_runs_and_keeps_its_columns(release, refreshed, archives, tmp_path, subtests):
    for number, (line, columns) in enumerate(release.answers["commands"].items()):
        with subtests.test(line), examples.prepared(line, refreshed, tmp_path / str(number)) as (workspace, words):
            assert set(columns) <= set(examples.json_columns(workspace, words))
            assert command(workspace, *words).strip()


def test_each_command_is_understood(release, subtests):
    for line in examples.command_lines(release.docs):
        with subtests.test(line):
            parser, words = typer.main.get_command(app), shlex.split(line)
            while words and words[0] in getattr(parser, "commands", ()):
                parser = parser.commands[words.pop(0)]
            assert parser.make_context("courtspace", words).command.name


def test_no_command_or_option_in_the_docs_is_left_untried(release):
    tried = {word for line in examples.command_lines(release.docs) for word in line.split()} | {"--json", "--help"}
    commands = re.findall(r"(?:`|^|/)courtspace ([a-z]+)", release.docs, re.MULTILINE)
    options = re.findall(r"`(?:train )?(--[a-z-]+)[ `]", release.docs)
    assert commands and options and set(commands + options) <= tried


def test_a_job_that_a_page_started_can_be_canceled(released):
    def jobs_under_way():
        return [row["job_id"] for row in ask(released, "runs") if row["status"] in ("queued", "running")]

    page = open_page(released, "Training", {"models": "power"})
    next(button for button in page.button if button.label == "Train").click().run()
    (job_id,) = jobs_under_way()
    command(released, "runs", "cancel", job_id)
    assert jobs_under_way() == []


def test_the_scripts_and_make_targets_are_still_there(release):
    lines = "\n".join(examples.shell_lines(release.docs))
    files = re.findall(r"^(?:python|streamlit run|pip install -r) ([\w/]+\.\w+)", lines, re.MULTILINE)
    targets = re.findall(r"^make (\w+)", lines, re.MULTILINE)
    assert files and [file for file in files if not (ROOT / file).exists()] == []
    assert targets and set(targets) <= set(re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE))


def test_each_python_call_runs_and_keeps_its_columns(release, refreshed, archives, tmp_path):
    today = examples.run_python(release.docs, refreshed, tmp_path / "work")
    for call, columns in release.answers["python"].items():
        assert columns and set(columns) <= set(today[call]), call


def test_each_method_takes_its_arguments_in_the_documented_order(release, released):
    league = courtspace.open_league(released)
    table = release.docs.partition("| `League` |")[2].partition("\n\n")[0]
    signatures = re.findall(r"`(\w+)\((.*?)\)`", table)
    assert signatures
    for method, arguments in signatures:
        documented = re.findall(r"\w+", arguments)
        assert list(inspect.signature(getattr(league, method)).parameters)[: len(documented)] == documented


def test_what_the_user_can_put_right_raises_the_documented_error(released):
    with pytest.raises(CourtspaceError, match="no-such-model"):
        courtspace.open_league(released).train("no-such-model")
