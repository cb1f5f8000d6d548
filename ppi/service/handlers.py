"""What each RPC does. A handler returns, or yields, its response as bytes."""

import functools
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from ppi.core.child import ChildDiedError
from ppi.core.errors import (
    CancelledError,
    ComputationError,
    InputError,
    LimitError,
    PpiError,
    StorageError,
    UnavailableError,
)
from ppi.core.runtime import Work
from ppi.jobs.worker import POLL_SECONDS, Supervision, WorkerPool
from ppi.operations.framework.fields import Dataset
from ppi.operations.framework.request import Request
from ppi.operations.framework.sources import chunks_of
from ppi.operations.table import OPERATIONS, Operation
from ppi.operations.workspace.limits import Limits
from ppi.operations.workspace.local import LocalWorkspace
from ppi.service.contract import MAX_QUICK_BYTES, Rpc
from ppi.service.messages import fill
from ppi.service.requests import read_request
from ppi.service.results import parts_of, stored_parts
from ppi.service.small_work import answer, answer_in_worker, try_here
from ppi.store.jobs import Job

# Calls that wait for work hold a thread each, and must leave some for the small ones.
MAX_WAITING_CALLS = 200
_LARGE_ANSWERS_AT_ONCE = 2
Responses = Generator[Any, None, None]


@dataclass
class Call:
    """`ended` is set when the caller leaves."""

    wants_bundle: bool = False
    ended: threading.Event = field(default_factory=threading.Event)


