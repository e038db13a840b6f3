"""Files, folders and archives as the tables and games that they hold. Archives are read, never extracted."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, cast

import pyarrow as pa

from modeling.errors import CourtspaceError
from modeling.sources import limits
from modeling.sources.nba import feed
from modeling.sources.tables import tabular
from modeling.sources.tables.layouts import UnknownLayout
from modeling.sources.tables.tabular import Table

TARS = (".tar", ".tar.xz", ".tar.gz", ".tar.bz2", ".tgz", ".txz")
SUFFIXES = (".json", ".csv", ".tsv", ".txt", ".parquet", ".xlsx")
DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile, pa.ArrowException)


class UnusableJson(UnknownLayout):
    """It may be a game's file that is damaged."""


@dataclass(frozen=True)
class Member:
    """A file, or one of the files in an archive."""

    path: Path
    name: str
    size: int
    stream: IO[bytes]

    @property
    def is_archived(self) -> bool:
        return self.name != self.path.name

    def name_of(self, table: Table) -> str:
        return f"{self.name}, {table.title}" if table.title else self.name

    def key_of(self, table: Table) -> str:
        """Tells apart tables of one name, in different archives or uploads."""
        return "/".join([*self.path.parts[-2:], self.name_of(table)])

    def open(self) -> list[Table] | feed.JsonGame:
        file, stream = PurePath(self.name.lower()), self.stream
        if file.suffix == ".gz":
            file, stream = file.with_suffix(""), cast(IO[bytes], gzip.GzipFile(fileobj=stream))
        if file.name.startswith((".", "~$")) or file.suffix not in SUFFIXES:
            raise UnknownLayout("it is not a CSV, Parquet, xlsx, JSON, tar or zip file")
        limits.check_bytes(self.size)
        if not self.name.lower().endswith(".json"):  # which is read whole, and whose size is known
            stream = cast(IO[bytes], limits.Counted(stream))
        if file.suffix == ".json":
            return _open_json(stream.read())
        if file.suffix == ".parquet":
            return [tabular.open_parquet(io.BytesIO(stream.read()))]
        if file.suffix != ".xlsx":
            return [tabular.open_csv(stream)]
        if tables := tabular.open_xlsx(io.BytesIO(stream.read())):
            return tables
        raise UnknownLayout("its worksheets are empty")


def _open_json(content: bytes) -> list[Table] | feed.JsonGame:
    try:
        return feed.decode_game(content)
    except CourtspaceError as error:
        if isinstance(error, feed.NotAGame) and (tables := tabular.open_json(content)):
            return tables
        raise UnusableJson(str(error)) from None


def files_in(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        if not path.exists():
            raise CourtspaceError(f"There is no file or folder {path}.")
        files += sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    return files


def members(path: Path) -> Iterator[Member]:
    total = 0
    for count, (name, size, stream) in enumerate(_entries(path), 1):
        total += size
        limits.check_archive(count, total)
        yield Member(path, name, size, stream)


def _entries(path: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    """The name, size and content of a file, or of each file in an archive."""
    if path.name.lower().endswith(TARS):
        with tarfile.open(path) as archive:
            for member in archive:
                limits.check_bytes(member.size)  # before the archive unpacks it in search of the next
                if member.isfile() and (content := archive.extractfile(member)):
                    yield member.name, member.size, content
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as folder:
            for entry in folder.infolist():
                if entry.flag_bits & 1:
                    raise CourtspaceError("it needs a password")
                if not entry.is_dir():
                    yield entry.filename, entry.file_size, folder.open(entry)
    else:
        with path.open("rb") as stream:
            yield path.name, path.stat().st_size, stream
