"""Writing a file so that it is whole or absent, whatever happens meanwhile."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ppi.core.errors import AlreadyExistsError, InputError, StorageError

PARTIAL_SUFFIX = ".partial"


@contextmanager
def atomic_write(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A stream whose bytes appear at `path` only if the block ends without an error."""
    partial = path.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
        sync(path.parent)
    except OSError as error:
        raise StorageError(f"Cannot write {path.name}: {error.strerror or error}.") from error
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    """As `atomic_write`, but a pipe or device is written to and a link followed, not replaced."""
    if not path.exists() or path.is_file() or path.is_dir():
        with atomic_write(path.resolve()) as stream:
            yield stream
        return
    try:
        with path.open("wb") as stream:
            yield stream
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror or error}.") from error


def check_writable(path: Path, overwrite: bool) -> None:
    """Refuse, before any work is done, a path that cannot be written or that holds something."""
    if path.is_dir():
        raise InputError("It is a folder, and a file's name is needed.", str(path))
    if not path.parent.is_dir():
        raise InputError("Its folder does not exist.", str(path))
    if not overwrite and path.is_file() and path.stat().st_size:
        raise AlreadyExistsError(f"{path} exists. Choose another name, or use overwrite.")


def sync(path: Path) -> None:
    """Make a file's bytes, or a folder's entries, survive a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
