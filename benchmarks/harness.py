"""Timing and reporting that every benchmark shares."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PPI = str(Path(sys.executable).with_name("ppi"))
Row = dict[str, object]


@dataclass(frozen=True)
class Timing:
    seconds: float
    value: Any = None
    peak_megabytes: float | None = None


def real_data() -> Path:
    folder = os.environ.get("PPI_REAL_DATA")
    if not folder:
        sys.exit("Set PPI_REAL_DATA to the folder of real data (see CONTRIBUTING.md).")
    return Path(folder).resolve()


def chosen_parts(parts: Mapping[str, Any]) -> dict[str, Any]:
    """Those that the arguments name, or all."""
    if not parts.keys() >= set(sys.argv[1:]):
        sys.exit(f"Choose from: {', '.join(parts)}.")
    return {name: parts[name] for name in sys.argv[1:] or parts}


def time_call(call: Callable[[], Any], repeats: int = 1) -> Timing:
    """The quickest of `repeats` calls in this process."""
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        value = call()
        timings.append(Timing(time.perf_counter() - start, value))
    return min(timings, key=lambda timing: timing.seconds)


def time_process(command: Sequence[object], repeats: int = 1) -> Timing:
    """The quickest of `repeats` whole processes, with its standard output and peak memory."""
    return min((_run(command) for _ in range(repeats)), key=lambda timing: timing.seconds)


def _run(command: Sequence[object]) -> Timing:
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile("r") as memory:
        # GNU time, because a direct child's peak would start from this process's own.
        measured = ["time", "--format=%M", f"--output={memory.name}", *map(str, command)]
        start = time.perf_counter()
        done = subprocess.run(measured, stdout=output, stderr=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - start
        if done.returncode:
            raise RuntimeError(f"{' '.join(measured[3:])} failed:\n{done.stderr}")
        output.seek(0)
        return Timing(seconds, output.read().decode(), int(memory.read()) / 1024)


def print_table(title: str, rows: Iterable[Mapping[str, object]]) -> None:
    """A Markdown table, a row as soon as it is measured."""
    print(f"\n## {title}\n")
    for number, row in enumerate(rows):
        if not number:
            print("|", " | ".join(row), "|\n|" + "---|" * len(row))
        print("|", " | ".join(_cell(value) for value in row.values()), "|", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)
