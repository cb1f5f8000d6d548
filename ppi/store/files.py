"""Stored files. Each has a generated id and never changes.

A file is removed only on a record that it was deleted, or if its name says that it was never
finished. That no record names it proves nothing: the index may be empty, or older than the file.
"""

import functools
import hashlib
import os
import re
import sqlite3
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from ppi.core.errors import LimitError, StorageError
from ppi.core.files import is_locked, move, storage_errors, try_lock, write_through
from ppi.formats.source import File
from ppi.store.database import Database

ABANDONED_AFTER_SECONDS = 24 * 3600
_ID = re.compile("[0-9a-f]{32}")
_UNFINISHED = re.compile(rf"\.{_ID.pattern}\.partial")
_REFIT = ".refit"
# A new file: a function that writes it, its pieces, its bytes, or a file to move in.
Content = Callable[[BinaryIO], object] | Iterable[bytes] | bytes | Path


@dataclass(frozen=True)
class StoredFile(File):
    """A file whose content never changes, so what is loaded from it can be kept."""

    content: Path
    size_bytes: int
    sha256: str | None = None
    # None unless it is a bundle.
    format_version: int | None = None

    @property
    def id(self) -> str:
        return self.content.name

    @property
    def refit_path(self) -> Path:
        """Where an earlier release's model is kept once it is fitted again. It goes with this."""
        return self.content.with_suffix(_REFIT)

    def verify(self) -> None:
        """Raise unless its size and checksum are those on record."""
        try:
            status = self.content.stat()
            if status.st_size != self.size_bytes:
                raise self.damaged(f"it has {status.st_size:,} bytes of {self.size_bytes:,}")
            if self.sha256 and self.sha256 != _digest(self.content, status.st_ctime_ns):
                raise self.damaged("its checksum is not the one on record")
        except OSError as error:
            raise self.damaged(f"it cannot be read ({error.strerror})") from error

    def damaged(self, how: str) -> StorageError:
        return StorageError(
            f"The stored file of {self.name!r} is damaged: {how}. Restore it from a backup, or "
            "save it again. To find other damage, run: ppi store check"
        )


Found = TypeVar("Found", StoredFile, dict[str, StoredFile])


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@functools.lru_cache(1024)
def _digest(path: Path, changed_at: int) -> str:
    """Kept, since every lookup may name the same gigabyte of HMMs."""
    return sha256_of(path)


def ids_in(folder: Path) -> set[str]:
    """Only what we wrote: the home may be a folder that its owner uses too."""
    return {entry.name for entry in os.scandir(folder) if _ID.fullmatch(entry.name)}


