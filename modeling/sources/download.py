"""Polite downloads, with timeouts and bounded retries. A file is kept only once its content has been read."""

import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self, TypeVar

import httpx
import tenacity

from modeling.errors import CourtspaceError, disk_errors
from modeling.progress import Progress, silent

T = TypeVar("T")
DAY = 86_400  # seconds
MEGABYTE = 2**20
TIMEOUT = httpx.Timeout(15, connect=4)
ATTEMPTS = 4
FIRST_WAIT = 0.5  # seconds, which double with each attempt
LONGEST_WAIT = 120  # seconds
LONGEST_DOWNLOAD = 900  # seconds
MOST_BYTES = 300 * MEGABYTE  # An archive is about 20 MB.
WORTH_RETRYING = (HTTPStatus.NO_CONTENT, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Courtspace)", "Accept": "*/*"}


class DownloadFailed(CourtspaceError):
    """A source cannot be used just now."""


class _Transient(Exception):
    """One attempt failed, and another may succeed. The server may have asked us to `wait` some seconds first."""

    def __init__(self, why: str, wait: float = 0) -> None:
        super().__init__(why)
        self.wait = wait


class Source:
    """The files under one base address, which are requested at least `pause` seconds apart. Use it in a ``with``."""

    def __init__(self, base: str, pause: float = 0, headers: dict[str, str] | None = None) -> None:
        try:
            self.client = httpx.Client(
                base_url=base, headers=HEADERS | (headers or {}), timeout=TIMEOUT, follow_redirects=True
            )
        except httpx.InvalidURL as error:
            raise CourtspaceError(f"'{base}' is not an address: {error}") from None
        self.host = self.client.base_url.host or base
        self.pause = pause
        self.last_request = time.monotonic() - pause  # The first request need not wait.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.client.close()

    def get(self, path: str, file: Path, read: Callable[[Path], T], progress: Progress = silent) -> T | None:
        """Download one file, and keep it only if it can be read.

        Args:
            path: Where the file is, under the base address.
            file: Where to keep it.
            read: Reads a draft of the file. If it raises a `CourtspaceError`, the download is tried again.
            progress: Told of each megabyte and each retry.

        Returns:
            What `read` returned, or None if the source has no such file.

        Raises:
            DownloadFailed: The source cannot be reached, refuses us, or has failed `ATTEMPTS` times.
        """
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_Transient),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=_seconds_before_retry,
            before_sleep=lambda state: progress(0, f"Trying {file.name} again in {state.upcoming_sleep:.0f} s"),
            reraise=True,
        )
        try:
            return retrying(self._attempt, path, file, read, progress)
        except _Transient as error:
            raise DownloadFailed(f"Could not get {file.name} from {self.host} in {ATTEMPTS} tries: {error}.") from None

    def _attempt(self, path: str, file: Path, read: Callable[[Path], T], progress: Progress) -> T | None:
        content = self._download(path, progress)
        if content is None:
            return None
        if not content.strip():
            raise _Transient("the reply was empty")
        if content.lstrip().startswith(b"<"):
            raise _Transient("the reply was a web page")
        with disk_errors():
            file.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=".", dir=file.parent) as folder:
                draft = Path(folder, file.name)
                draft.write_bytes(content)
                try:
                    result = read(draft)
                except CourtspaceError as error:
                    raise _Transient(str(error).rstrip(".")) from None
                draft.replace(file)
        return result

    def _download(self, path: str, progress: Progress) -> bytes | None:
        time.sleep(max(0, self.last_request + self.pause - time.monotonic()))
        name, deadline = path.rpartition("/")[2], time.monotonic() + LONGEST_DOWNLOAD
        try:
            with self.client.stream("GET", path) as reply:
                content = self._receive(reply, name, deadline, progress)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.UnsupportedProtocol):
            raise DownloadFailed(
                f"Cannot reach {self.host}. With no network, get the files another way and add them with "
                "`courtspace import` or on the Data page."
            ) from None
        except httpx.TooManyRedirects:
            raise DownloadFailed(f"{self.host} redirects {name} in a circle.") from None
        except httpx.TimeoutException:
            raise _Transient("it timed out") from None
        except httpx.HTTPError:
            raise _Transient("it was cut off") from None
        finally:
            self.last_request = time.monotonic()
        if reply.status_code == HTTPStatus.OK:
            return content
        if _means_no_such_file(reply.status_code, content):
            return None
        raise self._failure(reply)

    def _receive(self, reply: httpx.Response, name: str, deadline: float, progress: Progress) -> bytes:
        """Read a reply's body, as long as it stays within the limits of size and time."""
        announced_size = int(reply.headers.get("content-length") or 0)
        content, reported_megabytes = bytearray(), 0
        for chunk in reply.iter_bytes():
            content += chunk
            if max(announced_size, len(content)) > MOST_BYTES or time.monotonic() > deadline:
                limit = f"{MOST_BYTES // MEGABYTE} MB or {LONGEST_DOWNLOAD // 60} minutes"
                raise DownloadFailed(f"{name} from {self.host} is over the limit of {limit}.")
            megabytes = len(content) // MEGABYTE
            if megabytes > reported_megabytes:
                share = min(len(content) / announced_size, 1) if announced_size else 0
                progress(share, f"Downloading {name}, {megabytes} MB")
                reported_megabytes = megabytes
        return bytes(content)

    def _failure(self, reply: httpx.Response) -> DownloadFailed | _Transient:
        """Decide from an unsuccessful reply whether to give up or to try again."""
        status = reply.status_code
        if status not in WORTH_RETRYING and status < HTTPStatus.INTERNAL_SERVER_ERROR:
            return DownloadFailed(f"{self.host} refuses this client (HTTP {status}).")
        wait = _retry_after(reply.headers.get("retry-after", "0"))
        if wait > LONGEST_WAIT:
            return DownloadFailed(f"{self.host} asks for a pause of {wait / 60:.0f} minutes. Try again then.")
        return _Transient(f"it answered HTTP {status}", wait)


def seconds_since_saved(file: Path) -> float:
    return time.time() - file.stat().st_mtime


def _means_no_such_file(status: int, content: bytes) -> bool:
    """NBA.com answers 403 both for a file that it lacks, in XML, and for a client that it refuses, in HTML."""
    if status == HTTPStatus.FORBIDDEN:
        return b"AccessDenied" in content and b"<html" not in content.lower()
    return status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


def _seconds_before_retry(state: tenacity.RetryCallState) -> float:
    """Wait twice as long as the last time, or as long as the server asked if that is longer."""
    error = state.outcome.exception() if state.outcome else None
    asked = error.wait if isinstance(error, _Transient) else 0
    return float(max(asked, FIRST_WAIT * 2 ** (state.attempt_number - 1)))


def _retry_after(text: str) -> float:
    """Read a Retry-After header as seconds. It gives either those or a date."""
    with suppress(ValueError):
        return float(text) if text.isdecimal() else parsedate_to_datetime(text).timestamp() - time.time()
    return 0
