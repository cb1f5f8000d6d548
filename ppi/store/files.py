"""Stored files. Each has a generated id, never changes, and goes once no record names it."""

import os
import re
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ppi.core.errors import LimitError
from ppi.core.files import atomic_write, move
from ppi.formats.source import File
from ppi.store.database import Database

FILE_ID = "[0-9a-f]" * 32  # as a pattern for both re and glob
ABANDONED_AFTER_SECONDS = 24 * 3600
_OUR_NAME = re.compile(rf"{FILE_ID}|\.{FILE_ID}\.partial")


@dataclass(frozen=True)
class StoredFile(File):
    """A file whose content never changes, so what is loaded from it can be kept."""

    content: Path


def write_new_file(folder: Path, write: Callable[[BinaryIO], object]) -> Path:
    path = folder / uuid.uuid4().hex
    with atomic_write(path) as stream:
        write(stream)
    return path


class Files:
    def __init__(self, folder: Path, database: Database, max_bytes: int | None) -> None:
        self.folder = folder
        self._database = database
        self._max_bytes = max_bytes

    @contextmanager
    def adding(self, content: Callable[[BinaryIO], object] | Path) -> Iterator[Path]:
        """A new file, written or moved in, which stays only if the block records it."""
        if isinstance(content, Path):
            path = self.folder / content.name
            move(content, path)
        else:
            path = write_new_file(self.folder, content)
        try:
            self.check_room()
            yield path
        finally:
            self.release([path.name])

    def release(self, ids: Iterable[str]) -> int:
        """Remove those of the files that no record names, and return the bytes freed."""
        freed = 0
        for file in ids:
            if not self._database.query("SELECT 1 FROM files_in_use WHERE file = ? LIMIT 1", file):
                with suppress(FileNotFoundError):
                    freed += (self.folder / file).stat().st_size
                    (self.folder / file).unlink()
        return freed

    def sweep(self) -> int:
        """Remove what a crash left. Young files stay: another process may be about to name them."""
        cutoff = time.time() - ABANDONED_AFTER_SECONDS
        return self.release([name for name, status in self._listing() if status.st_mtime < cutoff])

    def check_room(self, incoming_bytes: int = 0) -> None:
        if self._max_bytes is None:
            return
        if incoming_bytes + sum(status.st_size for _, status in self._listing()) > self._max_bytes:
            raise LimitError(
                f"The store would pass its limit of {self._max_bytes / 2**20:,.0f} MiB. "
                "Delete models or data sets, or run: ppi jobs clear"
            )

    def _listing(self) -> Iterator[tuple[str, os.stat_result]]:
        """Only what we wrote: the home may be a folder that its owner uses too."""
        for entry in list(os.scandir(self.folder)):
            with suppress(FileNotFoundError):
                if _OUR_NAME.fullmatch(entry.name) and entry.is_file():
                    yield entry.name, entry.stat()
