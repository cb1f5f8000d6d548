"""The folder that holds everything saved. Several processes may use it at once."""

import os
from pathlib import Path

from ppi.core.errors import StateError, StorageError
from ppi.core.files import is_locked
from ppi.store.catalogue import Catalogue
from ppi.store.database import Database
from ppi.store.files import ABANDONED_AFTER_SECONDS, Files, ids_in
from ppi.store.jobs import Jobs

INDEX, FILES, SERVER_LOCK = "store.sqlite", "files", "server.lock"


def home_folder(home: str | os.PathLike[str] | None = None) -> Path:
    """The given folder, else $PPI_HOME, else the platform's data folder."""
    if chosen := home or os.environ.get("PPI_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("ppi")


class Store:
    """Files without an index are refused, unless `recovering` says that they will be named."""

    def __init__(self, home: Path, max_bytes: int | None = None, recovering: bool = False) -> None:
        self.home = home

        def check(version: int) -> None:
            if version and is_locked(home / SERVER_LOCK):
                raise StateError(
                    f"A server of an earlier release is using {home}. Restart it with this "
                    "release, which then brings the store up to date."
                )
            if not version and not recovering and ids_in(home / FILES):
                raise StateError(
                    f"{home} has stored files, but its {INDEX} is missing or empty. Restore it "
                    "from a backup, or give the files names again with: ppi store check"
                )

        try:
            # Private even inside a folder that others can read.
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            (home / FILES).mkdir(mode=0o700, exist_ok=True)
            if not (home / INDEX).exists():
                (home / INDEX).touch(mode=0o600)
            self.database = Database(home / INDEX, home / FILES, check)
        except OSError as error:
            raise StorageError(
                f"Cannot use {home} for the store: {error.strerror}. Set PPI_HOME to a folder "
                "that you can write to."
            ) from error
        self.files = Files(
            home / FILES, self.database, max_bytes, lambda: self.jobs.delete_delivered()
        )
        self.models = Catalogue("model", self.database, self.files)
        self.datasets = Catalogue("data set", self.database, self.files)
        self.uploads = Catalogue("temporary upload", self.database, self.files)
        self.jobs: Jobs = Jobs(self.database, self.files)

    def clear_abandoned(self) -> int:
        """Remove what is a day old and nobody's, and crash debris. Returns what `sweep` does."""
        self.uploads.delete_older(ABANDONED_AFTER_SECONDS)
        self.jobs.delete_delivered(older_than=ABANDONED_AFTER_SECONDS)
        return self.files.sweep()
