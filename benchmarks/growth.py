"""Time and memory against the size of the network, on random shares of mentha's proteins."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import PPI, print_table, real_data, time_process

METHODS = ("evidence", "association", "em", "lpbn", "lpnm")
SHARES = (0.1, 0.22, 0.46, 1.0)


def measure(folder: Path) -> Iterator[dict[str, Any]]:
    human = real_data() / "human"
    whole = pd.read_csv(human / "mentha.tsv.gz", sep="\t")
    proteins = np.random.default_rng(0).permutation(np.unique(whole[["protein_a", "protein_b"]]))
    for share in SHARES:
        kept = proteins[: round(share * len(proteins))]
        network = whole[whole["protein_a"].isin(kept) & whole["protein_b"].isin(kept)]
        network.to_csv(folder / "network.tsv", sep="\t", index=False)
        for method in METHODS:
            files = (folder / "network.tsv", human / "domains.tsv.gz")
            run = time_process([PPI, "infer", *files, "--method", method])
            yield {
                "interactions": len(network),
                "method": method,
                "seconds": run.seconds,
                "peak MB": run.peak_megabytes,
            }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table("Growth with size", measure(Path(folder)))


if __name__ == "__main__":
    main()
