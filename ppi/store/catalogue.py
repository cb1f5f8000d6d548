"""The names that users give to stored files."""

import json
import sqlite3
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import msgspec

from ppi.core.errors import AlreadyExistsError, InputError, NotFoundError
from ppi.store.bundle import FORMAT_VERSION
from ppi.store.database import Database
from ppi.store.files import Content, Files, StoredFile

MAX_NAME_LENGTH = 200
# The kind of a data set, which is stored as it came. Every other kind is a bundle.
PLAIN_FILE = "file"
Details = Mapping[str, Any]


@dataclass(frozen=True)
class Item:
    """A saved model, classifier, data set or gene-set library."""

    name: str
    kind: str
    create_time: datetime
    size_bytes: int = 0
    details: dict[str, Any] = field(default_factory=dict)


class Catalogue:
    """One namespace: models, data sets, or uploads that wait for their job."""

    def __init__(self, noun: str, database: Database, files: Files) -> None:
        self._noun = noun
        self._database = database
        self._files = files

    def __contains__(self, name: str) -> bool:
        return bool(self._rows(name))

    def check_free(self, name: str, overwrite: bool = False) -> None:
        if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
            raise InputError(
                f"A {self._noun}'s name needs 1 to {MAX_NAME_LENGTH} printable characters."
            )
        if not overwrite and name in self:
            raise AlreadyExistsError(
                f"A {self._noun} named {name!r} exists. Choose another name, or use `overwrite`."
            )

    def save(
        self, name: str, kind: str, content: Content, details: Details, overwrite: bool = False
    ) -> Item:
        """Store a new file under a name."""
        self.check_free(name, overwrite)
        with self._files.adding(name, content, None if kind == PLAIN_FILE else FORMAT_VERSION) as f:
            return self.put(name, kind, f, details, overwrite)

    def put(
        self, name: str, kind: str, file: StoredFile, details: Details, overwrite: bool = False
    ) -> Item:
        """Name a file. Any that had the name is let go."""
        details = {**details, "sha256": file.sha256} if file.sha256 else details
        with self._database.transaction():
            self.check_free(name, overwrite)
            self._delete("name = ?", name)
            self._files.record(file)
            self._database.query(
                "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(self._noun, name, kind, file.id, file.size_bytes, time.time()),
                msgspec.json.encode(details).decode(),
            )
            return self.get(name)

    def get(self, name: str) -> Item:
        return _item(self._row(name))

    def file(self, name: str, kind: str | None = None) -> StoredFile:
        """To read it, look it up in `Files.using`."""
        row = self._row(name)
        if kind and row["kind"] != kind:
            raise InputError(f"{name!r} is a {row['kind']}, and a {kind} is needed here.")
        return self._files.of_row(row, name)

    def page(self, after: str, size: int) -> list[Item]:
        rows = self._database.query(
            "SELECT * FROM items WHERE catalogue = ? AND name > ? ORDER BY name LIMIT ?",
            *(self._noun, after, size),
        )
        return [_item(row) for row in rows]

    def delete(self, name: str) -> Item:
        with self._database.transaction():
            item = self.get(name)
            self._delete("name = ?", name)
        return item

    def delete_older(self, seconds: float) -> None:
        with self._database.transaction():
            self._delete("create_time <= ?", time.time() - seconds)

    def _delete(self, condition: str, value: object) -> None:
        rows = f"items WHERE catalogue = ? AND {condition}"
        self._files.delete_references(rows, self._noun, value)

    def _rows(self, name: str) -> list[sqlite3.Row]:
        return self._database.query(
            "SELECT items.*, id, sha256, format_version FROM items JOIN files ON id = file"
            " WHERE catalogue = ? AND name = ?",
            *(self._noun, name),
        )

    def _row(self, name: str) -> sqlite3.Row:
        if rows := self._rows(name):
            return rows[0]
        names = ", ".join(item.name for item in self.page("", 10))
        hint = f"The saved ones include: {names}." if names else "None is saved."
        raise NotFoundError(f"No {self._noun} is named {name!r}. {hint}")


def _item(row: sqlite3.Row) -> Item:
    created = datetime.fromtimestamp(row["create_time"], UTC)
    return Item(row["name"], row["kind"], created, row["size_bytes"], json.loads(row["details"]))
