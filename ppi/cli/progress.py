"""Showing how far the work has come, on standard error and only in a terminal."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ppi.core.runtime import Progress

_SECONDS_BEFORE_BAR = 0.5
_SECONDS_BETWEEN_FRAMES = 0.1


@contextmanager
def progress_shown(stage: str) -> Iterator[Callable[[Progress], None]]:
    """Gives the function to report to. When the block ends, nothing of the bar is left."""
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
