"""The SQLite file that holds names and job records."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ppi.core.errors import InputError, StateError, StorageError

SCHEMA_VERSION = 1
_SCHEMA = """
CREATE TABLE items (
    shelf TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL, file TEXT NOT NULL,
    size_bytes INTEGER NOT NULL, create_time REAL NOT NULL, details TEXT NOT NULL,
    PRIMARY KEY (shelf, name)
);
CREATE TABLE jobs (
    position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
    request_id TEXT NOT NULL, fingerprint TEXT NOT NULL,
    operation TEXT NOT NULL, options TEXT NOT NULL, inputs TEXT NOT NULL, brief INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued', crashes INTEGER NOT NULL DEFAULT 0,
    progress TEXT NOT NULL DEFAULT '{}', error_reason TEXT NOT NULL DEFAULT '',
    error_message TEXT NOT NULL DEFAULT '',
    create_time REAL NOT NULL, start_time REAL, end_time REAL
);
CREATE INDEX jobs_by_state ON jobs (state);
CREATE INDEX jobs_by_request ON jobs (request_id);
CREATE TABLE job_files (
    job TEXT NOT NULL, role TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY (job, role)
);
CREATE INDEX job_files_by_file ON job_files (file);
CREATE VIEW files_in_use AS SELECT file FROM items UNION ALL SELECT file FROM job_files
"""


class StoreBusyError(StorageError):
    """Another process has held the store for too long. It may pass."""


class Database:
    """One connection that threads take turns on.

    It keeps SQLite's rollback journal: a write-ahead log is unsafe on network home folders.
    """

    def __init__(self, path: Path) -> None:
        self._lock = threading.RLock()
        with _storage_errors():
            self._connection = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )
        self._connection.row_factory = sqlite3.Row
        # A journal that keeps its blocks lets jobs be failed and cleared on a full disk.
        self.query("PRAGMA journal_mode = PERSIST")
        if not self._version():
            self._create()
        if self._version() != SCHEMA_VERSION:
            raise StateError("The store was written by a later release. Upgrade ppi.")

    def query(self, statement: str, *values: Any) -> list[sqlite3.Row]:
        with self._lock, _storage_errors():
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's changes or none. An inner block joins the outer one."""
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            self.query("BEGIN IMMEDIATE")
            try:
                yield
                self.query("COMMIT")
            finally:
                self._connection.rollback()

    def _version(self) -> int:
        return self.query("PRAGMA user_version")[0][0]

    def _create(self) -> None:
        with self.transaction():
            if not self._version():  # another process may have come first
                for statement in _SCHEMA.split(";"):
                    self.query(statement)
                self.query(f"PRAGMA user_version = {SCHEMA_VERSION}")


@contextmanager
def _storage_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        raise (StoreBusyError if busy else StorageError)(
            f"The store cannot be used: {error}."
        ) from error
    except (UnicodeEncodeError, OverflowError) as error:
        raise InputError(f"A name or number cannot be stored: {error}.") from error
