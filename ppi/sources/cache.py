"""Downloads kept on disk, each with the record of where and when it came from."""

import datetime
import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from ppi.core.errors import InputError
from ppi.core.files import atomic_write, move, storage_errors, try_lock
from ppi.core.runtime import Runtime

KEPT_DAYS = 30
_LICENCES = {
    **dict.fromkeys(["UniProt", "STRING", "Gene Ontology"], "CC BY 4.0"),
    **dict.fromkeys(["Pfam", "InterPro"], "CC0 1.0"),
    **dict.fromkeys(["3did", "Interactome3D"], "none stated"),
    "ELM": "ELM Software License Agreement (non-commercial use only)",
}


@dataclass(frozen=True)
class Origin:
    database: str
    release: str
    licence: str
    url: str
    retrieved: datetime.date


class Download(NamedTuple):
    path: Path
    origin: Origin


class Cache:
    def __init__(self, folder: Path, refresh: bool = False) -> None:
        self._folder, self._refresh = folder, refresh
        self._records: list[Path] = []

    @contextmanager
    def locked(self, runtime: Runtime) -> Iterator[None]:
        """One download at a time, since two would append to the same unfinished file."""
        with storage_errors(str(self._folder)):
            self._folder.mkdir(parents=True, exist_ok=True)
            lock = (self._folder / "lock").open("ab")
        with lock:
            while not try_lock(lock.fileno(), exclusive=True):
                runtime.step("Waiting for another download to end")
                runtime.cancelled.wait(0.2)
            yield

    @contextmanager
    def forgetting_unreadable(self) -> Iterator[None]:
        """If what the block got turns out to be unreadable, the next run fetches it again."""
        before = len(self._records)
        try:
            yield
        except InputError:
            for record in self._records[before:]:
                record.unlink(missing_ok=True)
            raise

    def kept(self, url: str, body: str = "") -> Download | None:
        """The copy, while it is fresh. `body` tells apart what is posted to one address."""
        path = self._path(url, body)
        try:
            origin = msgspec.json.decode(path.with_suffix(".json").read_bytes(), type=Origin)
        except (OSError, msgspec.DecodeError):
            return None
        fresh = (datetime.date.today() - origin.retrieved).days < KEPT_DAYS
        return Download(path, origin) if fresh and path.is_file() and not self._refresh else None

    def get(
        self, url: str, database: str, fetch: Callable[[Path], str], body: str = ""
    ) -> Download:
        """The kept copy, or else the one that `fetch` writes; it returns the release.

        `fetch` finds its file as an earlier run left it, so that it can resume.
        """
        path = self._path(url, body)
        record, unfinished = path.with_suffix(".json"), path.with_suffix(".part")
        self._records.append(record)
        if download := self.kept(url, body):
            return download
        with storage_errors(str(path)):
            release = fetch(unfinished)
            with unfinished.open("ab") as file:
                os.fsync(file.fileno())
            record.unlink(missing_ok=True)  # A crash must not leave it beside newer data.
        move(unfinished, path)
        origin = Origin(database, release, _LICENCES[database], url, datetime.date.today())
        with atomic_write(record) as file:
            file.write(msgspec.json.encode(origin))
        return Download(path, origin)

    def _path(self, url: str, body: str) -> Path:
        return self._folder / hashlib.sha256((url + body).encode()).hexdigest()[:32]
