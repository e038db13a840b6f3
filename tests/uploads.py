"""Importing as a notebook does."""

import zipfile
from pathlib import Path

import pytest

import courtspace
from modeling.errors import CourtspaceError

MISREAD = Path(__file__).parent / "importing" / "misread"
RESULTS = "date,home,away,home_points,away_points"


class Desk:
    """A workspace, and a folder for the files that go into it."""

    def __init__(self, workspace):
        self.workspace, self.league = workspace, courtspace.open_league(workspace.path)
        self.written = 0

    def file(self, text, name=None):
        """One of the misread files by its name, or else a new file with this text."""
        if not isinstance(text, str):
            return text
        if "\n" not in text and name is None:
            return MISREAD / text
        self.written += 1
        path = self.workspace.path.with_name(name or f"table{self.written}.csv")
        path.write_text(text, encoding="utf-8")
        return path

    def archive(self, members, name="tables.zip"):
        with zipfile.ZipFile(path := self.workspace.path.with_name(name), "w") as archive:
            for member, text in members.items():
                archive.writestr(member, text)
        return path

    def load(self, *files, **options):
        return self.league.import_files(*map(self.file, files), **options)

    def refusal(self, *files, **options):
        with pytest.raises(CourtspaceError) as raised:
            self.load(*files, **options)
        return str(raised.value)

    def column(self, query):
        return [row[0] for row in self.workspace.rows(query)]

    def games(self, columns="game_date::TEXT, home.name, home_points, away_points, away.name"):
        return self.workspace.rows(
            f"SELECT {columns} FROM games g "
            "JOIN teams home ON (home.season, home.team_id) = (g.season, home_team_id) "
            "JOIN teams away ON (away.season, away.team_id) = (g.season, away_team_id) ORDER BY game_date, game_id"
        )

    def counts(self):
        """Of games and of teams."""
        return self.workspace.rows("SELECT (SELECT count(*) FROM games), count(DISTINCT team_id) FROM teams")[0]


def reasons(report):
    return {each["row"]: each["reason"] for each in report.skipped}