class Handlers:
    def __init__(self, workspace: LocalWorkspace, limits: Limits, workers: WorkerPool) -> None:
        self._workspace, self._store = workspace, workspace.store
        self._limits, self._workers = limits, workers
        self._waiting = threading.Semaphore(MAX_WAITING_CALLS)
        self._large_answers = threading.Semaphore(_LARGE_ANSWERS_AT_ONCE)
        self._stopping = threading.Event()
        self._watches: set[threading.Event] = set()
        workspace.upgrades.run = functools.partial(self._in_worker, self._stopping)

    def stop(self) -> None:
        """End the calls that wait for jobs, and leave the jobs."""
        self._stopping.set()
        for watch in list(self._watches):
            watch.set()

    def of(self, rpc: Rpc) -> Callable[[Any, Call], Any]:
        handler: Callable[[Any, Call], Any]
        if not rpc.operation:
            handler = {
                "SubmitJobs": self._submit_jobs,
                "WatchJob": self._watch_job,
                "GetJobResult": self._get_job_result,
                "UploadDataset": self._upload_dataset,
                "ExportModel": self._export_model,
            }[rpc.method.name]
        elif rpc.shape == "unary_stream":
            handler = functools.partial(self._compute, rpc.operation)
        else:
            answer = self._answer_one_of_many if rpc.method.client_streaming else self._answer
            return functools.partial(answer, rpc)

        def each(message: Any, call: Call) -> Iterator[bytes]:
            with closing(handler(message, call)) as responses:
                yield from (_encoded(rpc, values) for values in responses)

        if rpc.method.server_streaming:
            return each
        return lambda message, call: _encoded(rpc, handler(message, call))

    def _answer(self, rpc: Rpc, message: Any, call: Call) -> bytes:
        work = functools.partial(answer, rpc, message, self._workspace)
        if (response := try_here(work, self._limits, call.ended)) is not None:
            return response
        sent = (rpc.method.name, message.SerializeToString(), self._store.home)
        with self._waiting_call():
            return self._in_worker(call.ended, answer_in_worker, sent)

    def _in_worker(self, ended: threading.Event, work: Work, argument: Any) -> Any:
        """Work that is no job, within a job's limits."""
        started = time.monotonic()

        def check() -> None:
            if ended.is_set():
                raise CancelledError("The call was cancelled.")
            self._limits.check_time(started)

        supervision = Supervision(check, memory_limit=self._limits.job_memory_bytes)
        while not self._large_answers.acquire(timeout=POLL_SECONDS):
            check()
        try:
            with self._workers.call(work, argument, supervision) as output:
                return output
        except ChildDiedError as error:
            raise ComputationError(f"The work killed its worker, with {error}.") from error
        finally:
            self._large_answers.release()

    def _answer_one_of_many(self, rpc: Rpc, message: Any, call: Call) -> bytes:
        try:
            return self._answer(rpc, message, call)
        except PpiError as error:
            return _encoded(rpc, {"error_reason": error.reason, "error_message": str(error)})

    def _compute(self, operation: Operation, message: Any, call: Call) -> Responses:
        """A job submitted and awaited, unless the request is too small to be worth one."""
        request = read_request(operation, message)
        if _is_quick(request, message) and (parts := self._compute_here(request, call)):
            yield from ({"part": part} for part in parts)
            return
        with self._waiting_call():
            [job] = self._workspace.submit([request])
            try:
                for job in self._changes(job.id, call):  # noqa: B020
                    yield {"part": {"job": job}}
            finally:
                if not job.finished and not self._stopping.is_set():
                    self._store.jobs.cancel(job.id)
                    self._store.jobs.mark_delivered(job.id)
        try:
            yield from self._job_result(job.id, call)
        finally:
            with suppress(StorageError):
                self._store.jobs.mark_delivered(job.id)

    def _compute_here(self, request: Request[Any], call: Call) -> Iterator[Any] | None:
        result = try_here(functools.partial(self._workspace.run, request), self._limits, call.ended)
        return None if result is None else parts_of(result, call.wants_bundle)

    def _submit_jobs(self, message: Any, call: Call) -> Any:
        requests = []
        for number, spec in enumerate(message.jobs, 1):
            try:
                if (name := spec.WhichOneof("request")) is None:
                    raise InputError("It holds no request.")
                requests.append(read_request(OPERATIONS[name], getattr(spec, name)))
            except InputError as error:
                raise InputError(f"Job {number}: {error}") from error
        return {"jobs": self._workspace.submit(requests, message.request_id)}

    def _watch_job(self, message: Any, call: Call) -> Responses:
        with self._waiting_call():
            yield from self._changes(message.id, call)

    def _get_job_result(self, message: Any, call: Call) -> Responses:
        return self._job_result(message.id, call)

    def _upload_dataset(self, messages: Iterator[Any], call: Call) -> Any:
        def chunks() -> Iterator[bytes]:
            received = checked = 0
            for message in messages:
                received += len(message.data)
                if received > checked + 64 * 2**20:
                    checked = received
                    self._store.files.check_room()
                yield message.data
            if header.HasField("size_bytes") and received != header.size_bytes:
                raise InputError("The upload did not arrive whole, so nothing was stored.")

        with self._waiting_call():
            first = next(messages, None)
            if first is None or not first.HasField("header"):
                raise InputError("An upload starts with a header.")
            header = first.header
            self._workspace.check_upload_size(header.size_bytes)
            self._store.files.check_room(header.size_bytes)
            catalogue = self._store.datasets if header.name else self._store.uploads
            name = header.name or uuid.uuid4().hex
            return self._workspace.receive(catalogue, name, chunks(), header.overwrite)

    def _export_model(self, message: Any, call: Call) -> Responses:
        with self._workspace.exporting(message.name) as file:
            yield from ({"data": chunk} for chunk in chunks_of(file))

    def _job_result(self, job_id: str, call: Call) -> Responses:
        """A job that failed only in saving its model sends its result, and then its error."""
        jobs = self._store.jobs
        with self._store.files.using(lambda: jobs.result(job_id)) as file:
            job = jobs.get(job_id)
            yield from ({"part": part} for part in stored_parts(file, call.wants_bundle))
        job.raise_unless_done()

    def _changes(self, job_id: str, call: Call) -> Iterator[Job]:
        self._watches.add(call.ended)
        try:
            if not self._stopping.is_set():
                yield from self._workspace.watch_job(job_id, call.ended)
                return
        except CancelledError:
            if not self._stopping.is_set():
                raise
        finally:
            self._watches.discard(call.ended)
        raise UnavailableError(
            f"The server is stopping. Job {job_id} will run when it starts again."
        )

    @contextmanager
    def _waiting_call(self) -> Iterator[None]:
        if not self._waiting.acquire(blocking=False):
            raise LimitError(
                f"{MAX_WAITING_CALLS} calls are waiting already. Submit a job instead."
            )
        try:
            yield
        finally:
            self._waiting.release()


def _encoded(rpc: Rpc, values: Any) -> bytes:
    return fill(rpc.response(), values).SerializeToString()


def _is_quick(request: Request[Any], message: Any) -> bool:
    inline = not any(isinstance(value, Dataset) for value in request.inputs().values())
    return request.is_quick() and inline and message.ByteSize() <= MAX_QUICK_BYTES
