"""The program that a worker process runs: one call after another, until its parent goes."""

import contextlib
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection
from typing import Any

from ppi.core.errors import ComputationError, LimitError, PpiError
from ppi.core.runtime import Progress, Runtime, thread_map
from ppi.operations.table import OPERATIONS

_SECONDS_BETWEEN_REPORTS = 0.3
# Below the server, so that small requests stay quick while jobs fill the cores.
_NICENESS = 10


class _Parent:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._sending = threading.Lock()
        self._reported_at = 0.0

    def send(self, *message: Any) -> None:
        with self._sending:
            self._connection.send(message)

    def report(self, progress: Progress) -> None:
        if (now := time.monotonic()) > self._reported_at + _SECONDS_BETWEEN_REPORTS:
            self._reported_at = now
            self.send("progress", Progress(progress.stage, int(progress.done), int(progress.total)))

    def map(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """Have the parent spread the items. It passes them on as bytes, and imports nothing."""
        packed = [pickle.dumps(item) for item in items]
        self.send("map", pickle.dumps(function), packed)
        for _ in packed:
            self.send("next")
            yield pickle.loads(self._connection.recv())

    def serve(self) -> None:
        while True:
            self._answer(*self._connection.recv())

    def _answer(self, function: Any, argument: Any, memory_limit: int, parent_maps: bool) -> None:
        self._reported_at = 0.0
        spread = self.map if parent_maps else thread_map
        try:
            self.send(
                "done", function(argument, Runtime(spread, self.report, memory_limit=memory_limit))
            )
        except PpiError as error:
            self.send("error", error)
        except MemoryError:
            self.send("error", LimitError("The job needs more memory than there is."))
        except Exception as error:
            # Its text may hold the server's paths, so that goes to the log alone.
            fault = ComputationError(
                f"A fault in ppi ({type(error).__name__}); see the server's log."
            )
            fault.add_note(traceback.format_exc())
            self.send("error", fault)


def apply_packed(call: tuple[bytes, bytes], runtime: Runtime) -> bytes:
    """One item of `_Parent.map`, in the worker that it was sent to."""
    function, item = map(pickle.loads, call)
    return pickle.dumps(function(item))


def _die_with_parent() -> None:
    """Standard input closes when the parent goes, even by SIGKILL."""
    os.read(sys.stdin.fileno(), 1)
    shutil.rmtree(tempfile.gettempdir(), ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    os.nice(_NICENESS)
    # Set outright: tempfile would turn to /tmp if the disk were full.
    tempfile.tempdir = os.environ["TMPDIR"]
    guard = threading.Thread(target=_die_with_parent, daemon=True)
    guard.start()
    OPERATIONS["infer"].request  # noqa: B018  (imports what every job needs, ahead of the first)
    with contextlib.suppress(EOFError, ConnectionError):
        _Parent(Connection(int(sys.argv[1]))).serve()
    guard.join()
