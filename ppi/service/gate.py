"""A server's workspace: small requests run in its own process, and the others in a worker.

Every request without a job, by gRPC or from the page, passes through `Gate.answer`.
"""

import os
import pickle
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from ppi.core.errors import CancelledError, ComputationError, DeadlineError, InputError, LimitError
from ppi.core.runtime import Progress, Runtime, Work
from ppi.jobs.worker import POLL_SECONDS, PutOffError, Supervision, WorkerPool
from ppi.operations.framework.request import Request, Response
from ppi.operations.workspace.limits import MEBIBYTE, Limits
from ppi.operations.workspace.local import LocalWorkspace
from ppi_solvers.child import ChildDiedError

# A request whose `estimated_bytes` are at most this many is small.
SMALL_BYTES = 100 * MEBIBYTE
# The server holds two copies of a worker's answer while it passes it on.
MAX_ANSWER_BYTES = 100 * MEBIBYTE
# Calls that wait for work hold a thread each, and must leave some for the small ones.
MAX_WAITING_CALLS = 200
_WORKERS_AT_ONCE = 2
# Small requests take turns, since side by side they trade the interpreter's lock at every NumPy
# call. One that has waited this long goes ahead, so that a slow one holds up nobody.
_TURN_SECONDS = 0.05
Finish = Callable[[Any], Any]


class Gate(LocalWorkspace):
    limits: Limits
    workers: WorkerPool

    def __init__(self, home: str | os.PathLike[str] | None, limits: Limits) -> None:
        super().__init__(home, limits)
        self.stopping = threading.Event()
        self._waiting = threading.Semaphore(MAX_WAITING_CALLS)
        self._turn = threading.Lock()
        self._free_workers = threading.Semaphore(_WORKERS_AT_ONCE)

    def run(self, request: Request[Response], runtime: Runtime | None = None) -> Response:
        return self.answer(request, runtime, _unchanged)

    def answer(self, request: Request[Any], runtime: Runtime | None, finish: Finish) -> Any:
        """`finish(response)`, made wherever the request runs. So `finish` must pickle."""
        if (answer := self.answer_if_small(request, runtime, finish)) is not None:
            return answer
        with self.waiting():
            work = partial(answer_in_worker, request, finish, self.store.home)
            return pickle.loads(self._in_worker(work, runtime or Runtime()))

    def answer_if_small(
        self, request: Request[Any], runtime: Runtime | None, finish: Finish
    ) -> Any:
        """None if the request is too large for this process."""
        context = self._context(runtime)
        with self._with_files(request) as ready:
            try:
                if ready.estimated_bytes(context) > min(SMALL_BYTES, self.limits.job_memory_bytes):
                    return None
            except InputError:
                if ready.sources():  # which only the run reads with the chosen columns
                    return None
                raise
            has_turn = self._turn.acquire(timeout=_TURN_SECONDS)
            try:
                return finish(self._execute(ready, context))
            finally:
                if has_turn:
                    self._turn.release()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Counts a call that holds its thread for long."""
        if not self._waiting.acquire(blocking=False):
            raise LimitError(
                f"{MAX_WAITING_CALLS} calls are waiting already. Submit a job instead."
            )
        try:
            yield
        finally:
            self._waiting.release()

    def supervision(
        self, is_cancelled: Callable[[], bool], report: Callable[[Progress], None]
    ) -> Supervision:
        """For work in a worker that starts now, within a job's limits of memory and time."""
        started, seconds = time.monotonic(), self.limits.max_job_seconds

        def check() -> None:
            if self.stopping.is_set():
                raise PutOffError("The server is stopping.")
            if is_cancelled():
                raise CancelledError("The work was cancelled.")
            if time.monotonic() > started + seconds:
                raise DeadlineError(f"The work ran past the server's limit of {seconds:,g} s.")

        return Supervision(check, self.limits.job_memory_bytes, report)

    def _check_watch(self, job_id: str, cancelled: threading.Event | None) -> None:
        if self.stopping.is_set():
            raise PutOffError(
                f"The server is stopping. Job {job_id} will run when it starts again."
            )
        super()._check_watch(job_id, cancelled)

    def _run_long(self, work: Work, runtime: Runtime) -> Any:
        # It goes on if its caller leaves, or callers with a short deadline would never see it end.
        return self._in_worker(work, Runtime(report=runtime.report))

    def _in_worker(self, work: Work, runtime: Runtime) -> Any:
        supervision = self.supervision(runtime.cancelled.is_set, runtime.report)
        while not self._free_workers.acquire(timeout=POLL_SECONDS):
            supervision.check()
        try:
            with self.workers.call(work, supervision) as output:
                return output
        except ChildDiedError as error:
            raise ComputationError(f"The work killed its worker, with {error}.") from error
        finally:
            self._free_workers.release()


def _unchanged(response: Any) -> Any:
    return response


def answer_in_worker(request: Request[Any], finish: Finish, home: Path, runtime: Runtime) -> bytes:
    answer = pickle.dumps(finish(LocalWorkspace(home).run(request, runtime)))
    if len(answer) > MAX_ANSWER_BYTES:
        most = MAX_ANSWER_BYTES // MEBIBYTE
        raise LimitError(f"The answer would be over {most} MiB. Ask for less at a time.")
    return answer
