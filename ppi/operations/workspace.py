"""The one interface that commands, the page and programs use, here or on a server."""

from __future__ import annotations

import inspect
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from threading import Event
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ppi.core.runtime import Runtime
from ppi.operations.table import OPERATIONS

if TYPE_CHECKING:
    from ppi.formats.source import Source
    from ppi.operations import datasets, domain_pairs, jobs, listing, models  # noqa: F401
    from ppi.operations.request import Request
    from ppi.operations.result import Result
    from ppi.store.jobs import Job
    from ppi.store.shelf import Item

Response = TypeVar("Response")


class _Call(Generic[Response]):
    """A method that runs the operation of its name, and takes that command's flags as keywords."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._operation = OPERATIONS[name]

    def __get__(self, workspace: Workspace, owner: type) -> Callable[..., Response]:
        if workspace is None:
            return self  # type: ignore[return-value]
        request = self._operation.request

        def call(*arguments: Any, runtime: Runtime | None = None, **options: Any) -> Response:
            return workspace.run(request.from_flat(*arguments, **options), runtime)

        call.__name__, call.__doc__ = self._operation.name, inspect.getdoc(request)
        call.__wrapped__ = request  # type: ignore[attr-defined]  # help() shows its fields
        return call


class Workspace(ABC):
    """Runs requests, and keeps models, data sets and jobs."""

    infer = _Call["Result"]()
    predict = _Call["Result"]()
    screen = _Call["Result"]()
    evaluate = _Call["Result"]()
    simulate = _Call["Result"]()
    example = _Call["Result"]()
    download = _Call["Result"]()
    lookup = _Call["Result"]()
    explain_pair = _Call["Result"]()
    lookup_domain = _Call["Result"]()
    search_proteins = _Call["Result"]()
    normalize = _Call["Result"]()
    select_genes = _Call["Result"]()
    classify = _Call["Result"]()
    apply_classifier = _Call["Result"]()
    reduce = _Call["Result"]()
    cluster = _Call["Result"]()
    distances = _Call["Result"]()
    enrich = _Call["Result"]()
    add_gene_sets = _Call["Result"]()
    enrich_clusters = _Call["Result"]()
    enrich_selection = _Call["Result"]()
    enrich_partners = _Call["Result"]()
    enrich_domains = _Call["Result"]()
    link_genes = _Call["Result"]()
    list_methods = _Call["listing.MethodList"]()
    list_solvers = _Call["listing.SolverList"]()
    list_models = _Call["models.ModelPage"]()
    get_model = _Call["models.ModelDetails"]()
    list_domain_pairs = _Call["domain_pairs.DomainPairPage"]()
    import_model = _Call["Result"]()
    delete_model = _Call["Item"]()
    list_datasets = _Call["datasets.DatasetPage"]()
    delete_dataset = _Call["Item"]()
    list_jobs = _Call["jobs.JobPage"]()
    get_job = _Call["Job"]()
    cancel_job = _Call["Job"]()
    clear_jobs = _Call["jobs.Cleared"]()

    @abstractmethod
    def run(self, request: Request[Response], runtime: Runtime | None = None) -> Response:
        """Do the work and wait for it. `runtime` hears of progress and can cancel."""

    @abstractmethod
    def submit(self, requests: Sequence[Request[Result]], request_id: str = "") -> list[Job]:
        """Queue all of the requests or none. A retry with the same id gets the same jobs."""

    @abstractmethod
    def watch_job(self, job_id: str, cancelled: Event | None = None) -> Iterator[Job]:
        """The job now and after each change, until it ends. `cancelled` ends only the watch."""

    @abstractmethod
    def job_result(self, job_id: str) -> Result:
        """A finished job's result, or its error raised."""

    @abstractmethod
    def add_dataset(self, name: str, source: Source, overwrite: bool = False) -> Item:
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
