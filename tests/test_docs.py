"""The docs' examples run."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
import typer.main

from courtspace.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def test_the_notebook_example(workspace, monkeypatch):
    monkeypatch.setenv("COURTSPACE_DB", str(workspace.path))
    printed = []
    exec("\n".join(blocks(ROOT / "docs/commands.md", "python")), {"print": printed.append})
    assert len(printed) == 6 and all(isinstance(answer, pd.DataFrame) and len(answer) for answer in printed)


@pytest.mark.parametrize(
    "line",
    [
        line
        for page in PAGES
        for block in blocks(page, "sh")
        for line in block.splitlines()
        if re.match(r"\S*courtspace ", line)
    ],
)
def test_each_command_is_understood(line):
    command, words = typer.main.get_command(app), shlex.split(line, comments=True)[1:]
    while words and words[0] in getattr(command, "commands", ()):
        command = command.commands[words.pop(0)]
    assert command.make_context("courtspace", words).command.name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert not [target for target in targets if not (page.parent / target).exists()]
