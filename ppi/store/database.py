"""The SQLite file that holds names and job records."""

import itertools
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from ppi.core.errors import InputError, StateError, StorageError
from ppi.store.schema import MIGRATIONS, SCHEMA_VERSION


class StoreBusyError(StorageError):
    """Another process has held the store for too long. It may pass."""


class Database:
    """One connection that threads take turns on.

    It keeps SQLite's rollback journal: a write-ahead log is unsafe on network home folders.
    """

    def __init__(self, path: Path, files: Path, check: Callable[[int], None]) -> None:
        """`check` is given the version that is about to be migrated, 0 if none, and may refuse."""
        self._lock = threading.RLock()
        self._after_commit: list[Callable[[], object]] = []
        self._path, self._connection = path, _connect(path)
        self.read_only = not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))
        # A journal that keeps its blocks lets jobs be failed and cleared on a full disk.
        self.query("PRAGMA journal_mode = PERSIST")
        if self._version() > SCHEMA_VERSION:
            raise StateError("The store was written by a later release. Upgrade ppi.")
        if self._version() == SCHEMA_VERSION:
            return
        if self.read_only:  # an archived store can still be read
            with closing(self._connection) as stored, _storage_errors():
                self._connection = _connect(":memory:")
                stored.backup(self._connection)
        self._migrate(files, check)
        self.query(f"PRAGMA query_only = {self.read_only}")

    def query(self, statement: str, *values: Any) -> list[sqlite3.Row]:
        with self._lock, _storage_errors():
            return self._connection.execute(statement, values).fetchall()

    def transaction(self) -> AbstractContextManager[None]:
        """All of the block's changes or none. An inner block joins the outer one."""
        return self._block("BEGIN IMMEDIATE")

    def reading(self) -> AbstractContextManager[None]:
        """No process commits a change between the block's queries."""
        return self._block("BEGIN")

    def after_commit(self, action: Callable[[], object]) -> None:
        self._after_commit.append(action)

    def copy_to(self, path: Path) -> None:
        with self._lock, closing(_connect(path)) as target, _storage_errors():
            self._connection.backup(target)

    def verify(self) -> None:
        if (finding := self.query("PRAGMA integrity_check(1)")[0][0]) != "ok":
            raise _damaged(finding)

    @contextmanager
    def _block(self, begin: str) -> Iterator[None]:
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            self.query(begin)
            actions = self._after_commit = []
            try:
                yield
                self.query("COMMIT")
            finally:
                self._connection.rollback()
        for action in actions:
            action()

    def _version(self) -> int:
        return self.query("PRAGMA user_version")[0][0]

    def _migrate(self, files: Path, check: Callable[[int], None]) -> None:
        """In one transaction, and no stored file is touched, so a kill loses nothing."""

        def size_on_disk(file_id: str) -> int:
            with suppress(OSError):
                return (files / file_id).stat().st_size
            return 0

        self._connection.create_function("size_on_disk", 1, size_on_disk)
        with self.transaction():
            version = self._version()  # another process may have come first
            if version < SCHEMA_VERSION:
                check(version)
            for statement in itertools.chain(*MIGRATIONS[version:]):
                self.query(statement)
            self.query(f"PRAGMA user_version = {max(version, SCHEMA_VERSION)}")


def _connect(path: Path | str, seconds: float = 30) -> sqlite3.Connection:
    with _storage_errors():
        connection = sqlite3.connect(
            path, timeout=seconds, isolation_level=None, check_same_thread=False
        )
    connection.row_factory = sqlite3.Row
    return connection


def _damaged(finding: object) -> StorageError:
    return StorageError(
        f"The store's index is damaged ({finding}). Restore store.sqlite from a backup, or move "
        "it away. Then give the files that it lacks names again with: ppi store check"
    )


@contextmanager
def _storage_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _damaged(error) from error
        raise (StoreBusyError if code == sqlite3.SQLITE_BUSY else StorageError)(
            f"The store cannot be used: {error}."
        ) from error
    except (UnicodeEncodeError, OverflowError) as error:
        raise InputError(f"A name or number cannot be stored: {error}.") from error
