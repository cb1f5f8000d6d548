"""The workspace of this process. A server answers with one too."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event
from typing import TYPE_CHECKING, Any, BinaryIO

from ppi.core.errors import CancelledError, LimitError, keeping
from ppi.core.runtime import Runtime
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import fields_of
from ppi.operations.framework.kinds import Kind, Product, Value
from ppi.operations.framework.request import Request, Response, SavingRequest
from ppi.operations.framework.result import Result
from ppi.operations.framework.sources import chunks_of, copy_out, to_file
from ppi.operations.workspace.base import Workspace
from ppi.operations.workspace.limits import Limits
from ppi.operations.workspace.naming import find_stored, names_stored
from ppi.operations.workspace.submission import submit
from ppi.operations.workspace.upgrading import Upgrades
from ppi.store.bundle import read_bundle, verify_whole, write_bundle
from ppi.store.catalogue import PLAIN_FILE, Catalogue, Item
from ppi.store.files import StoredFile
from ppi.store.jobs import Job
from ppi.store.store import Store, home_folder

if TYPE_CHECKING:
    from ppi.formats.source import Source

_POLL_SECONDS = 0.25


class LocalWorkspace(Workspace):
    """Works in this process, and saves under `home`: by default $PPI_HOME."""

    def __init__(
        self, home: str | os.PathLike[str] | None = None, limits: Limits | None = None
    ) -> None:
        self._home = home
        self.limits = limits
        self.upgrades = Upgrades()

    @functools.cached_property
    def store(self) -> Store:
        return Store(home_folder(self._home), self.limits.storage_bytes if self.limits else None)

    def run(self, request: Request[Response], runtime: Runtime | None = None) -> Response:
        runtime = runtime or Runtime(memory_limit=(self.limits or Limits()).job_memory_bytes)
        context = Context(runtime, lambda: self.store)
        if not isinstance(request, SavingRequest) or request.save is None:
            return self._run(request, context)
        request.saves.catalogue_in(self.store).check_free(request.save, request.overwrite)
        result: Any = self._run(request, context)
        with keeping(result):
            self.save(result.product, request.save, request.overwrite)
        return result

    def _run(self, request: Request[Response], context: Context) -> Response:
        if not names_stored(request):
            return request.execute(context)
        store, kinds = self.store, {i.name: i.subject for i in fields_of(type(request), "stored")}
        while True:
            with store.files.using(lambda: find_stored(request, context.open_store)) as found:
                saved = kinds.keys() & found
                if not any(self.upgrades.is_due(store, kinds[n], found[n]) for n in saved):
                    return request.with_inputs(found).execute(context)
            self._upgrade_inputs(request)

    def _upgrade_inputs(self, request: Request[Any]) -> None:
        for info in fields_of(type(request), "stored"):
            if isinstance(name := getattr(request, info.name), str):
                self.upgrades.make(self.store, info.subject, name)

    def save(self, product: Product[Any], name: str, overwrite: bool = False) -> Item:
        kind, catalogue = product.kind, product.kind.catalogue_in(self.store)
        catalogue.check_free(name, overwrite)
        write = functools.partial(write_bundle, product.bundle())
        return self.store.save(catalogue, name, kind.name, write, product.details(), overwrite)

    def load(self, kind: Kind[Value], name: str) -> Value:
        self.upgrades.make(self.store, kind, name)
        catalogue = kind.catalogue_in(self.store)
        with self.store.files.using(lambda: catalogue.file(name, kind.name)) as file:
            return kind.from_bundle(read_bundle(file), name)

    def submit(self, requests: Sequence[Request[Result]], request_id: str = "") -> list[Job]:
        for request in requests:
            self._upgrade_inputs(request)
        return submit(self.store, requests, request_id, self.limits or Limits())

    def watch_job(self, job_id: str, cancelled: Event | None = None) -> Iterator[Job]:
        jobs, previous = self.store.jobs, None
        while True:
            revision, job = jobs.revision, jobs.get(job_id)
            if job != previous:
                yield job
            if job.finished:
                return
            previous = job
            if cancelled and cancelled.is_set():
                raise CancelledError("The watch was cancelled.")
            jobs.wait_for_change(revision, _POLL_SECONDS)

    def job_result(self, job_id: str) -> Result:
        with self.store.files.using(lambda: self.store.jobs.result(job_id)) as file:
            job, result = self.store.jobs.get(job_id), Result.read(file)
        with keeping(result):
            job.raise_unless_done()
        return result

    def add_dataset(self, name: str, source: Source, overwrite: bool = False) -> Item:
        return self.receive(self.store.datasets, name, chunks_of(to_file(source, name)), overwrite)

    def receive(
        self, catalogue: Catalogue, name: str, chunks: Iterable[bytes], overwrite: bool = False
    ) -> Item:
        """Store a file that arrives in pieces."""

        def write(stream: BinaryIO) -> None:
            for chunk in chunks:
                self.check_upload_size(stream.tell() + len(chunk))
                stream.write(chunk)

        return self.store.save(catalogue, name, PLAIN_FILE, write, {}, overwrite)

    def check_upload_size(self, size: int) -> None:
        if self.limits and size > self.limits.upload_bytes:
            raise LimitError(f"An upload may have {self.limits.max_upload_mb:,g} MiB at most.")

    def export_model(
        self, name: str, path: str | os.PathLike[str], overwrite: bool = False
    ) -> None:
        with self.exporting(name) as file:
            copy_out(chunks_of(file), path, overwrite)

    @contextmanager
    def exporting(self, name: str) -> Iterator[StoredFile]:
        with self.store.files.using(lambda: self.store.models.file(name)) as file:
            verify_whole(file)
            yield file
