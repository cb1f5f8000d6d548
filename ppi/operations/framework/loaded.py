"""What this process keeps loaded from stored files, within a number of bytes."""

import gc
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from ppi.core.memory import default_memory_limit
from ppi.store.files import StoredFile

Value = TypeVar("Value")
_MOST_BY_DEFAULT = 4 * 2**30
# So that very many small things are bounded too.
_LEAST_BYTES = 4 * 2**20


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    value: Any = None
    nbytes: int = 0


class Loaded:
    """The least recently used goes first. The latest stays, however large it is."""

    def __init__(self) -> None:
        self.limit: int | None = None
        self._slots: dict[tuple[Path, Hashable], _Slot] = {}
        self._lock = threading.Lock()

    def get(self, file: StoredFile, kind: Hashable, load: Callable[[], tuple[Value, int]]) -> Value:
        """`load` gives the value and its bytes. It runs once, however many threads ask."""
        key = (file.content, kind)
        with self._lock:
            slot = self._slots[key] = self._slots.pop(key, _Slot())
        with slot.lock:
            if not slot.nbytes:
                self.tidy()
                slot.value, nbytes = load()
                slot.nbytes = max(nbytes, _LEAST_BYTES)
                self.tidy()
            return slot.value

    def tidy(self) -> None:
        """Let go of what was deleted or replaced, by any process, and of what does not fit."""
        room = self.limit or min(default_memory_limit() // 2, _MOST_BY_DEFAULT)
        with self._lock:
            count = len(self._slots)
            for place, key in enumerate(reversed(list(self._slots))):
                room -= self._slots[key].nbytes
                if (place and room < 0) or not key[0].exists():
                    room += self._slots.pop(key).nbytes
            dropped = len(self._slots) < count
        if dropped:
            gc.collect()


LOADED = Loaded()
