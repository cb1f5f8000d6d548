"""A copy of a store as it stood at one moment, taken while others go on using it."""

import dataclasses
import shutil
from pathlib import Path

from ppi.core.errors import AlreadyExistsError, InputError, StorageError
from ppi.core.files import atomic_write, storage_errors, write_through
from ppi.core.runtime import Runtime
from ppi.store.bundle import verify_whole
from ppi.store.files import StoredFile
from ppi.store.store import FILES, INDEX, Store


def back_up(store: Store, target: Path, runtime: Runtime) -> tuple[list[StoredFile], list[str]]:
    """Returns the files, and what is wrong with any that is not whole in the store or the copy.

    The index is read again whenever a file could not be copied, since that may have been deleted
    meanwhile. The store is not changed, and the copy has its version."""
    if target.resolve().is_relative_to(store.home.resolve()):
        raise InputError("A backup cannot be inside the store that it copies.", str(target))
    faults: dict[str, str] = {}  # for each file that was tried, what is wrong with its copy, or ""
    with storage_errors(str(target)):
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise AlreadyExistsError(f"{target} exists. A backup needs a new or empty folder.")
        target.mkdir(mode=0o700, parents=True, exist_ok=True)
        (target / FILES).mkdir(mode=0o700)
        while True:
            with store.database.transaction(reading=True):
                wanted, index = store.files.in_use(), store.database.content()
            missing = [file for file in wanted if file.id not in faults]
            for number, file in enumerate(missing):
                runtime.step("Copying", number, len(missing))
                faults[file.id] = _copy(file, target / FILES)
            if not any(faults[file.id] for file in missing):
                break
        for deleted_meanwhile in faults.keys() - {file.id for file in wanted}:
            (target / FILES / deleted_meanwhile).unlink(missing_ok=True)
        # Last, so that a copy which was cut short cannot be taken for a store.
        with atomic_write(target / INDEX, mode=0o600) as stream:
            stream.write(index)
    return wanted, [fault for file in wanted if (fault := faults[file.id])]


def _copy(file: StoredFile, folder: Path) -> str:
    """Returns what is wrong with the copy, if anything."""
    try:
        source = file.content.open("rb")
    except OSError as error:
        return str(file.damaged(f"it cannot be read ({error.strerror})"))
    with source, write_through(folder / file.id) as stream:
        shutil.copyfileobj(source, stream)
    try:
        verify_whole(dataclasses.replace(file, content=folder / file.id))
    except StorageError as error:
        return str(error)
    return ""
