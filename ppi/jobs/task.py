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
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.operations.framework.context import Context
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
    request = operation_named(task.operation).request.from_flat(**task.options, **task.inputs)
    result = request.execute(Context(runtime, _no_store))
    runtime.step("Saving")
    written = _write(result.bundle())
    if task.options.get("save") is None:
        return TaskOutput(written)
    product = result.product
    bundle = product.bundle()
    try:
        return TaskOutput(written, _write(bundle), product.kind.name, product.details())
    except StorageError as error:
        return TaskOutput(written, product_error=error)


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
