"""What a worker process does. A job there has no store and no names: only files in and out."""

import dataclasses
import gc
import os
import pickle
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ppi.core.errors import ComputationError, LimitError, PpiError, StorageError
from ppi.core.files import atomic_write
from ppi.core.methods import options_by_name
from ppi.core.options import describe
from ppi.core.runtime import Progress, Runtime, Work, thread_map
from ppi.formats.source import File
from ppi.operations.framework import Context, Request
from ppi.operations.framework.loaded import LOADED
from ppi.operations.table import OPERATIONS, operation_named
from ppi.store.bundle import Bundle, write_bundle
from ppi_solvers.child import ask_parent, tell_parent

_SECONDS_BETWEEN_REPORTS = 0.3
# Below the server, so that small requests stay quick while jobs fill the cores.
_NICENESS = 10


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
    result = request.execute(Context(runtime))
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
    known = {*request.shared_options(), *(i.name for i in describe(request, "text", "attachment"))}
    values = {name: queued[name] for name in known & queued.keys()}
    for info in describe(request, "method_options"):
        own = queued.get(info.name, {})
        values[info.name] = {name: own[name] for name in options_by_name(info.subject) & own.keys()}
    return request.from_flat(**values, **task.inputs)


def _write(bundle: Bundle) -> Path:
    path = Path(tempfile.gettempdir(), bundle.kind)
    with atomic_write(path) as stream:
        write_bundle(bundle, stream)
    return path


def prepare() -> None:
    os.nice(_NICENESS)
    gc.disable()  # imports make many objects and no garbage
    OPERATIONS["infer"].request  # noqa: B018  (imports what every job needs, ahead of the first)
    gc.freeze()
    gc.enable()


def answer(work: Work, memory_limit: int, parent_maps: bool) -> Any:
    reported_at, stage = 0.0, ""

    def report(progress: Progress) -> None:
        nonlocal reported_at, stage
        now, is_new = time.monotonic(), progress.stage != stage
        if is_new or now > reported_at + _SECONDS_BETWEEN_REPORTS:
            reported_at, stage = now, progress.stage
            tell_parent(Progress(progress.stage, int(progress.done), int(progress.total)))

    LOADED.limit = memory_limit // 4
    spread = _map_by_parent if parent_maps else thread_map
    try:
        return work(Runtime(spread, report, memory_limit=memory_limit))
    except PpiError:
        raise
    except MemoryError:
        raise LimitError("The job needs more memory than there is.") from None
    except Exception as error:
        # Its text may hold the server's paths, so that goes to the log alone.
        fault = ComputationError(f"A fault in ppi ({type(error).__name__}); see the server's log.")
        fault.add_note(traceback.format_exc())
        raise fault from None


def _map_by_parent(function: Callable[[Any], Any], items: Iterable[Any], /) -> Iterator[Any]:
    """The parent passes the items on as bytes, and imports nothing."""
    packed = [pickle.dumps(item) for item in items]
    return map(pickle.loads, ask_parent(pickle.dumps(function), packed))


def apply_packed(function: bytes, item: bytes, runtime: Runtime) -> bytes:
    """One item of a parent's map, in the worker that it was sent to."""
    return pickle.dumps(pickle.loads(function)(pickle.loads(item)))
