"""What a worker process does with a call."""

import gc
import os
import pickle
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ppi.core.errors import ComputationError, LimitError, PpiError
from ppi.core.runtime import Progress, Runtime, Work, thread_map
from ppi.operations.framework.loaded import LOADED
from ppi.operations.table import OPERATIONS
from ppi_solvers.child import ask_parent, tell_parent

_SECONDS_BETWEEN_REPORTS = 0.3
# Below the server, so that small requests stay quick while jobs fill the cores.
_NICENESS = 10


def prepare() -> None:
    os.nice(_NICENESS)
    gc.disable()  # imports make many objects and no garbage
    OPERATIONS["infer"].request  # noqa: B018  (imports what every job needs, ahead of the first)
    gc.freeze()
    gc.enable()


def answer(work: Work, argument: Any, memory_limit: int, parent_maps: bool) -> Any:
    reported_at, stage = 0.0, ""

    def report(progress: Progress) -> None:
        nonlocal reported_at, stage
        now, is_new = time.monotonic(), progress.stage != stage
        if is_new or now > reported_at + _SECONDS_BETWEEN_REPORTS:
            reported_at, stage = now, progress.stage
            plain = Progress(progress.stage, int(progress.done), int(progress.total))
            tell_parent("progress", plain)

    LOADED.limit = memory_limit // 4
    spread = _map_by_parent if parent_maps else thread_map
    try:
        return work(argument, Runtime(spread, report, memory_limit=memory_limit))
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
    tell_parent("map", pickle.dumps(function), packed)
    for _ in packed:
        yield pickle.loads(ask_parent("next"))


def apply_packed(call: tuple[bytes, bytes], runtime: Runtime) -> bytes:
    """One item of a parent's map, in the worker that it was sent to."""
    function, item = map(pickle.loads, call)
    return pickle.dumps(function(item))
