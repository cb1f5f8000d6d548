"""The real networks, and inference on them in this process or as a whole one."""

import json
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.harness import PPI, Row, Timing, real_data, time_process
from ppi.domains.inference import fit_model
from ppi.domains.methods.table import DEFAULT_METHOD
from ppi.domains.network.network import Network
from ppi.domains.network.screen import NetworkOptions, ScreenTables

ITO, DIP, HURI, MENTHA = "yeast/ito", "yeast/dip", "human/huri_counts", "human/mentha"


def files_of(network: str, domains: str = "domains") -> tuple[Path, Path]:
    interactions = real_data() / f"{network}.tsv.gz"
    return interactions, interactions.with_name(f"{domains}.tsv.gz")


def tables_of(network: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    interactions, domains = (pd.read_csv(file, sep="\t") for file in files_of(network))
    return interactions, domains


def one_screen(interactions, domains, options=None, **side_tables):
    screen = ScreenTables(interactions, domains, options=options or NetworkOptions())
    return Network.from_screens([screen], side_tables)


def infer(*tables, method=DEFAULT_METHOD, options=None, network=None, runtime=None, **side_tables):
    """A model from one screen's tidy tables, without the readers."""
    return fit_model(one_screen(*tables, network, **side_tables), method, options, runtime)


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
