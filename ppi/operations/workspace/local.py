"""The workspace of this process. A server's is built on it."""

import functools
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ppi.core.errors import CancelledError, keeping
from ppi.core.runtime import Runtime, Work
from ppi.formats.source import File, Source
from ppi.operations.framework import Context, Request, Response, Result, SavingRequest
from ppi.operations.framework.kinds import Kind, Product, Value
from ppi.operations.framework.sources import chunks_of, copy_out, to_file
from ppi.operations.workspace.base import Workspace
from ppi.operations.workspace.limits import MEBIBYTE, Limits
from ppi.operations.workspace.naming import find_stored, refit, stored_names, usable_file
from ppi.operations.workspace.submission import submit
from ppi.store.bundle import read_bundle, verify_whole, write_bundle
from ppi.store.catalogue import PLAIN_FILE, Item
from ppi.store.files import StoredFile
from ppi.store.jobs import Job
from ppi.store.store import Store, home_folder

_POLL_SECONDS = 0.25


class LocalWorkspace(Workspace):
    """Works in this process, and saves under `home`: by default $PPI_HOME."""

    def __init__(
        self, home: str | os.PathLike[str] | None = None, limits: Limits | None = None
    ) -> None:
        self._home, self.limits = home, limits
        self._refitting = threading.Lock()

    @functools.cached_property
    def store(self) -> Store:
        most = int(self.limits.max_storage_mb * MEBIBYTE) if self.limits else None
        return Store(home_folder(self._home), most)

    def run(self, request: Request[Response], runtime: Runtime | None = None) -> Response:
        with self._with_files(request) as ready:
            return self._execute(ready, self._context(runtime))

    def refitted(self, file: StoredFile, runtime: Runtime) -> File:
        """What to read in a stored file's place: its new fit, if it needs one."""
        if usable := usable_file(file):
            return usable
        with self._refitting:  # another thread may be making this very one
            return usable_file(file) or self._run_long(functools.partial(refit, file), runtime)

    def save(self, product: Product[Any], name: str, overwrite: bool = False) -> Item:
        kind, catalogue = product.kind, product.kind.catalogue_in(self.store)
        write = functools.partial(write_bundle, product.bundle())
        return catalogue.save(name, kind.name, write, product.details(), overwrite)

    def load(self, kind: Kind[Value], name: str) -> Value:
        catalogue = kind.catalogue_in(self.store)
        with self.store.files.using(lambda: catalogue.file(name, kind.name)) as file:
            return kind.from_bundle(read_bundle(self.refitted(file, Runtime())), name)

    def submit(
        self,
        requests: Sequence[Request[Result]],
        request_id: str = "",
        runtime: Runtime | None = None,
    ) -> list[Job]:
        return submit(self.store, requests, request_id, self.limits or Limits(), runtime)

    def watch_job(self, job_id: str, cancelled: threading.Event | None = None) -> Iterator[Job]:
        jobs, previous = self.store.jobs, None
        while True:
            revision, job = jobs.revision, jobs.get(job_id)
            if job != previous:
                yield (previous := job)
            if job.finished:
                return
            self._check_watch(job_id, cancelled)
            jobs.wait_for_change(revision, _POLL_SECONDS)

    def job_result(self, job_id: str, runtime: Runtime | None = None) -> Result:
        (runtime or Runtime()).step("Loading the result")
        with self.store.files.using(lambda: self.store.jobs.result(job_id)) as file:
            job, result = self.store.jobs.get(job_id), Result.read(file)
        with keeping(result):
            job.raise_unless_done()
        return result

    def add_dataset(
        self, name: str, source: Source, overwrite: bool = False, runtime: Runtime | None = None
    ) -> Item:
        chunks = chunks_of(to_file(source, name), runtime)
        return self.store.datasets.save(name, PLAIN_FILE, chunks, {}, overwrite)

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

    def _context(self, runtime: Runtime | None) -> Context:
        runtime = runtime or Runtime(memory_limit=(self.limits or Limits()).job_memory_bytes)
        return Context(runtime, lambda: self.store, self.refitted)

    @contextmanager
    def _with_files(self, request: Request[Response]) -> Iterator[Request[Response]]:
        """The request with stored files in place of their names. Without any, no store is made."""
        if not (names := stored_names(request)):
            yield request
            return
        with self.store.files.using(lambda: find_stored(names, self.store)) as files:
            yield request.with_inputs(files)

    def _execute(self, request: Request[Response], context: Context) -> Response:
        if not isinstance(request, SavingRequest) or request.save is None:
            return request.execute(context)
        request.saves.catalogue_in(self.store).check_free(request.save, request.overwrite)
        result: Any = request.execute(context)
        context.runtime.step(f"Saving {request.save}")
        with keeping(result):
            self.save(result.product, request.save, request.overwrite)
        return result

    def _check_watch(self, job_id: str, cancelled: threading.Event | None) -> None:
        if cancelled and cancelled.is_set():
            raise CancelledError("The watch was cancelled.")

    def _run_long(self, work: Work, runtime: Runtime) -> Any:
        """Work that a server keeps out of its own process."""
        return work(runtime)
