"""Writing a file so that it is whole or absent, whatever happens meanwhile."""

import functools
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ppi.core.errors import AlreadyExistsError, InputError, StorageError


@contextmanager
def atomic_write(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A stream whose bytes appear at `path` only if the block ends without an error."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    opener = functools.partial(os.open, mode=mode)
    with _storage_errors(path):
        try:
            with open(partial, "xb", opener=opener) as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            move(partial, path)
        finally:
            partial.unlink(missing_ok=True)


def move(source: Path, target: Path) -> None:
    """Rename a file so that its new name survives a power cut."""
    with _storage_errors(target):
        source.replace(target)
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    """As `atomic_write`, but a pipe or device is written to and a link followed, not replaced."""
    special = path.exists() and not path.is_file() and not path.is_dir()
    with _storage_errors(path), path.open("wb") if special else atomic_write(path.resolve()) as out:
        yield out


def check_writable(path: Path, overwrite: bool) -> None:
    """Refuse, before any work is done, a path that cannot be written or that holds something."""
    if path.is_dir():
        raise InputError("It is a folder, and a file's name is needed.", str(path))
    if not path.parent.is_dir():
        raise InputError("Its folder does not exist.", str(path))
    if not overwrite and path.is_file() and path.stat().st_size:
        raise AlreadyExistsError(f"{path} exists. Choose another name, or use overwrite.")


@contextmanager
def _storage_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise StorageError(f"Cannot write {path.name}: {error.strerror or error}.") from error
