"""Takes jobs from the queue, has them run, and records how each ended."""

import functools
import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from ppi.core.errors import CancelledError, ComputationError, NotFoundError, PpiError, StorageError
from ppi.core.runtime import Progress, Runtime
from ppi.jobs.task import Task, TaskOutput
from ppi.jobs.worker import Executor, PutOffError
from ppi.operations.framework.loaded import LOADED
from ppi.operations.table import operation_named
from ppi.service.gate import Gate
from ppi.store.bundle import FORMAT_VERSION, RESULT_VERSION
from ppi.store.database import StoreBusyError
from ppi.store.files import StoredFile
from ppi.store.jobs import LONG_RUNNING, Job
from ppi_solvers.child import ChildDiedError

MAX_CRASHES = 3
_POLL_SECONDS = 0.25
_SECONDS_BETWEEN_CLEARINGS = 3600
_log = logging.getLogger(__name__)


class Dispatcher:
    """Starts at once. A store can have only one: it takes every running job for its own."""

    def __init__(self, gate: Gate, executor: Executor) -> None:
        self._gate, self._store, self._jobs = gate, gate.store, gate.store.jobs
        self._executor, self._stopping = executor, gate.stopping
        self._running: set[threading.Thread] = set()
        self._thread = threading.Thread(target=self._dispatch, name="dispatcher", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Running jobs go back to the queue."""
        self._stopping.set()
        self._jobs.announce_change()
        self._thread.join()
        for thread in list(self._running):
            thread.join()

    def _dispatch(self) -> None:
        self._persistently(self._jobs.requeue)
        next_clearing = 0.0
        while not self._stopping.is_set():
            revision = self._jobs.revision
            try:
                if time.monotonic() > next_clearing:
                    next_clearing = time.monotonic() + _SECONDS_BETWEEN_CLEARINGS
                    self._store.clear_abandoned()
                    if nameless := len(self._store.files.nameless()):
                        advice = "files have no record; run: ppi store check"
                        _log.warning(advice, extra={"files": nameless})
                LOADED.tidy()
                while job := self._next_job():
                    thread = threading.Thread(target=self._see_through, args=[job], daemon=True)
                    self._running.add(thread)
                    thread.start()
            except Exception:
                _log.exception("cannot start jobs")
                self._stopping.wait(5)
            self._jobs.wait_for_change(revision, _POLL_SECONDS)

    def _next_job(self) -> Job | None:
        """One place beyond the capacity is kept for brief jobs, so that no batch holds them up."""
        capacity, running = self._executor.capacity(), len(self._running)
        if not capacity or running > capacity:
            return None
        return self._jobs.claim(brief_only=self._jobs.count(LONG_RUNNING) >= capacity)

    def _see_through(self, job: Job) -> None:
        facts: dict[str, object] = {"job": job.id, "operation": job.operation}
        _log.info("job started", extra=facts)
        try:
            self._run(job)
            _log.info("job done", extra=facts)
        except Exception as error:
            facts |= {"error": str(error), "details": getattr(error, "__notes__", [])}
            expected = isinstance(error, PpiError | ChildDiedError)
            _log.warning("job stopped", extra=facts, exc_info=not expected)
            self._persistently(functools.partial(self._record, job, error))
        finally:
            self._running.discard(threading.current_thread())
            self._jobs.announce_change()

    def _run(self, job: Job) -> None:
        def is_cancelled() -> bool:
            with suppress(StorageError):  # a store that is locked for now costs no work
                return self._jobs.get(job.id).finished
            return False

        def report(progress: Progress) -> None:
            with suppress(StorageError):
                self._jobs.set_progress(job.id, progress)

        supervision = self._gate.supervision(is_cancelled, report)
        with ExitStack() as until_committed:
            # The inputs are let go before the job ends, so that they can give way to an upload.
            with self._store.files.using(lambda: self._jobs.inputs(job)) as inputs:
                runtime = Runtime(report=report)
                usable = {role: self._gate.refitted(f, runtime) for role, f in inputs.items()}
                task = Task(job.operation, job.options, usable)
                output = until_committed.enter_context(self._executor.run(task, supervision))
            adding = self._store.files.adding("the result", output.result, RESULT_VERSION)
            result = until_committed.enter_context(adding)
            try:
                self._commit(job, result, output)
            except (CancelledError, StoreBusyError):
                raise
            except PpiError as error:
                if output.product is None:
                    raise
                self._jobs.finish(job.id, result, error)

    def _commit(self, job: Job, result: StoredFile, output: TaskOutput) -> None:
        """The job is done and its model is saved together, or neither."""
        if output.product is None:
            self._jobs.finish(job.id, result, output.product_error)
            return
        request: Any = operation_named(job.operation).request
        catalogue = request.saves.catalogue_in(self._store)
        name, overwrite = job.options["save"], job.options["overwrite"]
        adding = self._store.files.adding(name, output.product, FORMAT_VERSION)
        with adding as product, self._store.database.transaction():
            catalogue.put(name, output.kind, product, output.details, overwrite)
            self._jobs.finish(job.id, result)

    def _record(self, job: Job, error: Exception) -> None:
        died = isinstance(error, ChildDiedError)
        # A service manager's SIGTERM may reach the workers too, and that is no crash.
        if isinstance(error, PutOffError | StoreBusyError) or (died and self._stopping.wait(0.2)):
            self._stopping.wait(1)  # for the executor to notice that it has no capacity
            self._jobs.requeue(job.id)
        elif died and self._jobs.count_crash(job.id) < MAX_CRASHES:
            self._jobs.requeue(job.id)
        elif died:
            message = f"The job killed its worker {MAX_CRASHES} times, last with {error}."
            self._jobs.end(job.id, ComputationError(message))
        elif isinstance(error, PpiError):
            self._jobs.end(job.id, error)
        else:
            self._jobs.end(job.id, PpiError("A fault in ppi; see the server's log."))

    def _persistently(self, change: Callable[[], object]) -> None:
        """Try until the disk has room again, or the server stops and leaves it to the next."""
        while True:
            try:
                with suppress(NotFoundError):  # cancelled and cleared meanwhile
                    change()
                return
            except StorageError as error:
                _log.error("cannot record a job", extra={"error": str(error)})
                if self._stopping.wait(1):
                    return
