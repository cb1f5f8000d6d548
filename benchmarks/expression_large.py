"""Time and peak memory of the expression commands on a large matrix, locally and over gRPC."""

import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil

from benchmarks.harness import PPI, time_process
from benchmarks.serving import ServerProcess
from ppi.formats.writing import write_table

GENES, SAMPLES = 50_000, 1_000


def write_study(folder: Path) -> tuple[Path, Path]:
    """Raw intensities as TSV, with fifty genes raised in one class."""
    classes = np.arange(SAMPLES) % 2
    logs = np.random.default_rng(0).normal(8, 1, (SAMPLES, GENES))
    logs[:, :50] += 0.5 * classes[:, None]
    samples = [f"S{number}" for number in range(SAMPLES)]
    genes = pd.Index([f"G{number}" for number in range(GENES)], name="gene")
    matrix, labels = folder / "matrix.tsv", folder / "labels.tsv"
    write_table(pd.DataFrame(np.exp2(logs).round(2).T, genes, samples, copy=False), matrix)
    write_table(pd.DataFrame({"sample": samples, "label": classes}), labels)
    return matrix, labels


@contextmanager
def watched(server: ServerProcess) -> Iterator[list[float]]:
    """Samples, in MB, of the memory of the server and its workers together."""
    sizes, ended = [0.0], threading.Event()

    def watch() -> None:
        while not ended.wait(0.02):
            with suppress(psutil.NoSuchProcess):
                processes = [psutil.Process(server.process.pid), *server.workers()]
                sizes.append(sum(process.memory_info().rss for process in processes) / 2**20)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield sizes
    finally:
        ended.set()
        watcher.join()


def measure() -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        matrix, labels = write_study(folder)
        output = ["--out", folder / "out.parquet", "--overwrite"]
        for arguments in (
            ["normalize", matrix],
            *([c, matrix, labels] for c in ("select", "classify")),
        ):
            command = [PPI, "expression", *arguments, *output]
            local = time_process(command)
            with ServerProcess(folder / f"{arguments[0]}-home") as server, watched(server) as sizes:
                os.environ["PPI_TOKEN"] = server.token
                remote = time_process([*command, "--server", server.address])
            yield {
                "Command": arguments[0],
                "Local (s)": local.seconds,
                "Local (MB)": local.peak_megabytes,
                "gRPC (s)": remote.seconds,
                "Client (MB)": remote.peak_megabytes,
                "Server and worker (MB)": max(sizes),
            }
