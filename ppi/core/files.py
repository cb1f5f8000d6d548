"""Writing a file so that it is whole or absent, whatever happens meanwhile, and locking one."""

import functools
import os
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ppi.core.errors import AlreadyExistsError, InputError, StorageError

try:
    import fcntl
except ImportError:
    fcntl = None  # type: ignore[assignment]


@contextmanager
def atomic_write(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A stream whose bytes appear at `path` only if the block ends without an error."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    with storage_errors(path.name):
        try:
            with write_through(partial, mode) as stream:
                yield stream
            move(partial, path)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def write_through(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A new file, whose bytes are on the disk when the block ends."""
    with open(path, "xb", opener=functools.partial(os.open, mode=mode)) as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def move(source: Path, target: Path) -> None:
    """Rename a file so that its new name survives a power cut."""
    with storage_errors(target.name):
        source.replace(target)
        if not hasattr(os, "O_DIRECTORY"):  # Windows cannot open a folder
            return
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def try_lock(descriptor: int, exclusive: bool) -> bool:
    """Lock an open file until it is closed. False if another's lock stands in the way.

    Windows has no such locks, and itself refuses to remove a file that is open.
    """
    try:
        if fcntl:
            fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_locked(path: Path, by_readers_too: bool = True) -> bool:
    # Opened for writing, without which NFS gives no exclusive lock.
    with suppress(OSError), path.open("r+b" if by_readers_too else "rb") as stream:
        return not try_lock(stream.fileno(), exclusive=by_readers_too)
    return False


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    """As `atomic_write`, but a stream is written to and a link followed, not replaced."""
    with storage_errors(path.name):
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
        with suppress(FileNotFoundError):  # but not a name that is too long
            if path.stat().st_size and not overwrite:
                raise AlreadyExistsError(f"{path} exists. Choose another name, or use `overwrite`.")
    except OSError as error:
        raise InputError(f"It cannot be written: {error.strerror}.", str(path)) from error


def _descriptor(path: Path) -> int | None:
    if path.parent.as_posix() in ("/dev/fd", "/proc/self/fd") and path.name.isdecimal():
        return int(path.name)
    return {"/dev/stdout": 1, "/dev/stderr": 2}.get(path.as_posix())


@contextmanager
def storage_errors(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise StorageError(f"Cannot write {name}: {error.strerror or error}.") from error
