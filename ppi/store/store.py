"""The folder that holds everything saved. Several processes may use it at once."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

from ppi.core.errors import StateError, StorageError
from ppi.store.database import Database
from ppi.store.files import ABANDONED_AFTER_SECONDS, FILE_ID, Files
from ppi.store.jobs import Jobs
from ppi.store.shelf import Item, Shelf


def home_folder(home: str | os.PathLike[str] | None = None) -> Path:
    """The given folder, else $PPI_HOME, else the platform's data folder."""
    if chosen := home or os.environ.get("PPI_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("ppi")


class Store:
    def __init__(self, home: Path, max_bytes: int | None = None) -> None:
        self.home = home
        index = home / "store.sqlite"
        try:
            # Private even inside a folder that others can read.
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            (home / "files").mkdir(mode=0o700, exist_ok=True)
            if not index.exists():
                # Looked for again, since another process may be making the same store just now.
                if any(home.glob(f"files/{FILE_ID}")) and not index.exists():
                    raise StateError(f"{home} has stored files but no {index.name}. Restore it.")
                index.touch(mode=0o600)
        except OSError as error:
            raise StorageError(f"Cannot use {home} for the store: {error.strerror}.") from error
        self.database = Database(index)
        self.files = Files(home / "files", self.database, max_bytes)
        self.models = Shelf("model", self.database, self.files)
        self.datasets = Shelf("data set", self.database, self.files)
        self.uploads = Shelf("temporary upload", self.database, self.files)
        self.jobs = Jobs(self.database, self.files)

    def save(
        self,
        shelf: Shelf,
        name: str,
        kind: str,
        write: Callable[[BinaryIO], Mapping[str, Any]],
        overwrite: bool = False,
    ) -> Item:
        """Store what `write` writes under a name, with the details that it returns."""
        shelf.check_free(name, overwrite)
        details: dict[str, Any] = {}
        with (
            self.files.adding(lambda stream: details.update(write(stream))) as path,
            self.database.transaction(),
        ):
            replaced = shelf.put(name, kind, path, details, overwrite)
            item = shelf.get(name)
        self.files.release(replaced)
        return item

    def clear_abandoned(self) -> int:
        """Remove day-old uploads that no job took, and crash debris. Returns the bytes freed."""
        return self.files.sweep() + self.uploads.delete_older(ABANDONED_AFTER_SECONDS)
