"""What each RPC does. A handler returns, or yields, the values of its response."""

import functools
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import grpc

from ppi.core.errors import CancelledError, InputError, LimitError, PpiError, UnavailableError
from ppi.core.runtime import Runtime
from ppi.operations.fields import Dataset
from ppi.operations.local import LocalWorkspace
from ppi.operations.request import Request
from ppi.operations.sources import chunks_of
from ppi.operations.table import OPERATIONS, Operation
from ppi.service.contract import MAX_QUICK_BYTES, STREAM_PREFIX, Rpc
from ppi.service.requests import read_request
from ppi.service.results import parts_of
from ppi.store.jobs import Job

# Calls that wait hold a thread each, and must leave some for the small ones.
MAX_WAITING_CALLS = 200
_BY_RPC = {operation.stem: operation for operation in OPERATIONS.values()}
Context = grpc.ServicerContext


class Handlers:
    def __init__(self, workspace: LocalWorkspace) -> None:
        self._workspace = workspace
        self._store = workspace.store
        self._waiting = threading.Semaphore(MAX_WAITING_CALLS)
        self._stopping = threading.Event()
        self._watches: set[threading.Event] = set()

    def stop(self) -> None:
        """End the calls that wait for jobs, and leave the jobs."""
        self._stopping.set()
        for watch in list(self._watches):
            watch.set()

    def of(self, rpc: Rpc) -> Callable[[Any, Context], Any]:
        name = rpc.method.name
        if operation := _BY_RPC.get(name):
            return functools.partial(
                self._compute if rpc.method.server_streaming else self._answer, operation
            )
        if name.startswith(STREAM_PREFIX):
            return functools.partial(self._answer_each, _BY_RPC[name.removeprefix(STREAM_PREFIX)])
        return {
            "SubmitJobs": self._submit_jobs,
            "WatchJob": self._watch_job,
            "GetJobResult": self._get_job_result,
            "UploadDataset": self._upload_dataset,
            "ExportModel": self._export_model,
        }[name]

    def _answer(self, operation: Operation, message: Any, context: Context) -> Any:
        return self._workspace.run(read_request(operation, message), self._runtime(context))

    def _answer_each(self, operation: Operation, messages: Any, context: Context) -> Iterator[Any]:
        runtime = self._runtime(context)
        with self._waiting_call():
            for message in messages:
                try:
                    request = read_request(operation, message.request)
                    yield {"response": self._workspace.run(request, runtime)}
                except PpiError as error:
                    yield {"error_reason": error.reason, "error_message": str(error)}

    def _compute(self, operation: Operation, message: Any, context: Context) -> Iterator[Any]:
        """A job submitted and awaited, unless the request is too small to be worth one."""
        request = read_request(operation, message)
        if _is_quick(request, message):
            result = self._workspace.run(request, self._runtime(context))
            yield from ({"part": part} for part in parts_of(result, context))
            return
        with self._waiting_call():
            [job] = self._workspace.submit([request])
            try:
                for job in self._changes(job.id, context):  # noqa: B020
                    yield {"part": {"job": job}}
            finally:
                if not job.finished and not self._stopping.is_set():
                    self._store.jobs.cancel(job.id)
        yield from self._job_result(job.id, context)

    def _submit_jobs(self, message: Any, context: Context) -> Any:
        requests = []
        for number, spec in enumerate(message.jobs, 1):
            try:
                if (name := spec.WhichOneof("request")) is None:
                    raise InputError("It holds no request.")
                requests.append(read_request(OPERATIONS[name], getattr(spec, name)))
            except InputError as error:
                raise InputError(f"Job {number}: {error}") from error
        return {"jobs": self._workspace.submit(requests, message.request_id)}

    def _watch_job(self, message: Any, context: Context) -> Iterator[Job]:
        with self._waiting_call():
            yield from self._changes(message.id, context)

    def _get_job_result(self, message: Any, context: Context) -> Iterator[Any]:
        return self._job_result(message.id, context)

    def _upload_dataset(self, messages: Any, context: Context) -> Any:
        first = next(messages, None)
        if first is None or not first.HasField("header"):
            raise InputError("An upload starts with a header.")
        header = first.header
        self._workspace.check_upload_size(header.size_bytes)
        self._store.files.check_room(header.size_bytes)

        def chunks() -> Iterator[bytes]:
            received = checked = 0
            for message in messages:
                received += len(message.data)
                if received > checked + 64 * 2**20:
                    checked = received
                    self._store.files.check_room()
                yield message.data
            # A caller that vanishes can look like one that has finished.
            cut_short = header.HasField("size_bytes") and received != header.size_bytes
            if cut_short or not context.is_active():
                raise InputError("The upload did not arrive whole, so nothing was stored.")

        shelf = self._store.datasets if header.name else self._store.uploads
        with self._waiting_call():
            name = header.name or uuid.uuid4().hex
            return self._workspace.receive(shelf, name, chunks(), header.overwrite)

    def _export_model(self, message: Any, context: Context) -> Iterator[Any]:
        return ({"data": chunk} for chunk in chunks_of(self._store.models.file(message.name)))

    def _job_result(self, job_id: str, context: Context) -> Iterator[Any]:
        return ({"part": part} for part in parts_of(self._store.jobs.result(job_id), context))

    def _changes(self, job_id: str, context: Context) -> Iterator[Job]:
        gone = threading.Event()
        if not context.add_callback(gone.set):
            gone.set()
        self._watches.add(gone)
        try:
            if not self._stopping.is_set():
                yield from self._workspace.watch_job(job_id, gone)
                return
        except CancelledError:
            if not self._stopping.is_set():
                raise
        finally:
            self._watches.discard(gone)
        raise UnavailableError(
            f"The server is stopping. Job {job_id} will run when it starts again."
        )

    def _runtime(self, context: Context) -> Runtime:
        limits = self._workspace.limits
        limit = limits and limits.job_memory_bytes
        runtime = Runtime(memory_limit=limit) if limit else Runtime()
        context.add_callback(runtime.cancelled.set)
        return runtime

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


def _is_quick(request: Request[Any], message: Any) -> bool:
    inline = not any(isinstance(value, Dataset) for value in request.inputs().values())
    return request.is_quick() and inline and message.ByteSize() <= MAX_QUICK_BYTES
