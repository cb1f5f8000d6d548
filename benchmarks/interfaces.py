"""Every feature by Python, the command line and gRPC, on simulated inputs of three sizes.

Arguments choose sizes (tiny, usual, large) and features (by any word of their name).
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import ppi
from benchmarks.harness import PPI, print_table, time_call, time_process
from benchmarks.serving import ServerProcess
from ppi.cli.flags import flag_name
from ppi.operations.table import OPERATIONS

SAMPLES = 60


@dataclass(frozen=True)
class Size:
    proteins: int
    pairs: int
    genes: int
    sets: int


SIZES = {
    "tiny": Size(proteins=100, pairs=10, genes=100, sets=20),
    "usual": Size(proteins=2000, pairs=100_000, genes=2000, sets=2000),
    "large": Size(proteins=20_000, pairs=1_000_000, genes=20_000, sets=20_000),
}


def write_inputs(size: Size, folder: Path) -> dict[str, Path]:
    random = np.random.default_rng(7)
    made = ppi.simulate(proteins=size.proteins, strengths=True, stickiness=1, seed=7)
    proteins = made.tables["domains"]["protein"].unique()
    genes = [f"G{number}" for number in range(size.genes)]
    samples = [f"S{number}" for number in range(SAMPLES)]
    labels = np.arange(SAMPLES) % 2
    values = random.normal(8, 1, (size.genes, SAMPLES))
    values[:20] += 1.5 * labels
    members = size.sets * 40
    tables = {
        "interactions": made.table,
        "domains": made.tables["domains"],
        "pairs": pd.DataFrame(
            random.choice(proteins, (size.pairs, 2)), columns=["protein_a", "protein_b"]
        ),
        "solved": made.table.iloc[::20, :2],
        "matrix": pd.DataFrame(values.round(4), pd.Index(genes, name="gene"), samples),
        "labels": pd.DataFrame({"sample": samples, "label": np.where(labels, "ill", "well")}),
        "genes": pd.DataFrame({"gene": genes[: size.genes // 20]}),
        "id_map": pd.DataFrame({"gene": genes, "protein": proteins[: size.genes]}),
        "sets": pd.DataFrame(
            {
                "term": [f"T{number % size.sets}" for number in range(members)],
                "gene": random.choice(genes, members),
            }
        ),
    }
    for name, table in tables.items():
        ppi.write_table(table, folder / f"{name}.tsv")
    return {name: folder / f"{name}.tsv" for name in tables}


def features(files: dict[str, Path], size: Size, saved: str) -> Iterator[tuple[str, list, dict]]:
    """Each operation with its arguments and options. `saved` prefixes the saved things' names."""
    network, study = [files["interactions"], files["domains"]], [files["matrix"], files["labels"]]
    first, second = pd.read_csv(network[0], sep="\t").iloc[0, :2]
    model, library = f"{saved} model", {"library": f"{saved} sets"}
    yield "simulate", [], {"proteins": size.proteins}
    for method in ("evidence", "em", "lpnm"):
        yield "infer", network, {"method": method}
    yield "infer", network, {"method": "lpbn", "time_limit": 20}
    yield "update", [model], {"structures": files["solved"]}
    yield "evaluate", network, {}
    yield "predict", [model, files["pairs"]], {}
    yield "screen", [model], {}
    yield "interfaces", [model], {}
    domains = pd.read_csv(network[1], sep="\t").set_index("protein")["domain"]
    yield "variants", [model, first], {"without": domains[[first]].iloc[0]}
    yield "lookup", [model, first], {}
    yield "explain_pair", [model, first, second], {}
    yield "search_proteins", [model, first[:-1]], {}
    yield "normalize", study[:1], {}
    yield "select_genes", study, {}
    yield "check_samples", study, {}
    yield "classify", study, {}
    yield "apply_classifier", [f"{saved} classifier", files["matrix"]], {}
    yield "reduce", study[:1], {}
    yield "cluster", study[:1], {}
    yield "enrich", [files["genes"]], library
    yield "enrich_selection", study, library
    yield "link_genes", [model, *study], {"id_map": files["id_map"]}


def measure(server: ServerProcess, folder: Path, words: list[str]) -> Iterator[dict[str, Any]]:
    for size_name in [word for word in words if word in SIZES] or SIZES:
        size = SIZES[size_name]
        files = write_inputs(size, folder)
        ppi.infer(files["interactions"], files["domains"], save=f"{size_name} model")
        ppi.classify(files["matrix"], files["labels"], save=f"{size_name} classifier")
        ppi.add_gene_sets(sets=files["sets"], save=f"{size_name} sets")
        for name, arguments, options in features(files, size, size_name):
            operation = OPERATIONS[name]
            title = f"{operation.command} {options.get('method', '')}".strip()
            if set(words) - set(SIZES) and not set(words) & set(title.split()):
                continue
            request = operation.request.from_flat(*arguments, **options)
            flags = [part for key, value in options.items() for part in (flag_name(key), value)]
            # The better of two leaves out a first call's imports, except where that would be dear.
            repeats = 1 if size_name == "large" else 2
            local = time_call(lambda request=request: ppi.run(request), repeats)
            remote = time_call(lambda request=request: server.client.run(request), repeats)
            command = time_process([PPI, *operation.command.split(), *arguments, *flags])
            if "time limit" in (run.value.summary.get("stopped") for run in (local, remote)):
                title += " (stopped at its time limit)"
            else:
                pd.testing.assert_frame_equal(
                    remote.value.table, local.value.table, check_dtype=False
                )
            yield {
                "feature": title,
                "size": size_name,
                "Python, s": local.seconds,
                "gRPC, s": remote.seconds,
                "command, s": command.seconds,
                "command, MB": command.peak_megabytes,
            }


def main() -> None:
    print_table("Start-up", [{"ppi --help, s": time_process([PPI, "--help"], 5).seconds}])
    with tempfile.TemporaryDirectory() as name, ServerProcess(Path(name) / "home") as server:
        os.environ["PPI_HOME"] = str(server.home)
        print_table("Every interface", measure(server, Path(name), sys.argv[1:]))


if __name__ == "__main__":
    main()
