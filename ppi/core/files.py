"""Writing a file so that it is whole or absent, whatever happens meanwhile."""

import functools
import os
import stat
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
    """As `atomic_write`, but a stream is written to and a link followed, not replaced."""
    with _storage_errors(path):
        if (descriptor := _descriptor(path)) is not None:
            # Opened anew, it would have an offset of its own and overwrite what else goes there.
            with open(descriptor, "wb", closefd=False) as stream:
                yield stream
        elif is_stream(path):
            with path.open("wb") as stream:
                yield stream
        else:
            mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o666
            with atomic_write(path.resolve(), mode) as stream:
                yield stream


def is_stream(path: Path) -> bool:
    """A pipe, a device or a descriptor, even one that the shell has pointed at a file."""
    if _descriptor(path) is not None:
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


def check_writable(path: Path, overwrite: bool) -> None:
    """Refuse, before any work is done, a path that cannot be written or that holds something."""
    try:
        if is_stream(path):
            return
        if path.is_dir():
            raise InputError("It is a folder, and a file's name is needed.", str(path))
        if not path.parent.is_dir():
            raise InputError("Its folder does not exist.", str(path))
        if not os.access(path.resolve().parent, os.W_OK | os.X_OK):
            raise InputError("Its folder cannot be written to.", str(path))
        if not overwrite and path.is_file() and path.stat().st_size:
            raise AlreadyExistsError(f"{path} exists. Choose another name, or use overwrite.")
    except OSError as error:
        raise InputError(f"It cannot be written: {error.strerror}.", str(path)) from error


def _descriptor(path: Path) -> int | None:
    if str(path.parent) in ("/dev/fd", "/proc/self/fd") and path.name.isdecimal():
        return int(path.name)
    return {"/dev/stdout": 1, "/dev/stderr": 2}.get(str(path))


@contextmanager
def _storage_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise StorageError(f"Cannot write {path.name}: {error.strerror or error}.") from error
