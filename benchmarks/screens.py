"""The default method as whole processes: on real networks, and on many screens at once.

Usage: python -m benchmarks.screens [networks] [many]
"""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from distributed import LocalCluster

import ppi
from benchmarks.harness import PPI, Row, chosen_parts, print_table, time_call, time_process
from benchmarks.networks import DIP, HURI, MENTHA, files_of, tables_of
from benchmarks.serving import ServerProcess

SCREENS, INTERACTIONS = 8, 200_000


def networks(folder: Path) -> Iterator[Row]:
    """Seconds and peak megabytes"""
    for name in (DIP, HURI, MENTHA):
        program = ["env", f"PPI_HOME={folder}", PPI]
        commands = {
            "infer": ["infer", *files_of(name), "--save", "model"],
            "interfaces": ["interfaces", "model"],
            "screen": ["screen", "model"],
        }
        row: Row = {"Network": name}
        for title, words in commands.items():
            timing = time_process([*program, *words, "--out", folder / "out.tsv", "--overwrite"])
            row[title] = f"{timing.seconds:.1f} s, {timing.peak_megabytes:,.0f} MB"
        yield row


def many(folder: Path) -> Iterator[Row]:
    """Samples of mentha under other names, as organisms that share their domains"""
    interactions, domains = tables_of(MENTHA)
    files = []
    for number in range(SCREENS):
        sample = interactions.sample(INTERACTIONS, random_state=number)
        ends = {end: f"S{number}_" + sample[end] for end in ("protein_a", "protein_b")}
        files.append([folder / f"{kind}{number}.tsv" for kind in ("interactions", "domains")])
        sample.assign(**ends).to_csv(files[-1][0], sep="\t", index=False)
        renamed = domains.assign(protein=f"S{number}_" + domains["protein"])
        renamed.to_csv(files[-1][1], sep="\t", index=False)
    for count in (1, SCREENS):
        further = [word for pair in files[1:count] for word in ("--with", *pair)]
        out = ["--out", folder / "out.tsv", "--overwrite"]
        timing = time_process([PPI, "infer", *files[0], *further, *out])
        yield {"Screens": count, "Seconds": timing.seconds, "MB": timing.peak_megabytes}
    pairs = pd.concat(pd.read_csv(listed, sep="\t", nrows=20_000) for listed, _ in files)
    # Another partner from the same screen, so that most pairs are unlisted.
    pairs = pairs[["protein_a"]].assign(protein_b=np.roll(pairs["protein_b"], 1))
    seconds = on_cluster(files, pairs, folder)
    yield {"Screens": f"{SCREENS}, on Dask, with the same model", "Seconds": seconds, "MB": None}


def on_cluster(files: list[list[Path]], pairs: pd.DataFrame, folder: Path) -> float:
    """Fails unless the domain pairs, and the predictions for these pairs, equal the local ones."""
    settings = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        ServerProcess(folder / "server", "--scheduler", cluster.scheduler_address) as server,
    ):
        remote = time_call(lambda: server.client.infer(*files[0], with_=files[1:], save="many"))
        predicted = server.client.predict("many", pairs).table
        if not any("run_item" in kind for kind in cluster.scheduler.task_prefixes):
            sys.exit("The screens were not spread over the cluster.")
    local = ppi.infer(*files[0], with_=files[1:])
    same = partial(pd.testing.assert_frame_equal, check_exact=True, check_dtype=False)
    same(remote.value.table, local.domain_pairs)
    same(predicted, ppi.predict(local, pairs).table)
    return remote.seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in chosen_parts({"networks": networks, "many": many}).values():
            print_table(part.__doc__, part(Path(scratch)))
