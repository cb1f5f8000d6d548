"""Worker processes. A crash or a cancellation costs one of them, and never its parent."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

import psutil

from ppi.core.errors import LimitError, StorageError
from ppi.core.runtime import Progress, Runtime

POLL_SECONDS = 0.1
SCRATCH_PREFIX = "ppi-worker-"
# A worker that is left larger than this by a job is replaced, to give the memory back.
_MAX_IDLE_BYTES = 2**30
_PROGRAM = "from ppi.jobs.child import main; main()"


class WorkerDiedError(Exception):
    """The process ended without an answer."""


class PutOffError(Exception):
    """The call ended through no fault of its own, and should be made again."""


@dataclass(frozen=True)
class Supervision:
    """How a call is watched. `check` is called often, and stops the call by raising."""

    check: Callable[[], None]
    report: Callable[[Progress], None] = lambda progress: None
    memory_limit: int | None = None
    # Spreads a pickled function over pickled items. Without it the worker uses its own threads.
    map: Callable[[bytes, list[bytes]], Iterator[bytes]] | None = None


class Worker:
    def __init__(self, scratch_root: Path | None) -> None:
        self._connection, theirs = Pipe()
        try:
            self._scratch = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX, dir=scratch_root))
            with (self._scratch / "stderr").open("wb") as errors:
                # A group of its own, so that one signal also ends any solver that it started.
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _PROGRAM, str(theirs.fileno())],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=errors,
                    pass_fds=[theirs.fileno()],
                    process_group=0,
                    env=os.environ | dict.fromkeys(["TMPDIR", "TMP"], str(self._scratch)),
                )
        except OSError as error:
            raise StorageError(f"Cannot start a worker: {error.strerror}.") from error
        finally:
            theirs.close()
        self._in_call = False

    @property
    def is_reusable(self) -> bool:
        alive = not self._in_call and self._process.poll() is None
        return alive and self._memory() < _MAX_IDLE_BYTES

    def call(
        self, function: Callable[[Any, Runtime], Any], argument: Any, supervision: Supervision
    ) -> Any:
        memory_limit = supervision.memory_limit or Runtime().memory_limit
        self._in_call = True
        self._send((function, argument, memory_limit, supervision.map is not None))
        mapped: Iterator[bytes] = iter(())
        for kind, *content in self._messages(supervision, memory_limit):
            if kind == "progress":
                supervision.report(*content)
            elif kind == "map" and supervision.map:
                mapped = supervision.map(*content)
            elif kind == "next":
                self._send(next(mapped))
            else:
                break
        self._in_call = False
        if kind == "error":
            raise content[0]
        return content[0]

    def tidy(self) -> None:
        """Remove what the last call wrote and nobody took."""
        for path in self._scratch.iterdir():
            if path.is_file() and path.name != "stderr":
                path.unlink()

    def stop(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()
        self._connection.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _send(self, message: Any) -> None:
        with suppress(ConnectionError):  # the next read finds out why
            self._connection.send(message)

    def _messages(self, supervision: Supervision, memory_limit: int) -> Iterator[tuple[Any, ...]]:
        measured_at = time.monotonic()
        while True:
            supervision.check()
            if time.monotonic() > measured_at + 1:
                measured_at = time.monotonic()
                if self._memory(with_solvers=True) > memory_limit:
                    raise LimitError(
                        f"The job used over {memory_limit / 2**20:,.0f} MiB of memory."
                    )
            if self._connection.poll(POLL_SECONDS):
                try:
                    message = self._connection.recv()
                except (EOFError, OSError):
                    raise self._death() from None
                yield message

    def _memory(self, with_solvers: bool = False) -> int:
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            family = [process, *(process.children(recursive=True) if with_solvers else [])]
            return sum(member.memory_info().rss for member in family)
        return 0

    def _death(self) -> WorkerDiedError:
        code = self._process.wait()
        error = WorkerDiedError(
            f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exit code {code}"
        )
        with suppress(OSError):
            error.add_note((self._scratch / "stderr").read_text(errors="replace")[-2000:])
        return error


class WorkerPool:
    """Keeps workers between calls, since starting one takes longer than a small job."""

    def __init__(self, scratch_root: Path | None = None) -> None:
        self._scratch_root = scratch_root
        self._idle: list[Worker] = []
        self._lock = threading.Lock()

    def warm_up(self) -> None:
        with self._lock, suppress(StorageError):
            if not self._idle:
                self._idle.append(Worker(self._scratch_root))

    @contextmanager
    def borrow(self) -> Iterator[Worker]:
        worker = self._take()
        try:
            yield worker
        finally:
            if worker.is_reusable:
                worker.tidy()
                with self._lock:
                    self._idle.append(worker)
            else:
                worker.stop()
                self.warm_up()

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().stop()

    def _take(self) -> Worker:
        with self._lock:
            while self._idle:
                if (worker := self._idle.pop()).is_reusable:
                    return worker
                worker.stop()
        return Worker(self._scratch_root)
