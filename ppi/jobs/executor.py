"""Where tasks run: the one seam between this machine and a cluster."""

import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

from ppi.core.runtime import core_count
from ppi.jobs.task import Outcome, Task, perform
from ppi.jobs.worker import SCRATCH_PREFIX, Supervision, WorkerPool

# Each job spreads over the cores by itself, so a few at once are enough.
_MOST_LOCAL_JOBS_BY_DEFAULT = 4


class Executor(Protocol):
    def capacity(self) -> int:
        """How many tasks may run at once just now."""

    def run(self, task: Task, supervision: Supervision) -> AbstractContextManager[Outcome]:
        """The outcome's files last as long as the block."""

    def close(self) -> None: ...


def open_executor(scheduler: str | None, workers: int | None, scratch: Path) -> Executor:
    if scheduler:
        from ppi.jobs.cluster import ClusterExecutor

        return ClusterExecutor(scheduler, workers)
    return LocalExecutor(workers or min(core_count(), _MOST_LOCAL_JOBS_BY_DEFAULT), scratch)


class LocalExecutor:
    def __init__(self, workers: int, scratch: Path) -> None:
        for abandoned in scratch.glob(f"{SCRATCH_PREFIX}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        scratch.mkdir(mode=0o700, exist_ok=True)
        self._workers = workers
        self._pool = WorkerPool(scratch)
        self._pool.warm_up()

    def capacity(self) -> int:
        return self._workers

    @contextmanager
    def run(self, task: Task, supervision: Supervision) -> Iterator[Outcome]:
        with self._pool.borrow() as worker:
            yield worker.call(perform, task, supervision)

    def close(self) -> None:
        self._pool.close()
