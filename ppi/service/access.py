"""The bearer token: where the server keeps it, and when a client may use it unasked."""

import os
import secrets
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ppi.core.addresses import Address
from ppi.core.errors import StateError
from ppi.core.files import atomic_write, is_locked, try_lock
from ppi.store.store import SERVER_LOCK

TOKEN_FILE = "token"
_MIN_TOKEN_LENGTH = 16
_RECORD_WIDTH = 600
_EVERY_INTERFACE = ("0.0.0.0", "::")


def server_token(home: Path) -> str:
    """The store's token, made on first use."""
    path = home / TOKEN_FILE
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
def only_server(home: Path) -> Iterator[Callable[[Address | None], None]]:
    """Holds the store for one server, and gives a way to tell clients where that listens.

    The lock goes with the process, however it ends.
    """
    descriptor = os.open(home / SERVER_LOCK, os.O_RDWR | os.O_CREAT, 0o600)

    def publish(address: Address | None) -> None:
        # In place and of fixed width, so that a server can start again on a full disk.
        record = f"{socket.gethostname()} {address}" if address else ""
        os.pwrite(descriptor, record.ljust(_RECORD_WIDTH).encode(), 0)

    try:
        # A client holds the lock for an instant to see whether a server does.
        deadline = time.monotonic() + 0.5
        while not try_lock(descriptor, exclusive=True):
            if time.monotonic() > deadline:
                raise StateError(
                    f"Another server is using {home}. Stop it, or give this one another PPI_HOME."
                )
            time.sleep(0.01)
        publish(None)
        yield publish
    finally:
        os.close(descriptor)


def find_token(home: Path, address: Address) -> str | None:
    """$PPI_TOKEN, or else the token in this home.

    Once this home has had a server, its token goes only to that server, while it runs: on a shared
    machine anyone may be listening on a port that is free.
    """
    if token := os.environ.get("PPI_TOKEN", "").strip():
        return token
    try:
        if (home / SERVER_LOCK).exists() and not _serves_at(home, address):
            return None
        return (home / TOKEN_FILE).read_text(errors="replace").strip()
    except OSError:
        return None


def is_served(home: Path) -> bool:
    return is_locked(home / SERVER_LOCK, by_readers_too=False)


def _serves_at(home: Path, address: Address) -> bool:
    if not is_served(home):
        return False
    machine, _, listening = (home / SERVER_LOCK).read_text(errors="replace").strip().partition(" ")
    if not listening or (bound := Address.parse(listening)).port != address.port:
        return False
    everywhere = bound.host in _EVERY_INTERFACE
    if address.is_loopback:  # which means another place on each machine that shares this home
        return machine == socket.gethostname() and (everywhere or bound == address.numeric)
    return address.host == bound.host or (everywhere and address.host == machine.lower())
