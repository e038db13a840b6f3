"""The releases, and where to find what each of them made."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from releases.examples import read_docs

# By the workspace format that it writes, each release's commit.
RELEASES = {1: "a0e61b286d51586ec2e4c1af548f7698b0f99a9a"}


@dataclass(frozen=True)
class Release:
    """A folder with a release's code and all that `record` made with it. Tests change only copies."""

    folder: Path

    @property
    def code(self):
        return self.folder / "code"

    @property
    def workspace(self):
        return self.folder / "work" / "league.duckdb"

    @property
    def before_last_import(self):
        return self.folder / "before.duckdb"

    @property
    def site(self):
        return self.folder / "site"

    @property
    def published(self):
        return self.site / "published.duckdb"

    @property
    def answers_file(self):
        return self.folder / "answers.json"

    @cached_property
    def answers(self):
        return json.loads(self.answers_file.read_text())

    @cached_property
    def docs(self):
        return read_docs(self.code)
