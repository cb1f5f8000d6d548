"""HTTP requests to public databases, retried as they ask."""

import email.utils
import functools
import gzip
import os
import re
import ssl
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import httpx
import socksio
import truststore

from ppi.core.errors import InputError, NotFoundError, UnavailableError
from ppi.core.runtime import Runtime
from ppi.core.version import __version__

Value = TypeVar("Value")

ATTEMPTS = 6
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 300
_TRY_AGAIN = {408, 429, 500, 502, 503, 504}
_TIMEOUT = httpx.Timeout(120, connect=15)


class _PassingError(Exception):
    """A failure that another try may not meet: its cause, and the seconds to wait at least."""


def _retried(request: Callable[..., Value]) -> Callable[..., Value]:
    """With doubling pauses, or as long as the server asks."""

    @functools.wraps(request)
    def retried(fetcher: "Fetcher", url: str, *arguments: Any) -> Value:
        for tried in range(ATTEMPTS):
            try:
                return request(fetcher, url, *arguments)
            except _PassingError as error:
                cause, pause = error.args
            if tried + 1 == ATTEMPTS or pause > LONGEST_PAUSE_SECONDS:
                break
            seconds = max(pause, FIRST_PAUSE_SECONDS * 2**tried)
            fetcher.runtime.step(stage := f"Waiting {seconds:.0f} s to try again")
            fetcher.runtime.cancelled.wait(seconds)
            fetcher.runtime.step(stage)
        later = f"in {pause / 60:.0f} minutes" if pause >= 120 else "later"
        advice = f"Try again {later}; what has arrived is kept."
        raise UnavailableError(f"Cannot fetch {url}: {cause}. {advice}")

    return retried


