"""The memory that a server's workers share."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile


class MemoryBudget:
    """Earlier calls come first, so the earliest always runs and every call has its turn."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        # By call, earliest first. Each thread sets only its own entry, and reads a copy.
        self._used: dict[object, int] = {}

    @contextmanager
    def share(self) -> Iterator[object]:
        """A place in the order, for the length of a call."""
        self._used[share := object()] = 0
        try:
            yield share
        finally:
            del self._used[share]

    def allows(self, share: object, used: int) -> bool:
        """Note what a call uses now, and say whether the earlier ones leave that much."""
        fits = used + sum(self.used_before(share)) <= self.limit
        self._used[share] = used if fits else 0
        return fits

    def used_before(self, share: object = None) -> list[int]:
        """The bytes of each earlier call, or without a share of every call."""
        entries = self._used.copy().items()
        return [used for _, used in takewhile(lambda entry: entry[0] is not share, entries)]
