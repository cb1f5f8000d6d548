"""The SQLite file that holds names and job records."""

import itertools
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ppi.core.errors import InputError, StateError, StorageError
from ppi.store.schema import MIGRATIONS, SCHEMA_VERSION

_BUSY_SECONDS = 30


class StoreBusyError(StorageError):
    """Another process has held the store for too long. It may pass."""


class Database:
    """One connection that threads take turns on.

    Reading never changes the file. One of an earlier version is read through a migrated copy in
    memory, and is itself migrated by the first change.

    It keeps SQLite's rollback journal: a write-ahead log is unsafe on network home folders.
    """

    def __init__(self, path: Path, files: Path, check: Callable[[int], None]) -> None:
        """`check` is given the version that is about to be migrated, 0 if none, and may refuse."""
        self._files, self._check = files, check
        self._lock = threading.RLock()
        self._after_commit: list[Callable[[], object]] = []
        self._connection = _connect(path)
        # The migrated copy, and the file's `data_version` when it was taken.
        self._copy, self._copied_at = _connect(":memory:"), None
        self.read_only = not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))
        # A journal that keeps its blocks lets jobs be failed and cleared on a full disk.
        self._pragma("journal_mode = PERSIST")
        if (version := self._pragma("user_version")) > SCHEMA_VERSION:
            raise StateError("The store was written by a later release. Upgrade ppi.")
        self._was_outdated = 0 < version < SCHEMA_VERSION
        if not version:
            self.migrate()

    def query(self, statement: str, *values: Any) -> list[sqlite3.Row]:
        with self._lock:
            if self._was_outdated and self._pragma("user_version") < SCHEMA_VERSION:
                if statement.startswith("SELECT"):
                    return _execute(self._migrated_copy(), statement, values)
                self.migrate()
            return _execute(self._connection, statement, values)

    @contextmanager
    def transaction(self, reading: bool = False) -> Iterator[None]:
        """All of the block's changes or none, and no other process commits one meanwhile.

        An inner block joins the outer one. One that is only `reading` lets others read too.
        """
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            _execute(self._connection, "BEGIN" if reading else "BEGIN IMMEDIATE")
            actions = self._after_commit = []
            try:
                yield
                _execute(self._connection, "COMMIT")
            finally:
                self._connection.rollback()
        for action in actions:
            action()

    def after_commit(self, action: Callable[[], object]) -> None:
        self._after_commit.append(action)

    def migrate(self) -> None:
        """In one transaction, and no stored file is touched, so a kill loses nothing."""
        if self._pragma("user_version") < SCHEMA_VERSION:
            with self.transaction():
                # Another process may have come first.
                if (version := self._pragma("user_version")) < SCHEMA_VERSION:
                    self._check(version)
                    _apply_migrations(self._connection, self._files)

    def content(self) -> bytes:
        """The file as it stands, in its own version."""
        with self._lock:
            return self._connection.serialize()

    def verify(self) -> None:
        if (finding := self._pragma("integrity_check(1)")) != "ok":
            raise _damaged(finding)

    def _pragma(self, name: str) -> Any:
        with self._lock:
            return _execute(self._connection, f"PRAGMA {name}")[0][0]

    def _migrated_copy(self) -> sqlite3.Connection:
        if (revision := self._pragma("data_version")) != self._copied_at:
            self._copy.deserialize(self.content())
            _apply_migrations(self._copy, self._files)
            self._copied_at = revision
        return self._copy


def _apply_migrations(connection: sqlite3.Connection, files: Path) -> None:
    def size_on_disk(file_id: str) -> int:
        with suppress(OSError):
            return (files / file_id).stat().st_size
        return 0

    connection.create_function("size_on_disk", 1, size_on_disk)
    [[version]] = _execute(connection, "PRAGMA user_version")
    for statement in itertools.chain(*MIGRATIONS[version:]):
        _execute(connection, statement)
    _execute(connection, f"PRAGMA user_version = {SCHEMA_VERSION}")


def _connect(path: Path | str) -> sqlite3.Connection:
    try:
        connection = sqlite3.connect(
            path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
    except sqlite3.DatabaseError as error:
        raise StorageError(f"The store cannot be used: {error}.") from error
    connection.row_factory = sqlite3.Row
    return connection


def _execute(connection: sqlite3.Connection, statement: str, values: Any = ()) -> list[sqlite3.Row]:
    try:
        return connection.execute(statement, values).fetchall()
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _damaged(error) from error
        raise (StoreBusyError if code == sqlite3.SQLITE_BUSY else StorageError)(
            f"The store cannot be used: {error}."
        ) from error
    except (UnicodeEncodeError, OverflowError) as error:
        raise InputError(f"A name or number cannot be stored: {error}.") from error


def _damaged(finding: object) -> StorageError:
    return StorageError(
        f"The store's index is damaged ({finding}). Restore store.sqlite from a backup, or move "
        "it away. Then give the files that it lacks names again with: ppi store check"
    )
