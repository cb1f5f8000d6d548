"""Waiting for long work, with its progress shown and a Ctrl-C that is obeyed at once."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

from ppi.cli.progress import progress_shown
from ppi.core.runtime import Runtime

Value = TypeVar("Value")
INTERRUPTED = 128 + signal.SIGINT
_SECONDS_TO_CLEAN_UP = 0.8


def interruptibly(work: Callable[[Runtime], Value]) -> Value:
    """Run the work on a thread, because Python handles no signal inside a long native call."""
    outcome: Future[Value] = Future()
    cancelled = threading.Event()

    def run(runtime: Runtime) -> None:
        try:
            outcome.set_result(work(runtime))
        except BaseException as error:
            outcome.set_exception(error)

    try:
        with progress_shown("Starting") as report:
            runtime = Runtime(report=report, cancelled=cancelled)
            thread = threading.Thread(target=run, args=[runtime], daemon=True)
            thread.start()
            while thread.is_alive():  # on Windows, Ctrl-C does not end a wait
                thread.join(0.1)
        return outcome.result()
    except KeyboardInterrupt:
        cancelled.set()
        with suppress(BaseException):
            outcome.result(_SECONDS_TO_CLEAN_UP)
        _stop_children()
        print("Interrupted.", file=sys.stderr, flush=True)
        # An ordinary exit would wait for the threads that are still computing.
        os._exit(INTERRUPTED)


def _stop_children() -> None:
    import psutil

    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
