"""A child process, for work that may crash, grow without bound or refuse to be interrupted.

Calls and answers travel as pickles on its standard input and output, which every system has. It
keeps its files in a folder of its own, and ends by itself if its parent dies.
"""

import os
import pickle
import pkgutil
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

import psutil

_POLL_SECONDS = 0.05
_EXIT_SECONDS = 0.3
_PROGRAM = f"from {__name__} import _serve; _serve()"


class ChildDiedError(Exception):
    """The process ended without an answer. A note holds the last that it printed."""


class _Channel:
    """Messages both ways. A thread reads, since Windows cannot wait on a pipe with a timeout."""

    def __init__(self, source: IO[bytes], sink: IO[bytes], at_end: Callable[[], object]) -> None:
        self._sink, self._sending = sink, threading.Lock()
        self._received: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=[source, at_end], daemon=True).start()

    def send(self, *message: Any) -> None:
        # Pickled twice, so that what cannot be loaded fails in `receive` and spoils no stream.
        content = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        with self._sending, suppress(OSError):  # the next read finds out why
            pickle.dump(content, self._sink)
            self._sink.flush()

    def receive(self, seconds: float | None = None) -> Any:
        """Raises queue.Empty after that long, and EOFError once the other side has gone."""
        return pickle.loads(self._received.get(timeout=seconds))

    def _read(self, source: IO[bytes], at_end: Callable[[], object]) -> None:
        with source, suppress(OSError, EOFError, pickle.UnpicklingError):
            while True:
                self._received.put(pickle.load(source))
        at_end()
        self._received.put(b"")


class Child:
    """Serves calls in turn until it is closed.

    `prepare` names a function to run ahead of the first call. With `own_group`, closing the child
    ends what it started even if it has itself crashed by then.
    """

    def __init__(
        self,
        scratch_root: Path | None = None,
        environment: Mapping[str, str] | None = None,
        prepare: str = "",
        own_group: bool = False,
    ) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="ppi-child-", dir=scratch_root)).absolute()
        self._own_group = own_group and hasattr(os, "killpg")
        # A relative folder, because PuLP splits CBC's command line at spaces.
        settings = dict.fromkeys(["TMPDIR", "TMP", "TEMP"], ".")
        settings["PYTHONPATH"] = os.pathsep.join(str(Path(p).absolute()) for p in sys.path)
        with (self.folder / "stderr").open("wb") as errors:
            process: Any = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM, prepare],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=self.folder,
                env={**os.environ, **settings, **(environment or {})},
                process_group=0 if self._own_group else None,
            )
        self._process = process
        self._channel = _Channel(process.stdout, process.stdin, lambda: None)
        self._busy = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def is_idle(self) -> bool:
        """False if it died, or if a call was abandoned: it is then only good for closing."""
        return not self._busy and self._process.poll() is None

    def call(
        self,
        function: str,
        *arguments: Any,
        watch: Callable[[], object] = lambda: None,
        hear: Callable[[Any], object] = lambda news: None,
        reply: Callable[..., Any] | None = None,
    ) -> Any:
        """What `function`, given as "module:name", returns or raises in the child.

        `watch` is called often, and abandons the call by raising. `hear` gets what the function
        says with `tell_parent`, and `reply` answers its `ask_parent`.
        """
        self._busy = True
        self._channel.send(function, arguments)
        while True:
            watch()
            try:
                kind, content = self._channel.receive(_POLL_SECONDS)
            except queue.Empty:
                continue
            except EOFError:
                raise self._death() from None
            if kind == "told":
                hear(content)
            elif kind == "asked":
                self._channel.send(reply and reply(*content))
            else:
                self._busy = False
                if kind == "raised":
                    raise content
                return content

    def memory(self) -> int:
        """The bytes that it and its own children hold, without the libraries that they share."""
        return sum(held.rss - getattr(held, "shared", 0) for held in self._measured("memory_info"))

    def cpu_seconds(self) -> float:
        return sum(times.user + times.system for times in self._measured("cpu_times"))

    def tidy(self) -> None:
        """Remove the files that its calls wrote and nobody took."""
        for path in self.folder.iterdir():
            if path.is_file() and path.name != "stderr":
                path.unlink()

    def close(self) -> None:
        with suppress(OSError):
            self._process.stdin.close()  # its cue to end, and to reap its own children
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
        if self._process.poll() is None:
            _kill(psutil.Process(self._process.pid))
        if self._own_group:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _measured(self, quantity: str) -> Iterator[Any]:
        """Of it and its descendants, any of which may end meanwhile."""
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            for member in process, *process.children(recursive=True):
                with suppress(psutil.Error):
                    yield getattr(member, quantity)()

    def _death(self) -> ChildDiedError:
        code = self._process.wait()
        error = ChildDiedError(
            f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exit code {code}"
        )
        with suppress(OSError):
            error.add_note((self.folder / "stderr").read_text(errors="replace")[-2000:])
        return error


def _kill(process: psutil.Process) -> None:
    """With all that it started. It is frozen first, so that it starts no more."""
    with suppress(psutil.Error):
        process.suspend()
        for child in process.children():
            _kill(child)
    with suppress(psutil.Error):
        process.kill()


# What follows runs in the child.
_parent: _Channel
_asking = threading.Lock()


def tell_parent(news: Any) -> None:
    _parent.send("told", news)


def ask_parent(*question: Any) -> Any:
    """What the call's `reply` returns."""
    with _asking:
        _parent.send("asked", question)
        return _parent.receive()[0]


def _end() -> None:
    """Standard input closes when the parent goes, even by SIGKILL."""
    try:
        # A solver that starts from here on finds no file to read, and ends at once.
        shutil.rmtree(tempfile.gettempdir(), ignore_errors=True)
        for child in (children := psutil.Process().children()):
            _kill(child)
        psutil.wait_procs(children, _EXIT_SECONDS)
    finally:
        os._exit(0)


def _serve() -> None:
    global _parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # what Ctrl-C means is for the parent to say
    # Set outright: tempfile would turn to /tmp if the disk were full.
    tempfile.tempdir = str(Path.cwd())
    # The pipes move out of the way of whatever a library reads or prints.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    _parent = _Channel(source, sink, _end)
    if prepare := sys.argv[1]:
        pkgutil.resolve_name(prepare)()
    while True:
        _answer_next()


def _answer_next() -> None:
    try:
        function, arguments = _parent.receive()
        _parent.send("returned", pkgutil.resolve_name(function)(*arguments))
    except Exception as error:
        try:
            pickle.loads(pickle.dumps(error))
        except Exception:
            error = RuntimeError(f"{type(error).__name__}: {error}")
        _parent.send("raised", error)
