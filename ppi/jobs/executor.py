"""Where tasks run: the one seam between this machine and a cluster."""

from contextlib import AbstractContextManager, closing, nullcontext
from typing import Protocol

from ppi.core.runtime import core_count
from ppi.jobs.task import Task, TaskOutput, perform
from ppi.jobs.worker import Supervision, WorkerPool

# Each job spreads over the cores by itself, so a few at once are enough.
_MOST_LOCAL_JOBS_BY_DEFAULT = 4


class Executor(Protocol):
    def capacity(self) -> int:
        """How many tasks may run at once just now."""

    def run(self, task: Task, supervision: Supervision) -> AbstractContextManager[TaskOutput]:
        """The output's files last as long as the block."""


def open_executor(
    scheduler: str | None, workers: int | None, pool: WorkerPool
) -> AbstractContextManager[Executor]:
    if scheduler:
        from ppi.jobs.cluster import ClusterExecutor

        return closing(ClusterExecutor(scheduler, workers))
    return nullcontext(LocalExecutor(workers, pool))


class LocalExecutor:
    def __init__(self, workers: int | None, pool: WorkerPool) -> None:
        self._workers, self._pool = workers or min(core_count(), _MOST_LOCAL_JOBS_BY_DEFAULT), pool
        pool.warm_up()

    def capacity(self) -> int:
        return self._workers

    def run(self, task: Task, supervision: Supervision) -> AbstractContextManager[TaskOutput]:
        return self._pool.call(perform, task, supervision)
