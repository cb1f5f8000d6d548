"""Every feature by Python, the command line and gRPC, on simulated inputs of three sizes.

Arguments choose sizes (tiny, usual, large) and features (by any word of their name), as in
python -m benchmarks.interfaces tiny large structures update complex check
"""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gemmi
import numpy as np
import pandas as pd

import ppi
from benchmarks.harness import PPI, print_table, time_call, time_process
from benchmarks.serving import ServerProcess
from ppi.cli.flags import flag_name
from ppi.operations.table import OPERATIONS

SAMPLES, RESIDUES, PREYS = 60, 300, 50
AMINO_ACIDS = list("ACDEFGHIKLMNPQRSTVWY")


@dataclass(frozen=True)
class Size:
    proteins: int
    pairs: int
    genes: int
    sets: int
    jobs: int
    subunits: int
    baits: int


SIZES = {
    "tiny": Size(proteins=100, pairs=10, genes=100, sets=20, jobs=1, subunits=5, baits=1),
    "usual": Size(
        proteins=2000, pairs=100_000, genes=2000, sets=2000, jobs=20, subunits=20, baits=20
    ),
    "large": Size(
        proteins=20_000,
        pairs=1_000_000,
        genes=20_000,
        sets=20_000,
        jobs=200,
        subunits=80,
        baits=200,
    ),
}


def write_jobs(pairs: pd.DataFrame, sequences: dict[str, str], folder: Path) -> None:
    """As ColabFold does. The two chains are straight, and part after their first residues."""
    folder.mkdir()
    errors = np.random.default_rng(0).uniform(1, 30, (2 * RESIDUES, 2 * RESIDUES)).round(2)
    scores = json.dumps({"pae": errors.tolist(), "iptm": 0.6})
    for pair in pairs.to_numpy()[:, :2]:
        atoms = []
        for slope, chain, protein in zip((0, 0.1), "AB", pair, strict=True):
            for number, letter in enumerate(sequences[protein], 1):
                name = gemmi.expand_one_letter(letter, gemmi.ResidueKind.AA)
                for z, atom in enumerate(("N", "CA", "C", "O", "CB", "CG", "CD", "CE")):
                    place = f"{3.8 * number:8.3f}{slope * (number + 20):8.3f}{1.5 * z:8.3f}"
                    atoms.append(f"ATOM      1  {atom:3} {name} {chain}{number:4}    {place}\n")
        job = f"{'_'.join(pair)}_{{}}_rank_001_alphafold2_multimer_v3_model_1_seed_000"
        (folder / f"{job.format('unrelaxed')}.pdb").write_text("".join(atoms))
        (folder / f"{job.format('scores')}.json").write_text(scores)


def write_inputs(size: Size, folder: Path) -> dict[str, Path]:
    random = np.random.default_rng(7)
    made = ppi.simulate(proteins=size.proteins, strengths=True, stickiness=1, seed=7)
    proteins = made.tables["domains"]["protein"].unique()
    genes = [f"G{number}" for number in range(size.genes)]
    samples = [f"S{number}" for number in range(SAMPLES)]
    labels = np.arange(SAMPLES) % 2
    values = random.normal(8, 1, (size.genes, SAMPLES))
    values[: min(20, size.genes // 25)] += 1.5 * labels
    members = size.sets * 40
    hubs = made.table["protein_a"].value_counts().index.to_numpy()
    tables = {
        "interactions": made.table,
        "domains": made.tables["domains"],
        "pairs": pd.DataFrame(
            random.choice(proteins, (size.pairs, 2)), columns=["protein_a", "protein_b"]
        ),
        "solved": made.table.iloc[::20, :2],
        "subunits": pd.DataFrame({"subunit": hubs[: size.subunits]}),
        "pull-down": pd.DataFrame(
            {
                "bait": hubs[: size.baits].repeat(PREYS),
                "prey": random.choice(proteins, size.baits * PREYS),
            }
        ),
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
    sequences = {name: "".join(random.choice(AMINO_ACIDS, RESIDUES)) for name in proteins}
    files = {"sequences": folder / "proteins.fasta", "jobs": folder / f"{size.jobs} jobs"}
    files["sequences"].write_text("".join(f">{name}\n{own}\n" for name, own in sequences.items()))
    write_jobs(made.table.sample(size.jobs, random_state=0), sequences, files["jobs"])
    return files | {name: folder / f"{name}.tsv" for name in tables}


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
    yield "structures", [model, files["jobs"]], {}
    yield "complex", [model, files["subunits"]], {}
    yield "complex", [model, files["pull-down"]], {}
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
        network = files["interactions"], files["domains"]
        ppi.infer(*network, sequences=files["sequences"], save=f"{size_name} model")
        ppi.classify(files["matrix"], files["labels"], save=f"{size_name} classifier")
        ppi.add_gene_sets(sets=files["sets"], save=f"{size_name} sets")
        for name, arguments, options in features(files, size, size_name):
            operation = OPERATIONS[name]
            title = f"{operation.command} {options.get('method', '')}".strip()
            title += f" of a {arguments[1].stem}" if files["pull-down"] in arguments else ""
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
