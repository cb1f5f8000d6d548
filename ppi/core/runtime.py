"""What long work is handed: a way to spread it, to report on it and to be stopped."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ppi.core.errors import CancelledError
from ppi.core.memory import default_memory_limit

Item = TypeVar("Item")
Output = TypeVar("Output")


@dataclass(frozen=True)
class Progress:
    """`done` of `total` units of a stage; `total` is 0 where it is not known."""

    stage: str = ""
    done: int = 0
    total: int = 0


def core_count() -> int:
    """The cores that this process may use, which on a cluster are fewer than the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_map(function: Callable[[Item], Output], items: Iterable[Item], /) -> Iterator[Output]:
    """An ordered map on this machine's cores, for work that releases the interpreter lock."""
    with ThreadPoolExecutor(core_count()) as pool:
        yield from pool.map(function, items)


@dataclass(frozen=True)
class Runtime:
    """`Runtime()` runs on local threads and reports to nobody.

    `map` is for folds and resamples and may leave the machine, so its function and items must
    pickle; a Runtime does not. Finer work on shared arrays uses `thread_map`.
    """

    map: Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]] = thread_map
    report: Callable[[Progress], None] = lambda progress: None
    cancelled: threading.Event = field(default_factory=threading.Event)
    # Bytes. Work that can estimate its size refuses beforehand what would need more.
    memory_limit: int = field(default_factory=default_memory_limit)

    def step(self, stage: str, done: int = 0, total: int = 0) -> None:
        """Report progress, and stop here if the work was cancelled."""
        if self.cancelled.is_set():
            raise CancelledError("The work was cancelled.")
        self.report(Progress(stage, done, total))

    def spread(
        self, stage: str, function: Callable[[Item], Output], items: Iterable[Item]
    ) -> list[Output]:
        """`map` with a progress step for each item."""
        work = list(items)
        outputs: list[Output] = []
        self.step(stage, 0, len(work))
        for output in self.map(function, work):
            outputs.append(output)
            self.step(stage, len(outputs), len(work))
        return outputs


# What a worker process can be given to do. It must pickle, as a `partial` does.
Work = Callable[[Runtime], Any]
