"""The errors that are meant for the user."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

DISK_FULL = "The disk is full. Free some space."


class CourtspaceError(Exception):
    """Something the user can put right. The message is shown as it is, without a traceback."""


class Unavailable(CourtspaceError):
    """The workspace cannot be used just now, and the same action will work once the cause is gone."""


def refuse_if_full(error: Exception) -> None:
    if any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)):
        raise Unavailable(DISK_FULL) from None


@contextmanager
def disk_errors(*passed: type[OSError]) -> Iterator[None]:
    """Give what the disk refuses as a message."""
    try:
        yield
    except passed:
        raise
    except OSError as error:
        refuse_if_full(error)
        raise CourtspaceError(f"Cannot write {error.filename or 'to the disk'}: {error.strerror}.") from None
