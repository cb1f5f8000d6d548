"""Worker processes. A crash or a cancellation costs one of them, and never its parent."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from ppi.core.errors import LimitError, StorageError, UnavailableError
from ppi.core.runtime import Progress, Work, core_count
from ppi.jobs.task import Task, TaskOutput, perform
from ppi_solvers.child import Child

POLL_SECONDS = 0.1
# A worker that is left larger than this by a job is replaced, to give the memory back.
_MAX_IDLE_BYTES = 2**30
# Each job spreads over the cores by itself, so a few at once are enough.
_MOST_JOBS_BY_DEFAULT = 4


class PutOffError(UnavailableError):
    """The call ended through no fault of its own, and should be made again."""


class _CrowdedOutError(Exception):
    """Earlier calls need the memory."""


@dataclass(frozen=True)
class Supervision:
    """How a call is watched. `check` is called often, and stops the call by raising."""

    check: Callable[[], None]
    memory_limit: int
    report: Callable[[Progress], None] = lambda progress: None
    # Spreads a pickled function over pickled items. Without it the worker uses its own threads.
    map: Callable[[bytes, list[bytes]], list[bytes]] | None = None


class WorkerPool:
    """Keeps workers between calls, since starting one takes longer than a small job.

    Together they stay within `memory`. A call that fits only alone is stopped, and made again
    when an earlier one has ended. So the earliest always runs, and every call has its turn.
    """

    def __init__(self, scratch_root: Path | None = None, memory: float = math.inf) -> None:
        self._scratch_root, self._memory = scratch_root, memory
        # Bytes by call, earliest first. Each thread sets only its own entry, and reads a copy.
        self._used: dict[object, int] = {}
        self._idle: list[Child] = []
        self._lock = threading.Lock()
        self._closed = False

    def warm_up(self) -> None:
        with self._lock, suppress(StorageError):
            if not (self._idle or self._closed):
                self._idle.append(self._start())

    @contextmanager
    def call(self, work: Work, supervision: Supervision) -> Iterator[Any]:
        """What `work` returns in a worker. The files that it wrote last as long as the block."""
        self._used[share := object()] = 0
        try:
            while True:
                with suppress(_CrowdedOutError), self._borrow() as worker:
                    yield self._supervise(worker, share, work, supervision)
                    return
                supervision.report(Progress("Waiting for memory that earlier jobs use"))
                ahead = len(self._used_before(share))
                while ahead and len(self._used_before(share)) == ahead:
                    supervision.check()
                    time.sleep(POLL_SECONDS)
        finally:
            del self._used[share]

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().close()

    def _supervise(self, worker: Child, share: object, work: Work, supervision: Supervision) -> Any:
        limit, measured_at = supervision.memory_limit, time.monotonic()
        # Passed on at the next measurement, so that quick stages cost no write each.
        latest: deque[Progress] = deque(maxlen=1)

        def watch() -> None:
            nonlocal measured_at
            supervision.check()
            if time.monotonic() < measured_at + POLL_SECONDS:
                return
            if latest:
                supervision.report(latest.pop())
            measured_at, used = time.monotonic(), worker.memory()
            if used > limit:
                raise LimitError(f"The work used over {limit / 2**20:,.0f} MiB of memory.")
            if used + sum(self._used_before(share)) > self._memory:
                self._used[share] = 0
                raise _CrowdedOutError
            self._used[share] = used
            self._trim_idle()

        call = "ppi.jobs.task:answer", work, limit, supervision.map is not None
        return worker.call(*call, watch=watch, hear=latest.append, reply=supervision.map)

    @contextmanager
    def _borrow(self) -> Iterator[Child]:
        worker = self._take()
        try:
            yield worker
        finally:
            small = min(_MAX_IDLE_BYTES, self._memory / 2)
            if worker.is_idle and not self._closed and worker.memory() < small:
                worker.tidy()
                with self._lock:
                    self._idle.append(worker)
            else:
                worker.close()
                self.warm_up()

    def _take(self) -> Child:
        with self._lock:
            while self._idle:
                if (worker := self._idle.pop()).is_idle:
                    return worker
                worker.close()
        return self._start()

    def _used_before(self, share: object = None) -> list[int]:
        """The bytes of each earlier call, or without a share of every call."""
        entries = self._used.copy().items()
        return [used for _, used in takewhile(lambda entry: entry[0] is not share, entries)]

    def _trim_idle(self) -> None:
        unused = self._memory - sum(self._used_before())
        with self._lock:
            while self._idle and sum(map(Child.memory, self._idle)) > unused:
                self._idle.pop(0).close()

    def _start(self) -> Child:
        try:
            return Child(self._scratch_root, prepare="ppi.jobs.task:prepare", own_group=True)
        except OSError as error:
            raise StorageError(f"Cannot start a worker: {error.strerror}.") from error


class Executor:
    """Runs jobs on this machine. A cluster's takes its place, and nothing else differs."""

    def __init__(self, pool: WorkerPool, workers: int | None) -> None:
        self._pool, self._workers = pool, workers
        pool.warm_up()

    def capacity(self) -> int:
        """How many tasks may run at once just now."""
        return self._workers or min(core_count(), _MOST_JOBS_BY_DEFAULT)

    def run(self, task: Task, supervision: Supervision) -> AbstractContextManager[TaskOutput]:
        """The output's files last as long as the block."""
        return self._pool.call(partial(perform, task), supervision)
