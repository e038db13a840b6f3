"""How much an import may hold. A season of play-by-play is about 200 MB and 700,000 rows."""

import io
from typing import IO

import numpy as np

from modeling.errors import CourtspaceError

UPLOAD_MEGABYTES = 300
FILE_BYTES, WORKBOOK_BYTES, ARCHIVE_BYTES = 1 << 30, 1 << 28, 1 << 33  # unpacked
ARCHIVE_MEMBERS = 50_000
BULK_ROWS, TABLE_ROWS = 5_000_000, 1_000_000  # of plays or possessions; and of games, or in a workbook


def check_bytes(size: int, limit: int | None = None) -> None:
    if size > (limit := limit or FILE_BYTES):
        raise CourtspaceError(f"unpacked, it is over the limit of {limit / 2**20:,.0f} MB")


def check_rows(rows: int, bulk: bool) -> None:
    if rows > (limit := BULK_ROWS if bulk else TABLE_ROWS):
        raise CourtspaceError(f"it is over the limit of {limit:,} rows")


def check_archive(members: int, size: int) -> None:
    check_bytes(size, ARCHIVE_BYTES)
    if members > ARCHIVE_MEMBERS:
        raise CourtspaceError(f"it is over the limit of {ARCHIVE_MEMBERS:,} files in one archive")


class Counted(io.RawIOBase):
    """Stops a stream as it passes the limits. A gzip file does not say beforehand how large it is."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self.size, self.lines = stream, 0, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: bytearray) -> int:  # type: ignore[override]
        size = self.stream.readinto(buffer)  # type: ignore[attr-defined]
        self.size += size
        self.lines += int(np.count_nonzero(np.frombuffer(buffer, np.uint8, size) == ord("\n")))
        check_bytes(self.size)
        check_rows(self.lines, bulk=True)
        return int(size)
