"""What a request runs with."""

import functools
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.operations.result import Kind
from ppi.store.bundle import read_bundle
from ppi.store.files import StoredFile
from ppi.store.store import Store

Value = TypeVar("Value")
KEPT_LOADED = 8


@dataclass(frozen=True)
class Context:
    runtime: Runtime
    # A function, so that work which saves nothing makes no folder, and a worker needs none.
    open_store: Callable[[], Store]

    @property
    def store(self) -> Store:
        return self.open_store()

    def load(self, kind: Kind[Value], given: str | Value) -> Value:
        """A `stored` field's value. The last few stay loaded, so callers must not change them."""
        if isinstance(given, StoredFile):
            return _slot(kind, given).get()
        if isinstance(given, File):
            return kind.from_bundle(read_bundle(given), given.name)
        value: Any = given  # not a name: those became files before the request ran
        try:
            kind.describe(value)
        except (AttributeError, LookupError, TypeError):
            raise InputError(
                f"Give a {kind.name} or the name of a saved one, not a {type(given).__name__}."
            ) from None
        return value


class _Slot:
    """Loads once, however many threads ask meanwhile, and holds up no other slot."""

    def __init__(self, kind: Kind[Any], file: StoredFile) -> None:
        self._lock = threading.Lock()
        self._load = functools.cache(lambda: kind.from_bundle(read_bundle(file), file.name))

    def get(self) -> Any:
        with self._lock:
            return self._load()


@functools.lru_cache(KEPT_LOADED)
def _slot(kind: Kind[Any], file: StoredFile) -> _Slot:
    return _Slot(kind, file)
