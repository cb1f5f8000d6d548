"""The bearer token: where the server keeps it, and when a client may use it unasked."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from ppi.core.addresses import Address
from ppi.core.errors import StateError
from ppi.core.files import atomic_write

_TOKEN, _LOCK, _PORT = "token", "server.lock", "server.port"
_MIN_TOKEN_LENGTH = 16


def token_path(home: Path) -> Path:
    return home / _TOKEN


def server_token(home: Path) -> str:
    """The store's token, made on first use."""
    path = token_path(home)
    if not path.exists():
        with atomic_write(path, mode=0o600) as stream:
            stream.write(secrets.token_urlsafe(32).encode() + b"\n")
    if path.stat().st_mode & 0o077:
        raise StateError(f"Others can read {path}. Delete it, and a new token will be made.")
    token = path.read_text(errors="replace").strip()
    if len(token) < _MIN_TOKEN_LENGTH or not (token.isascii() and token.isprintable()):
        raise StateError(f"{path} holds no usable token. Delete it, and a new one will be made.")
    return token


@contextmanager
def only_server(home: Path) -> Iterator[None]:
    """Holds the store for one server. The lock goes with the process, however it ends."""
    lock = _lock(home)
    try:
        lock.acquire(timeout=0.5)
    except filelock.Timeout:
        raise StateError(
            f"Another server is using {home}. Stop it, or give this one another PPI_HOME."
        ) from None
    try:
        publish_port(home, 0)
        yield
    finally:
        lock.release()


def publish_port(home: Path, port: int) -> None:
    # In place and of fixed width, so that a server can start again on a full disk.
    descriptor = os.open(home / _PORT, os.O_WRONLY | os.O_CREAT, 0o600)
    with os.fdopen(descriptor, "w") as stream:
        stream.write(f"{port:5}\n")


def find_token(home: Path, address: Address) -> str | None:
    """$PPI_TOKEN, or else the token in this home.

    Once this home has had a server, its token goes only to that server's port while it runs: on a
    shared machine anyone may be listening on a port that is free.
    """
    if token := os.environ.get("PPI_TOKEN", "").strip():
        return token
    try:
        if (home / _PORT).exists() and not _serves_on(home, address.port):
            return None
        return token_path(home).read_text(errors="replace").strip()
    except OSError:
        return None


def _serves_on(home: Path, port: int) -> bool:
    if (home / _PORT).read_text().strip() != str(port):
        return False
    try:
        with _lock(home).acquire(blocking=False):
            return False
    except filelock.Timeout:
        return True


def _lock(home: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(home / _LOCK, mode=0o600, thread_local=False)
