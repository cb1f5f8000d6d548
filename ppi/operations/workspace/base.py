"""The one interface that commands, the page and programs use, here or on a server."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from threading import Event

from ppi.core.runtime import Runtime
from ppi.formats.source import Source
from ppi.operations.framework import Request, Response, Result
from ppi.operations.workspace.calls import Calls
from ppi.store.catalogue import Item
from ppi.store.jobs import Job


class Workspace(Calls, ABC):
    """Runs requests, and keeps models, data sets and jobs."""

    @abstractmethod
    def run(self, request: Request[Response], runtime: Runtime | None = None) -> Response:
        """Do the work and wait for it. `runtime` hears of progress and can cancel."""

    @abstractmethod
    def submit(
        self,
        requests: Sequence[Request[Result]],
        request_id: str = "",
        runtime: Runtime | None = None,
    ) -> list[Job]:
        """Queue all of the requests or none. A retry with the same id gets the same jobs."""

    @abstractmethod
    def watch_job(self, job_id: str, cancelled: Event | None = None) -> Iterator[Job]:
        """The job now and after each change, until it ends. `cancelled` ends only the watch."""

    @abstractmethod
    def job_result(self, job_id: str, runtime: Runtime | None = None) -> Result:
        """A finished job's result, or its error raised."""

    @abstractmethod
    def add_dataset(
        self, name: str, source: Source, overwrite: bool = False, runtime: Runtime | None = None
    ) -> Item:
        """Store a file or table, to be used as `Dataset(name)`."""

    @abstractmethod
    def export_model(
        self, name: str, path: str | os.PathLike[str], overwrite: bool = False
    ) -> None:
        """Write a saved model or classifier to a file that `import_model` takes."""

    def wait_for_job(self, job_id: str, runtime: Runtime | None = None) -> Job:
        """The job once it has ended, well or not."""
        for job in self.watch_job(job_id, runtime.cancelled if runtime else None):
            if runtime:
                runtime.step(**vars(job.status))
        return job
