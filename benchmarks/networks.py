"""The real networks, and `ppi infer` on them as a whole process."""

import json
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.harness import PPI, Row, Timing, real_data, time_process

ITO, DIP, HURI, MENTHA = "yeast/ito", "yeast/dip", "human/huri_counts", "human/mentha"


def files_of(network: str, domains: str = "domains") -> tuple[Path, Path]:
    interactions = real_data() / f"{network}.tsv.gz"
    return interactions, interactions.with_name(f"{domains}.tsv.gz")


def tables_of(network: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    interactions, domains = (pd.read_csv(file, sep="\t") for file in files_of(network))
    return interactions, domains


def run_ppi(files: tuple[Path, Path], method: str, repeats: int = 1) -> tuple[Timing, Row]:
    with tempfile.TemporaryDirectory() as folder:
        out, summary = Path(folder, "out.tsv"), Path(folder, "summary.json")
        command = [PPI, "infer", *files, "--method", method, "--out", out, "--summary", summary]
        timings = []
        for _ in range(repeats):
            out.unlink(missing_ok=True)
            summary.unlink(missing_ok=True)
            timings.append(time_process(command))
        return min(timings, key=lambda timing: timing.seconds), json.loads(summary.read_text())
