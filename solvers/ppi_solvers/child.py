"""A child process for work that cannot be interrupted, so that it can be killed instead.

The child stays in its parent's process group, keeps its files in a folder of its own, and ends
by itself if the parent dies.
"""

import contextlib
import importlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

import psutil

from ppi_solvers.errors import SolverError
from ppi_solvers.limits import Limits

_POLL_SECONDS = 0.05
# How long after its deadline a solver may take to hand back what it has.
_GRACE_SECONDS = 1.5
_EXIT_SECONDS = 0.3


class Child:
    """Serves one call at a time until it is closed."""

    def __init__(self) -> None:
        self._folder = tempfile.mkdtemp(prefix="ppi-solver-")
        self._connection, far_end = Pipe()
        # A relative folder, because PuLP splits CBC's command line at spaces.
        environment = os.environ | dict.fromkeys(["TMPDIR", "TMP", "TEMP"], ".")
        environment["PYTHONPATH"] = os.pathsep.join(str(Path(p).absolute()) for p in sys.path)
        environment["OPENBLAS_NUM_THREADS"] = "1"
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__, str(far_end.fileno()), self._folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                cwd=self._folder,
                env=environment,
            )

    def call(self, module: str, arguments: tuple[Any, ...], limits: Limits) -> Any:
        """`module.solve(*arguments)`. After any exception the child is only good for closing."""
        try:
            self._connection.send((module, arguments))
            while not self._connection.poll(_POLL_SECONDS):
                if limits.expired() and limits.seconds_left() < -_GRACE_SECONDS:
                    raise TimeoutError
            answer, failure = self._connection.recv()
        except (EOFError, ConnectionError):
            answer, failure = None, "its process died"
        if failure:
            raise SolverError(f"The solver failed: {failure}.")
        return answer

    def close(self) -> None:
        try:
            self._process.communicate(timeout=_EXIT_SECONDS)  # closes its input: its cue to end
        except subprocess.TimeoutExpired:
            _kill_descendants(psutil.Process(self._process.pid))
            self._process.kill()
            self._process.wait()
        self._connection.close()
        shutil.rmtree(self._folder, ignore_errors=True)


def _kill_descendants(process: psutil.Process) -> None:
    descendants = process.children(recursive=True)
    for descendant in descendants:
        with contextlib.suppress(psutil.NoSuchProcess):
            descendant.kill()
    psutil.wait_procs(descendants, _EXIT_SECONDS)


def _end_with_input(folder: str) -> None:
    try:
        sys.stdin.read()
        # A solver that starts from here on finds no file to read, and ends at once.
        shutil.rmtree(folder, ignore_errors=True)
        _kill_descendants(psutil.Process())
    finally:
        os._exit(0)


def _serve(connection: Connection, folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # what Ctrl-C means is for the parent to say
    threading.Thread(target=_end_with_input, args=[folder]).start()
    while True:
        module, arguments = connection.recv()
        try:
            connection.send((importlib.import_module(module).solve(*arguments), None))
        except Exception as error:
            connection.send((None, f"{type(error).__name__}: {error}"))


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])), sys.argv[2])
