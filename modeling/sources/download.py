"""Polite downloads, with timeouts and bounded retries. A file is kept only once its content has been read."""

import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import httpx
import tenacity

from modeling.errors import CourtspaceError, disk_errors
from modeling.progress import Progress, silent

T = TypeVar("T")
TIMEOUT = httpx.Timeout(15, connect=4)
ATTEMPTS, FIRST_WAIT = 4, 0.5  # seconds, doubling each time
LONGEST_WAIT, LONGEST_DOWNLOAD = 120, 900  # seconds
MOST_BYTES = 300 << 20  # an archive is about 20 MB
HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Courtspace)", "Accept": "*/*"}


class DownloadFailed(CourtspaceError):
    """A source cannot be used just now."""


class _Transient(Exception):
    def __init__(self, why: str, wait: float = 0) -> None:
        super().__init__(why)
        self.wait = wait


class Source:
    """The files under one address."""

    def __init__(self, base: str, pause: float = 0, headers: dict[str, str] | None = None) -> None:
        try:
            self.client = httpx.Client(
                base_url=base, headers=HEADERS | (headers or {}), timeout=TIMEOUT, follow_redirects=True
            )
        except httpx.InvalidURL as error:
            raise CourtspaceError(f"'{base}' is not an address: {error}") from None
        self.host, self.pause, self.last_request = self.client.base_url.host or base, pause, -pause + time.monotonic()

    def get(self, path: str, file: Path, read: Callable[[Path], T], progress: Progress = silent) -> T | None:
        """What `read` makes of the download, which is then kept as `file`. None if the source has no such file."""

        def wait(state: tenacity.RetryCallState) -> float:
            asked = getattr(state.outcome and state.outcome.exception(), "wait", 0)
            return float(max(asked, FIRST_WAIT * 2 ** (state.attempt_number - 1)))

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_Transient),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=wait,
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
        if not content.strip() or content.lstrip().startswith(b"<"):
            raise _Transient("the reply was a web page" if content.strip() else "the reply was empty")
        with disk_errors():
            file.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=".", dir=file.parent) as folder:
                (draft := Path(folder, file.name)).write_bytes(content)
                try:
                    result = read(draft)
                except CourtspaceError as error:
                    raise _Transient(str(error).rstrip(".")) from None
                draft.replace(file)
        return result

    def _download(self, path: str, progress: Progress) -> bytes | None:
        time.sleep(max(0, self.last_request + self.pause - time.monotonic()))
        content, started, name = bytearray(), time.monotonic(), path.rpartition("/")[2]
        try:
            with self.client.stream("GET", path) as reply:
                size = int(reply.headers.get("content-length") or 0)
                for chunk in reply.iter_bytes():
                    content += chunk
                    if max(size, len(content)) > MOST_BYTES or time.monotonic() - started > LONGEST_DOWNLOAD:
                        limit = f"{MOST_BYTES >> 20} MB or {LONGEST_DOWNLOAD // 60} minutes"
                        raise DownloadFailed(f"{name} from {self.host} is over the limit of {limit}.")
                    if len(content) >> 20 != (len(content) - len(chunk)) >> 20:
                        progress(
                            min(len(content) / size, 1) if size else 0, f"Downloading {name}, {len(content) >> 20} MB"
                        )
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.UnsupportedProtocol):
            raise DownloadFailed(
                f"Cannot reach {self.host}. With no network, get the files another way and add them with "
                "`courtspace import` or on the Data page."
            ) from None
        except httpx.TooManyRedirects:
            raise DownloadFailed(f"{self.host} redirects {name} in a circle.") from None
        except httpx.HTTPError as error:
            raise _Transient(
                "it timed out" if isinstance(error, httpx.TimeoutException) else "it was cut off"
            ) from None
        finally:
            self.last_request = time.monotonic()
        return self._accept(reply, bytes(content))

    def _accept(self, reply: httpx.Response, content: bytes) -> bytes | None:
        status = reply.status_code
        if status == 200:
            return content
        if status in (404, 410) or (status == 403 and b"AccessDenied" in content and b"<html" not in content.lower()):
            return None
        if status not in (204, 408, 429) and status < 500:
            raise DownloadFailed(f"{self.host} refuses this client (HTTP {status}).")
        if (wait := _retry_after(reply.headers.get("retry-after", "0"))) > LONGEST_WAIT:
            raise DownloadFailed(f"{self.host} asks for a pause of {wait / 60:.0f} minutes. Try again then.")
        raise _Transient(f"it answered HTTP {status}", wait)


def _retry_after(text: str) -> float:
    """In seconds. The header gives either those or a date."""
    with suppress(ValueError):
        return float(text) if text.isdecimal() else parsedate_to_datetime(text).timestamp() - time.time()
    return 0
