"""Tasks on a Dask cluster whose workers share no disk with the server.

Dask cannot stop a running task, so each of ours only supervises a process that can be killed.
"""

import dataclasses
import functools
import sys
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError as DroppedError
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ppi.core.errors import CancelledError, StateError, UnavailableError
from ppi.core.runtime import Progress
from ppi.formats.source import File
from ppi.jobs.task import Task, TaskOutput, apply_packed, perform
from ppi.jobs.worker import POLL_SECONDS, Executor, PutOffError, Supervision, WorkerPool
from ppi_solvers.child import ChildDiedError

try:
    import distributed
except ImportError as error:
    raise StateError("A scheduler needs Dask: install ppi with the extra [cluster].") from error

_CONNECT_SECONDS = 10
_ANSWER_SECONDS = 3


class ClusterExecutor(Executor):
    def __init__(self, address: str, workers: int | None) -> None:
        # Inputs travel in the graph on purpose: scattered data would be lost with its worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        self._address, self._workers = address, workers
        self._topic = f"ppi-progress-{uuid.uuid4().hex}"
        self._progress: dict[str, Progress | None] = {}
        self._client = self._connect()

    def capacity(self) -> int:
        with suppress(OSError, UnavailableError):
            if self._client.status == "closed":
                self._client = self._connect()
            if self._client.status == "running":
                # With a timeout, which `Client.nthreads` lacks: a scheduler can fall silent.
                scheduler: Any = self._client.scheduler
                threads = self._client.sync(scheduler.ncores, callback_timeout=_ANSWER_SECONDS)
                return min(sum(threads.values()), self._workers or sys.maxsize)
        return 0

    @contextmanager
    def run(self, task: Task, supervision: Supervision) -> Iterator[TaskOutput]:
        inputs = {role: File(file.name, _bytes(file.content)) for role, file in task.inputs.items()}
        key = f"ppi-{task.operation}-{uuid.uuid4().hex}"

        def check() -> None:
            supervision.check()
            if progress := self._progress[key]:
                self._progress[key] = None
                supervision.report(progress)

        if self._client.status != "running":
            raise PutOffError("The scheduler cannot be reached.")
        self._progress[key] = None
        # Bound beforehand, so that Dask does not take the task apart in search of futures.
        shipped = dataclasses.replace(task, inputs=inputs)
        call = functools.partial(_run_job, shipped, supervision.memory_limit, self._topic)
        future = self._client.submit(call, key=key)
        try:
            yield _await(future, check)
        finally:
            del self._progress[key]
            future.release()

    def close(self) -> None:
        self._client.close(timeout=2)

    def _connect(self) -> distributed.Client:
        try:
            client = distributed.Client(
                self._address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, TypeError, ValueError, RuntimeError) as error:
            raise UnavailableError(f"Cannot use the scheduler {self._address}: {error}") from error
        client.subscribe_topic(self._topic, self._hear)
        return client

    def _hear(self, event: tuple[float, dict[str, Any]]) -> None:
        _, message = event
        if message["key"] in self._progress:
            self._progress[message["key"]] = Progress(**message["progress"])


def _await(future: distributed.Future, check: Callable[[], None]) -> Any:
    while not future.done():
        check()
        with suppress(TimeoutError, DroppedError):
            future.exception(timeout=POLL_SECONDS)
    try:
        return future.result()
    except distributed.KilledWorker as error:
        raise ChildDiedError("the loss of its Dask worker") from error
    except (DroppedError, OSError) as error:
        if future.status == "error":  # the task's own
            raise
        raise PutOffError("The scheduler dropped the task.") from error


def _bytes(content: Path | bytes) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content


# What follows runs on the cluster's workers.
_pool = WorkerPool()


def _run_job(task: Task, memory_limit: int, topic: str) -> TaskOutput:
    node, check = distributed.get_worker(), _cancellation_check()
    key = node.get_current_task()

    def report(progress: Progress) -> None:
        node.log_event(topic, {"key": key, "progress": dataclasses.asdict(progress)})

    def spread(function: bytes, items: list[bytes]) -> list[bytes]:
        # The job gives up its thread meanwhile, or jobs could fill the cluster and starve folds.
        with distributed.worker_client() as client:
            shared = client.submit(bytes, function, pure=False)
            futures = [
                client.submit(_run_item, shared, item, memory_limit, pure=False) for item in items
            ]
            outputs = []
            try:
                for future in futures:
                    outputs.append(_await(future, check))
                    report(Progress("Working on the cluster", len(outputs), len(futures)))
            finally:
                client.cancel([shared, *futures])
        return outputs

    supervision = Supervision(check, memory_limit, report, spread)
    with _pool.call(functools.partial(perform, task), supervision) as output:
        product = output.product and _bytes(output.product)
        return dataclasses.replace(output, result=_bytes(output.result), product=product)


def _run_item(function: bytes, item: bytes, memory_limit: int) -> bytes:
    supervision = Supervision(_cancellation_check(), memory_limit)
    with _pool.call(functools.partial(apply_packed, function, item), supervision) as output:
        return output


def _cancellation_check() -> Callable[[], None]:
    """Raises once nobody wants the current task: it was cancelled, or the server is gone."""
    node = distributed.get_worker()
    task = node.state.tasks[node.get_current_task()]

    def check() -> None:
        if task.state in ("cancelled", "released", "forgotten") or node.status.name == "closed":
            raise CancelledError("The task was cancelled.")

    return check
