"""What a request runs with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.operations.framework.kinds import Kind
from ppi.operations.framework.loaded import LOADED
from ppi.store.bundle import read_bundle
from ppi.store.files import StoredFile
from ppi.store.store import Store

Value = TypeVar("Value")
# For a kind that does not say: what it builds from its tables takes about as much again.
_BYTES_PER_TABLE_BYTE = 2


@dataclass(frozen=True)
class Context:
    runtime: Runtime
    # A function, so that work which saves nothing makes no folder, and a job needs none.
    open_store: Callable[[], Store] | None = None
    # What to read in a stored file's place: its new fit, if it needs one.
    refitted: Callable[[StoredFile, Runtime], File] = lambda file, runtime: file

    @property
    def store(self) -> Store:
        if not self.open_store:
            raise RuntimeError("An operation that runs as a job cannot use the store.")
        return self.open_store()

    def load(self, kind: Kind[Value], given: str | Value) -> Value:
        """A `stored` field's value. It may stay loaded, so callers must not change it."""
        if isinstance(given, StoredFile):
            return LOADED.get(
                given, kind.name, lambda: self._read(kind, self.refitted(given, self.runtime))
            )
        if isinstance(given, File):
            return self._read(kind, given)[0]
        value: Any = given  # not a name: those became files before the request ran
        try:
            kind.describe(value)
        except (AttributeError, LookupError, TypeError):
            raise InputError(
                f"Give a {kind.name} or the name of a saved one, not a {type(given).__name__}."
            ) from None
        return value

    def _read(self, kind: Kind[Value], file: File) -> tuple[Value, int]:
        """The value, and the bytes that it takes."""
        self.runtime.step(f"Loading {file.name}")
        bundle = read_bundle(file)
        value = kind.from_bundle(bundle, file.name)
        self.runtime.step(f"Working with {file.name}")
        stored = sum(int(table.memory_usage().sum()) for table in bundle.tables.values())
        return value, getattr(value, "nbytes", _BYTES_PER_TABLE_BYTE * stored)
