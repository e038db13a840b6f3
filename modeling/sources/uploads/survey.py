"""A first look at some files: the tables that they hold, whether or not those can be read as they are."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from modeling.errors import CourtspaceError
from modeling.sources.tables.layouts import Layout, UnknownLayout, likeliest
from modeling.sources.tables.tabular import Table
from modeling.sources.uploads import archives, catalog


@dataclass(frozen=True)
class FoundTable:
    key: str  # under which its columns can be chosen
    name: str
    header: Sequence[str]
    layout: Layout | None  # the one that it fits or, failing that, resembles
    is_recognized: bool


def find_tables(paths: Sequence[Path]) -> list[FoundTable]:
    """A file that cannot be opened is passed over; importing it says why."""
    found = []
    for path in archives.files_in(paths):
        with suppress(CourtspaceError, *archives.DAMAGE):
            for member in archives.members(path):
                with suppress(CourtspaceError):
                    content = member.open()
                    for table in content if isinstance(content, list) else ():
                        name = (
                            f"{member.name_of(table)} in {path.name}" if member.is_archived else member.name_of(table)
                        )
                        found.append(FoundTable(member.key_of(table), name, *_guess(table)))
    return [table for table in found if sum(map(bool, table.header)) > 1]


def _guess(table: Table) -> tuple[Sequence[str], Layout | None, bool]:
    try:
        position, layout = catalog.recognize(table, {})
    except UnknownLayout as unknown:
        return unknown.header or likeliest(table.headers), unknown.resembles, False
    return table.headers[position], layout, True
