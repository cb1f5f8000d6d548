"""A job as a worker sees it: no store and no names, only files in and files out."""

import dataclasses
import tempfile
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from ppi.core.errors import StorageError
from ppi.core.files import storage_errors, write_through
from ppi.core.methods import options_by_name
from ppi.core.options import describe
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import fields_of
from ppi.operations.framework.request import Request
from ppi.operations.table import operation_named
from ppi.store.bundle import Bundle, write_bundle


@dataclass(frozen=True)
class Task:
    operation: str
    options: Mapping[str, Any]
    inputs: Mapping[str, File]


@dataclass(frozen=True)
class TaskOutput:
    """Bundles in the worker's scratch folder, or their bytes once they have left its machine."""

    result: Path | bytes
    # The model or the like, if the request asked to save one.
    product: Path | bytes | None = None
    kind: str = ""
    details: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    # Why it could not be written.
    product_error: StorageError | None = None


def perform(task: Task, runtime: Runtime) -> TaskOutput:
    request = _request_of(task)
    result = request.execute(Context(runtime, _no_store))
    runtime.step("Saving the result")
    written = _write(result.bundle())
    if task.options.get("save") is None:
        return TaskOutput(written)
    product = result.product
    runtime.step(f"Saving {task.options['save']}")
    bundle = product.bundle()
    try:
        return TaskOutput(written, _write(bundle), product.kind.name, product.details())
    except StorageError as error:
        return TaskOutput(written, product_error=error)


def _request_of(task: Task) -> Request[Any]:
    """An earlier release may have queued it, so options that no longer exist are left out."""
    request, queued = operation_named(task.operation).request, task.options
    groups = [info.subject for info in fields_of(request, "group")]
    known = {info.name for options in (request, *groups) for info in describe(options)}
    known |= {info.name for info in fields_of(request, "text", "attachment")}
    values = {name: queued[name] for name in known & queued.keys()}
    for info in fields_of(request, "method_options"):
        own = queued.get(info.name, {})
        values[info.name] = {name: own[name] for name in options_by_name(info.subject) & own.keys()}
    return request.from_flat(**values, **task.inputs)


def _write(bundle: Bundle) -> Path:
    path = Path(tempfile.gettempdir(), uuid.uuid4().hex)
    try:
        with storage_errors(f"the {bundle.kind}"), write_through(path) as stream:
            write_bundle(bundle, stream)
    except StorageError:
        path.unlink(missing_ok=True)
        raise
    return path


def _no_store() -> NoReturn:
    raise RuntimeError("An operation that runs as a job cannot use the store.")