class Files:
    """`make_room` deletes what can be spared, when the store would pass `max_bytes`."""

    def __init__(
        self, folder: Path, database: Database, max_bytes: int | None, make_room: Callable[[], None]
    ) -> None:
        self.folder = folder
        self._database = database
        self._max_bytes, self._make_room = max_bytes, make_room
        self._incoming: dict[str, Path] = {}

    @contextmanager
    def adding(self, name: str, content: Content, version: int | None) -> Iterator[StoredFile]:
        """A new file, which stays only if the block commits its `record`."""
        path = self.folder / uuid.uuid4().hex
        partial = self._incoming[path.name] = path.with_name(f".{path.name}.partial")
        try:
            with storage_errors(name):
                if isinstance(content, Path):
                    content.replace(partial)
                else:
                    with write_through(partial) as stream:
                        pieces: Any = [content] if isinstance(content, bytes) else content
                        content(stream) if callable(content) else stream.writelines(pieces)
                size = partial.stat().st_size
                digest = None if version else sha256_of(partial)
            self.check_room()
            yield StoredFile(name, path, size, digest, version)
        finally:
            self._incoming.pop(path.name, None)
            partial.unlink(missing_ok=True)
            on_record = "SELECT 1 FROM files WHERE id = ?"
            if path.exists() and not self._database.query(on_record, path.name):
                path.unlink()

    def record(self, file: StoredFile) -> None:
        """Call it in the transaction that refers to the file."""
        if partial := self._incoming.pop(file.id, None):
            move(partial, file.content)
        self._database.query(
            "INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?, 0)",
            *(file.id, file.size_bytes, file.sha256, file.format_version),
        )

    def is_in_use(self, file_id: str) -> bool:
        return bool(self._database.query("SELECT 1 FROM files_in_use WHERE file = ?", file_id))

    def in_use(self) -> list[StoredFile]:
        """Each under the name that it is saved as, or else after its job."""
        rows = self._database.query(
            "SELECT files.*, coalesce((SELECT name FROM items WHERE file = files.id),"
            " (SELECT 'job ' || job FROM job_files WHERE file = files.id)) AS name"
            " FROM files WHERE name IS NOT NULL"
        )
        return [self.of_row(row, row["name"]) for row in rows]

    def delete_references(self, rows: str, *values: object) -> None:
        """Delete these rows of a table, in a transaction. A file goes with its last reference."""
        for (file_id,) in self._database.query(f"DELETE FROM {rows} RETURNING file", *values):
            if not self.is_in_use(file_id):
                self._database.query("UPDATE files SET deleted = 1 WHERE id = ?", file_id)
                self._database.after_commit(functools.partial(self._remove_if_deleted, file_id))

    @contextmanager
    def using(self, find: Callable[[], Found]) -> Iterator[Found]:
        """The verified files that `find` looks up. No process removes them during the block."""
        with ExitStack() as held:
            with self._database.transaction(reading=True):
                found = find()
                files = list(found.values()) if isinstance(found, Mapping) else [found]
                for file in files:
                    held.callback(self._remove_if_deleted, file.id)
                    with suppress(OSError):  # for `verify` to report
                        stream = held.enter_context(file.content.open("rb"))
                        try_lock(stream.fileno(), exclusive=False)
            for file in files:
                file.verify()
            yield found

    def sweep(self) -> int:
        """Finish the removals that a crash cut short. Returns the bytes of unfinished files."""
        for (file_id,) in self._database.query("SELECT id FROM files WHERE deleted"):
            self._remove_if_deleted(file_id)
        freed = 0
        for entry in list(os.scandir(self.folder)):
            with suppress(FileNotFoundError):
                # A young one may still be growing, in another process.
                old = time.time() - ABANDONED_AFTER_SECONDS
                if _UNFINISHED.fullmatch(entry.name) and (status := entry.stat()).st_mtime < old:
                    Path(entry).unlink()
                    freed += status.st_size
        for refit in self.folder.glob(f"*{_REFIT}"):  # whose model an earlier release deleted
            if _ID.fullmatch(refit.stem) and not refit.with_suffix("").exists():
                refit.unlink(missing_ok=True)
        return freed

    def nameless(self) -> list[str]:
        """The files that nothing refers to and that were never deleted."""
        on_disk = ids_in(self.folder)
        # A transaction waits for any that is being recorded.
        with self._database.transaction(reading=self._database.read_only):
            known = self._database.query(
                "SELECT file FROM files_in_use UNION SELECT id FROM files WHERE deleted"
            )
            unknown = on_disk - {file_id for (file_id,) in known}
            return sorted(file_id for file_id in unknown if (self.folder / file_id).is_file())

    def size_bytes(self) -> int:
        return self._database.query("SELECT size_bytes FROM usage")[0][0]

    def check_room(self, expected_bytes: int = 0) -> None:
        if self._max_bytes is None:
            return
        for partial in list(self._incoming.values()):
            with suppress(FileNotFoundError):
                expected_bytes += partial.stat().st_size
        if expected_bytes + self.size_bytes() > self._max_bytes:
            self._make_room()
        if expected_bytes + self.size_bytes() > self._max_bytes:
            raise LimitError(
                f"The store would pass its limit of {self._max_bytes / 2**20:,.0f} MiB. "
                "Delete models or data sets, or run: ppi jobs clear"
            )

    def of_row(self, row: sqlite3.Row, name: str) -> StoredFile:
        facts = row["size_bytes"], row["sha256"], row["format_version"]
        return StoredFile(name, self.folder / row["id"], *facts)

    def _remove_if_deleted(self, file_id: str) -> None:
        """What cannot go now is left to its last reader, or a sweep."""
        path = self.folder / file_id
        with suppress(OSError, StorageError):
            query = "SELECT 1 FROM files WHERE id = ? AND deleted"
            if self._database.query(query, file_id) and not is_locked(path):
                path.with_suffix(_REFIT).unlink(missing_ok=True)
                path.unlink(missing_ok=True)
                self._database.query("DELETE FROM files WHERE id = ?", file_id)
