"""The Python client."""

import io
import itertools
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Event
from typing import Any, Self, cast

from ppi.core.addresses import DEFAULT_ADDRESS
from ppi.core.errors import AuthenticationError, InputError, PpiError, UnavailableError, error_for
from ppi.core.runtime import Progress, Runtime
from ppi.formats.source import File, Source, is_file
from ppi.formats.tables.columnar import index_as_columns
from ppi.operations.framework import Request, Response, Result
from ppi.operations.framework.fields import Dataset
from ppi.operations.framework.sources import chunks_of, copy_out, size_of, to_file
from ppi.operations.table import operation_of
from ppi.operations.workspace.base import Workspace
from ppi.operations.workspace.submission import check_batch
from ppi.service.connection import Connection
from ppi.service.contract import MAX_QUICK_BYTES, RPCS
from ppi.service.messages import message_of, read, read_as
from ppi.service.requests import request_values
from ppi.store.catalogue import Item
from ppi.store.jobs import Job

_INLINE_CELLS = 5000
_RESTART_SECONDS = 600
_ANSWER = "The server's answer"
_PLAIN_TYPES = {"str", "float64", "int64", "bool"}


class Client(Workspace):
    """Has a server do the work. Paths are this machine's: their files are sent.

    The token is `token`, else $PPI_TOKEN, else the one that a server keeps in $PPI_HOME. TLS is
    used beyond loopback, and wherever `ca_file` or $PPI_CA_FILE names an authority to trust.
    `timeout` is a deadline, in seconds, for each call.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        ca_file: str | os.PathLike[str] | None = None,
        timeout: float | None = None,
    ) -> None:
        self._connection = Connection(str(address), token, str(ca_file or ""), timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.channel.close()

    def run(self, request: Request[Response], runtime: Runtime | None = None) -> Response:
        name = operation_of(request).stem
        if name not in RPCS:
            raise InputError(f"{name} works on this machine's files, so no server offers it.")
        with self._sent([request], runtime) as [values]:
            if runtime:
                runtime.step("Waiting for the server")
            if RPCS[name].method.server_streaming:
                return cast(Response, self._result(name, values, runtime))
            answer = self._connection.call(name, values, runtime.cancelled if runtime else None)
            return _response(request, answer)

    def run_each(self, requests: Sequence[Request[Response]]) -> Iterator[Response | PpiError]:
        """Lookups on one stream: for each, in order, its answer or its error."""
        if any(operation_of(request).name != "lookup" for request in requests):
            raise InputError("Only lookups can share a stream.")
        with self._sent(requests, None) as sent:
            messages = [message_of(RPCS["StreamLookup"].request, {"request": r}) for r in sent]
            for answer in self._connection.stream("StreamLookup", iter(messages)):
                if answer.error_reason:
                    yield error_for(answer.error_reason, answer.error_message)
                else:
                    yield _response(requests[0], answer.response)

    def submit(
        self,
        requests: Sequence[Request[Result]],
        request_id: str = "",
        runtime: Runtime | None = None,
    ) -> list[Job]:
        check_batch(requests)
        with self._sent(requests, runtime, inline=False) as sent:
            jobs = [
                {operation_of(r).name: values} for r, values in zip(requests, sent, strict=True)
            ]
            answer = self._connection.call("SubmitJobs", {"jobs": jobs, "request_id": request_id})
            return [read_as(job, Job) for job in answer.jobs]

    def watch_job(self, job_id: str, cancelled: Event | None = None) -> Iterator[Job]:
        """As jobs outlast the server's restart, so does a watch that has begun."""
        began, give_up_at = False, None
        while True:
            try:
                for update in self._connection.stream("WatchJob", {"id": job_id}, cancelled):
                    began, give_up_at = True, None
                    yield read_as(update, Job)
                return
            # Until the server is back, its token is not given out either.
            except (UnavailableError, AuthenticationError):
                give_up_at = give_up_at or time.monotonic() + _RESTART_SECONDS
                if not began or time.monotonic() > give_up_at:
                    raise
                time.sleep(0.5)

    def job_result(self, job_id: str, runtime: Runtime | None = None) -> Result:
        return self._result("GetJobResult", {"id": job_id}, runtime)

    def add_dataset(
        self, name: str, source: Source, overwrite: bool = False, runtime: Runtime | None = None
    ) -> Item:
        if not name:
            raise InputError("A data set needs a name.")
        return self._upload(to_file(source, name), runtime, name, overwrite)

    def export_model(
        self, name: str, path: str | os.PathLike[str], overwrite: bool = False
    ) -> None:
        parts = self._connection.stream("ExportModel", {"name": name})
        copy_out((part.data for part in parts), path, overwrite)

    def _result(self, rpc: str, values: dict[str, Any], runtime: Runtime | None) -> Result:
        bundle, report = io.BytesIO(), (runtime or Runtime()).report
        try:
            for answer in self._connection.stream(
                rpc, values, runtime.cancelled if runtime else None
            ):
                bundle.write(answer.part.bundle)
                received = Progress("Receiving the result", bundle.tell(), answer.part.bundle_bytes)
                report(received if bundle.tell() else read_as(answer.part.job, Job).status)
        except PpiError as error:
            with suppress(InputError):  # a whole result comes first only if saving alone failed
                error.result = Result.read(File(_ANSWER, bundle.getvalue()))
            raise
        return Result.read(File(_ANSWER, bundle.getvalue()))

    @contextmanager
    def _sent(
        self, requests: Sequence[Request[Any]], runtime: Runtime | None, inline: bool = True
    ) -> Iterator[list[dict[str, Any]]]:
        """The values of their messages. What it uploads is sent once, and lasts the block."""
        uploads: dict[int, dict[str, Any]] = {}

        def to_input(source: Any, role: str) -> dict[str, Any]:
            if isinstance(source, Dataset):
                return {"upload" if source.temporary else "dataset": source.name}
            if id(source) not in uploads:
                if inline and (small := _inline(source, role)):
                    return small
                file = to_file(source, role)
                upload = self._upload(file, runtime).name
                uploads[id(source)] = {"upload": upload, "name": file.name}
            return uploads[id(source)]

        try:
            yield [request_values(request, to_input) for request in requests]
        finally:
            for sent in uploads.values():
                with suppress(PpiError):  # the server clears them in a day anyway
                    self.delete_dataset(sent["upload"], temporary=True)

    def _upload(
        self, file: File, runtime: Runtime | None, name: str = "", overwrite: bool = False
    ) -> Item:
        request = RPCS["UploadDataset"].request
        header = {"name": name, "overwrite": overwrite, "size_bytes": size_of(file)}
        # gRPC would turn an error in reading into a bare UNKNOWN. So the first chunk is read here,
        # and it is the call that is cancelled, not the reading.
        chunks = chunks_of(file, runtime and Runtime(report=runtime.report), "Uploading")
        data = (request(data=chunk) for chunk in itertools.chain([next(chunks, b"")], chunks))
        messages = itertools.chain([message_of(request, {"header": header})], data)
        cancelled = runtime.cancelled if runtime else None
        return read_as(self._connection.call("UploadDataset", messages, cancelled), Item)


def _inline(source: Any, role: str) -> dict[str, Any] | None:
    """The Input for a source that is small enough to spare an upload, and perhaps a job."""
    if hasattr(source, "dtypes"):
        frame = index_as_columns(source)
        # Other types go as Parquet, so that they become text just as they do locally.
        if frame.size > _INLINE_CELLS or not {str(kind) for kind in frame.dtypes} <= _PLAIN_TYPES:
            return None
        return {"table": frame} if frame.memory_usage(deep=True).sum() < MAX_QUICK_BYTES else None
    if not is_file(source):
        return None
    file = to_file(source, role)
    if (size := size_of(file)) is None or size > MAX_QUICK_BYTES:
        return None
    try:
        return {"text": b"".join(chunks_of(file)).decode(), "name": file.name}
    except UnicodeDecodeError:
        return None


def _response(request: Request[Response], message: Any) -> Response:
    kind = request.response_type()
    return cast(Response, Result(**read(message)) if kind is Result else read_as(message, kind))
