"""Waiting for long work, with its progress shown and a Ctrl-C that is obeyed at once."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from ppi.core.runtime import Progress, Runtime

Value = TypeVar("Value")
INTERRUPTED = 128 + signal.SIGINT
_SECONDS_TO_CLEAN_UP = 0.8
_SECONDS_BEFORE_BAR = 0.5
_SECONDS_BETWEEN_FRAMES = 0.1


def interruptibly(work: Callable[[Runtime], Value]) -> Value:
    """Run the work on a thread, because Python handles no signal inside a long native call."""
    cancelled, ended = threading.Event(), SimpleQueue[Any]()
    try:
        with progress_shown("Starting") as report:
            runtime = Runtime(report=report, cancelled=cancelled)
            outcome = ThreadPoolExecutor(1).submit(work, runtime)
            outcome.add_done_callback(ended.put)
            wait_for_item(ended)
        return outcome.result()
    except KeyboardInterrupt:
        cancelled.set()
        with suppress(BaseException):
            outcome.result(_SECONDS_TO_CLEAN_UP)
        _stop_children()
        print("Interrupted.", file=sys.stderr, flush=True)
        # An ordinary exit would wait for the threads that are still computing.
        os._exit(INTERRUPTED)


def wait_for_item(queue: SimpleQueue[Any]) -> None:
    """A wait that a signal may break into at any point, which would spoil an Event's lock."""
    while True:
        # Briefly, since Ctrl-C on Windows, or a signal that another thread took, is seen on waking.
        with suppress(Empty):
            queue.get(timeout=0.1)
            return


def _stop_children() -> None:
    import psutil

    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()


@contextmanager
def progress_shown(stage: str) -> Iterator[Callable[[Progress], None]]:
    """Gives the function to report to. A terminal shows a bar on standard error meanwhile."""
    latest, ended = [Progress(stage)], threading.Event()

    def show() -> None:
        if sys.stderr.isatty() and not ended.wait(_SECONDS_BEFORE_BAR):
            _draw(lambda: latest[0], ended)

    painter = threading.Thread(target=show, daemon=True)
    painter.start()
    try:
        yield lambda progress: latest.__setitem__(0, progress)
    finally:
        ended.set()
        painter.join()


def _draw(latest: Callable[[], Progress], ended: threading.Event) -> None:
    """A stage of unknown length gets no percentage. A dumb terminal gets a line for each stage."""
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    console = Console(stderr=True)
    bar = progress.Progress(
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True)),
        progress.BarColumn(20),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[left]}"),
        console=console,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        disable=console.is_dumb_terminal,
    )
    bar.add_task("", total=None, left="")
    [task] = bar.tasks
    first, started = Progress(), 0.0
    with bar:
        console.show_cursor()  # or a killed or suspended command would leave it hidden
        while not ended.is_set():
            now, clock = latest(), bar.get_time()
            if now.stage != first.stage and console.is_dumb_terminal:
                print(f"{now.stage}...", file=sys.stderr)
            if now.stage != first.stage or now.done < task.completed:
                first, started = now, clock
            if 0 < now.total <= now.done:  # complete, and what runs next has not yet reported
                now = Progress("Working", now.done)
            task.description, task.completed, task.total = now.stage, now.done, now.total or None
            task.fields["left"] = _time_left(first, now, clock - started)
            bar.refresh()
            ended.wait(_SECONDS_BETWEEN_FRAMES)


def _time_left(first: Progress, now: Progress, seconds: float) -> str:
    """At the stage's pace so far, once that has been seen for a while."""
    if seconds < 5 or not first.done < now.done < now.total:
        return ""
    left = seconds * (now.total - now.done) / (now.done - first.done)
    return f"about {left / 60:.0f} min left" if left > 90 else f"about {left:.0f} s left"
