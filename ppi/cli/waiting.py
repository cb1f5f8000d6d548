"""Waiting for long work: a progress bar, and a Ctrl-C that is obeyed at once."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import TypeVar

from ppi.core.runtime import Progress, Runtime

Value = TypeVar("Value")
_SECONDS_BEFORE_BAR = 0.5
_SECONDS_TO_CLEAN_UP = 0.8


def interruptibly(work: Callable[[Runtime], Value]) -> Value:
    """Run the work on a thread, because Python handles no signal inside a long native call."""
    latest = [Progress("Starting")]
    runtime = Runtime(report=lambda progress: latest.__setitem__(0, progress))
    outcome: Future[Value] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(runtime))
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    try:
        with _termination_as_interrupt():
            thread.start()
            thread.join(_SECONDS_BEFORE_BAR)
            if thread.is_alive() and sys.stderr.isatty():
                _show_bar(thread, lambda: latest[0])
            while thread.is_alive():  # on Windows, Ctrl-C does not end a wait
                thread.join(0.1)
            return outcome.result()
    except KeyboardInterrupt:
        runtime.cancelled.set()
        with suppress(BaseException):
            outcome.result(_SECONDS_TO_CLEAN_UP)
        _stop_children()
        print("Interrupted.", file=sys.stderr, flush=True)
        # An ordinary exit would wait for the threads that are still computing.
        os._exit(128 + signal.SIGINT)


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _show_bar(thread: threading.Thread, latest: Callable[[], Progress]) -> None:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        bar.add_task("")
        [task] = bar.tasks
        while thread.is_alive():
            now = latest()
            task.description, task.completed, task.total = now.stage, now.done, now.total or None
            thread.join(0.1)


def _stop_children() -> None:
    import psutil

    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