class Fetcher:
    """With a `mirror`, https://HOST/PATH is asked for as MIRROR/HOST/PATH."""

    def __init__(self, runtime: Runtime, mirror: str | None = None) -> None:
        if mirror and not mirror.startswith(("http://", "https://")):
            raise InputError(f"The mirror must start with https:// or http://, not {mirror!r}.")
        self.runtime, self._mirror = runtime, mirror
        try:
            self.client = httpx.Client(
                headers={"User-Agent": f"ppi-ddi/{__version__}"},
                timeout=_TIMEOUT,
                follow_redirects=True,
                verify=_system_certificates(),
            )
        except (ValueError, httpx.InvalidURL):  # Not its text, which may hold a password.
            raise InputError(
                "ALL_PROXY, HTTPS_PROXY, HTTP_PROXY or NO_PROXY cannot be used. A proxy looks like "
                "http://HOST:PORT, or begins with https://, socks5:// or socks5h://."
            ) from None
        except OSError as error:
            cause = f"The certificates of SSL_CERT_FILE or SSL_CERT_DIR cannot be read: {error}"
            raise InputError(cause) from None

    def address(self, url: str) -> str:
        """Where a URL is fetched from, without any password for the mirror."""
        return without_password(self._mirrored(url))

    def _mirrored(self, url: str) -> str:
        return f"{self._mirror.rstrip('/')}/{url.partition('://')[2]}" if self._mirror else url

    @_retried
    def get(self, url: str, question: Any = None) -> httpx.Response:
        """A small answer, whole. A `question` is posted as JSON."""
        with self._response(url, question) as response:
            response.read()
            return response

    @_retried
    def save(self, url: str, path: Path) -> httpx.Headers:
        """A large answer into a file. What a broken try left there is not fetched again."""
        stage = f"Downloading {httpx.URL(url).path.rpartition('/')[2]}"
        # With If-Range, a server sends the rest only of the version that was begun (RFC 9110).
        version = path.with_suffix(".version")
        headers, size = {}, path.stat().st_size if path.exists() else 0
        if size and version.exists() and (begun := version.read_bytes().decode()):
            size -= 1  # From the last byte that is here, so that the range is never empty.
            headers = {"Range": f"bytes={size}-", "If-Range": begun, "Accept-Encoding": "identity"}
        with self._response(url, headers=headers) as response, path.open("ab") as file:
            start = size if response.status_code == httpx.codes.PARTIAL_CONTENT else 0
            file.truncate(start)
            if not start:
                version.write_bytes(_version(response.headers).encode())
            length = int(response.headers.get("content-length", 0))
            for chunk in response.iter_bytes():
                file.write(chunk)
                done = start + response.num_bytes_downloaded
                self.runtime.step(stage, done, length and start + length)
        version.unlink(missing_ok=True)
        self._check_gzip(path)
        return response.headers

    @contextmanager
    def _response(
        self, url: str, question: Any = None, headers: dict[str, str] | None = None
    ) -> Iterator[httpx.Response]:
        method, address = "GET" if question is None else "POST", self._mirrored(url)
        try:
            with self.client.stream(method, address, json=question, headers=headers) as response:
                status = f"it answered {response.status_code} {response.reason_phrase}".strip()
                if response.status_code in _TRY_AGAIN:
                    raise _PassingError(status, _asked_pause(response.headers))
                if response.status_code == httpx.codes.NOT_FOUND:
                    raise NotFoundError(f"There is no {url}.")
                if not response.is_success:
                    raise UnavailableError(f"Cannot fetch {url}: {status}.")
                if _is_web_page(response):
                    raise UnavailableError(f"Cannot fetch {url}: a web page came instead of data.")
                yield response
        except httpx.InvalidURL as error:
            raise InputError(f"{self.address(url)} is no valid address: {error}") from None
        except (httpx.HTTPError, socksio.SOCKSError) as error:
            if refusal := _certificate_error(error):
                raise UnavailableError(
                    f"Cannot fetch {url}: the server's certificate is not trusted ({refusal}). If "
                    "your network inspects HTTPS, add its certificate to the system's, or name "
                    "its file in SSL_CERT_FILE."
                ) from None
            raise _PassingError(str(error) or type(error).__name__, 0) from error

    def _check_gzip(self, path: Path) -> None:
        with path.open("rb") as file:
            if file.peek(2)[:2] != b"\x1f\x8b":
                return
            try:
                unpacked = gzip.GzipFile(fileobj=file)
                while unpacked.read(1 << 22):
                    self.runtime.step("Checking the download", file.tell(), path.stat().st_size)
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise _PassingError("the file arrived damaged", 0) from error


def without_password(url: str) -> str:
    return re.sub(r"^(https?://)[^/]*@", r"\1", url)


def _system_certificates() -> ssl.SSLContext:
    """Those that the system trusts, which include an institute's own, and any that are named."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    file, folder = os.environ.get("SSL_CERT_FILE") or None, os.environ.get("SSL_CERT_DIR") or None
    if file or folder:
        context.load_verify_locations(file, folder)
    return context


def _certificate_error(error: BaseException | None) -> str | None:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return getattr(error, "verify_message", str(error)) if error else None


def _version(headers: httpx.Headers) -> str:
    """What If-Range takes. Nothing for an answer that was compressed on its way."""
    tag = headers.get("etag", "")
    version = tag if tag.startswith('"') else headers.get("last-modified", "")
    return version if version.isascii() and "content-encoding" not in headers else ""


def _is_web_page(response: httpx.Response) -> bool:
    """Some servers call every answer HTML, so the content has the last word."""
    is_called_html = "text/html" in response.headers.get("content-type", "")
    return is_called_html and response.read().lstrip().startswith(b"<")


def _asked_pause(headers: httpx.Headers) -> float:
    """Retry-After, which is a number of seconds or a date."""
    asked = headers.get("retry-after", "")
    if asked.isdecimal():
        return float(asked)
    date = email.utils.parsedate_tz(asked)
    return email.utils.mktime_tz(date) - time.time() if date else 0
