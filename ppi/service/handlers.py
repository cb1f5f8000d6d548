"""What each RPC does. A handler returns, or yields, what `response_bytes` takes."""

import functools
import re
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ppi.core.errors import InputError, PpiError, StorageError
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.operations.framework.fields import Dataset
from ppi.operations.framework.result import Result
from ppi.operations.framework.sources import chunks_of, size_of
from ppi.operations.table import OPERATIONS, Operation
from ppi.service.contract import MAX_QUICK_BYTES, RPCS, Rpc
from ppi.service.gate import Gate
from ppi.service.messages import message_of
from ppi.service.requests import read_request
from ppi.service.tables import fill_rows, slices_of
from ppi.store.bundle import bundle_bytes, read_manifest, stream_bundle, verify_whole
from ppi.store.catalogue import PLAIN_FILE
from ppi.store.jobs import Job

_UPLOAD_BYTES_BETWEEN_CHECKS = 64 * 2**20


@dataclass
class Call:
    """`ended` is set when the caller leaves."""

    wants_bundle: bool = False
    ended: threading.Event = field(default_factory=threading.Event)


class Handlers:
    def __init__(self, gate: Gate) -> None:
        self._gate, self._store = gate, gate.store

    def of(self, rpc: Rpc) -> Callable[[Any, Call], Any]:
        """An RPC that is no operation has a method of its own name, such as `_watch_job`."""
        if not (operation := rpc.operation):
            return getattr(self, re.sub("(?=[A-Z])", "_", rpc.method.name).lower())
        answer = self._compute if rpc.method.server_streaming else self._answer
        return functools.partial(answer, operation)

    def _runtime(self, call: Call) -> Runtime:
        return Runtime(cancelled=call.ended, memory_limit=self._gate.limits.job_memory_bytes)

    def _answer(self, operation: Operation, message: Any, call: Call) -> bytes:
        encode = _typed_bytes if getattr(message, "typed", False) else response_bytes
        finish = functools.partial(encode, operation.stem)
        return self._gate.answer(read_request(operation, message), self._runtime(call), finish)

    def _stream_lookup(self, message: Any, call: Call) -> bytes:
        answer = RPCS["StreamLookup"].response()
        try:
            response = self._answer(OPERATIONS["lookup"], message.request, call)
            answer.response.ParseFromString(response)
        except PpiError as error:
            answer.error_reason, answer.error_message = error.reason, str(error)
        return answer.SerializeToString()

    def _compute(self, operation: Operation, message: Any, call: Call) -> Iterator[Any]:
        """A job submitted and awaited, unless the request is too small to be worth one."""
        request = read_request(operation, message)
        inline = not any(isinstance(value, Dataset) for value in request.sources().values())
        may_be_small = request.is_quick() and inline and message.ByteSize() <= MAX_QUICK_BYTES
        if may_be_small and (
            file := self._gate.answer_if_small(request, self._runtime(call), _as_file)
        ):
            yield from _result_parts(file, call)
            return
        with self._gate.waiting():
            [job] = self._gate.submit([request])
            try:
                for job in self._gate.watch_job(job.id, call.ended):  # noqa: B020
                    yield {"part": {"job": job}}
            finally:
                if not job.finished and not self._gate.stopping.is_set():
                    self._store.jobs.cancel(job.id)
                    self._store.jobs.mark_delivered(job.id)
        try:
            yield from self._get_job_result(job, call)
        finally:
            with suppress(StorageError):
                self._store.jobs.mark_delivered(job.id)

    def _submit_jobs(self, message: Any, call: Call) -> Any:
        requests = []
        for number, spec in enumerate(message.jobs, 1):
            try:
                if (name := spec.WhichOneof("request")) is None:
                    raise InputError("It holds no request.")
                requests.append(read_request(OPERATIONS[name], getattr(spec, name)))
            except InputError as error:
                raise InputError(f"Job {number}: {error}") from error
        return {"jobs": self._gate.submit(requests, message.request_id)}

    def _watch_job(self, message: Any, call: Call) -> Iterator[Job]:
        with self._gate.waiting():
            yield from self._gate.watch_job(message.id, call.ended)

    def _upload_dataset(self, messages: Iterator[Any], call: Call) -> Any:
        def chunks() -> Iterator[bytes]:
            received = checked = 0
            for message in messages:
                received += len(message.data)
                self._gate.limits.check_upload(received)
                if received > checked + _UPLOAD_BYTES_BETWEEN_CHECKS:
                    checked = received
                    self._store.files.check_room()
                yield message.data
            if header.HasField("size_bytes") and received != header.size_bytes:
                raise InputError("The upload did not arrive whole, so nothing was stored.")

        with self._gate.waiting():
            first = next(messages, None)
            if first is None or not first.HasField("header"):
                raise InputError("An upload starts with a header.")
            header = first.header
            self._gate.limits.check_upload(header.size_bytes)
            self._store.files.check_room(header.size_bytes)
            catalogue = self._store.datasets if header.name else self._store.uploads
            name = header.name or uuid.uuid4().hex
            return catalogue.save(name, PLAIN_FILE, chunks(), {}, header.overwrite)

    def _export_model(self, message: Any, call: Call) -> Iterator[Any]:
        with self._gate.exporting(message.name) as file:
            yield from ({"data": chunk} for chunk in chunks_of(file))

    def _get_job_result(self, named: Any, call: Call) -> Iterator[Any]:
        """A job that failed only in saving its model sends its result, and then its error."""
        with self._store.files.using(lambda: self._store.jobs.result(named.id)) as file:
            job = self._store.jobs.get(named.id)
            verify_whole(file)
            yield from _result_parts(file, call)
        job.raise_unless_done()


def response_bytes(rpc_name: str, values: Any) -> bytes:
    """From a response's values, unless they were encoded where the request ran."""
    if isinstance(values, bytes):
        return values
    return message_of(RPCS[rpc_name].response, values).SerializeToString()


def _typed_bytes(rpc_name: str, result: Result) -> bytes:
    """With `rows` and `facts` in the place of the table and the summary."""
    values = {"facts": result.summary, "tables": result.tables, "files": result.files}
    response = message_of(RPCS[rpc_name].response, values)
    fill_rows(response.rows, result.table)
    return response.SerializeToString()


def _as_file(result: Result) -> File:
    return File("the result", bundle_bytes(result.bundle()))


def _result_parts(file: File, call: Call) -> Iterator[dict[str, Any]]:
    """A result's bundle as responses. It is read as the caller takes them."""
    if call.wants_bundle:
        size = size_of(file)
        yield from ({"part": {"bundle": data, "bundle_bytes": size}} for data in chunks_of(file))
        return
    yield {"part": {"summary": read_manifest(file).metadata}}
    for name, piece in stream_bundle(file):
        if isinstance(piece, bytes):
            yield {"part": {"file": {"name": name, "data": piece}}}
        else:
            yield from ({"part": {"table": {"name": name, "rows": r}}} for r in slices_of(piece))
