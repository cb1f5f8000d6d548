"""EM beside homoppi, and the methods without an LP on whole proteomes.

python -m benchmarks.em [dip] [huri] [mentha] [evaluate] [methods] [svm] [linearsvc] [prediction]

With PPI_EARLIER set to a checkout of an earlier version, mentha and evaluate time that too.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import ppi
from benchmarks.harness import PPI, Row, Timing, chosen_parts, print_table, time_call, time_process
from benchmarks.networks import (
    DIP,
    HURI,
    ITO,
    MENTHA,
    files_of,
    infer,
    one_screen,
    run_ppi,
    tables_of,
)
from ppi.domains.network.problem import Problem
from ppi.domains.network.screen import NetworkOptions

HOMOPPI = Path(PPI).with_name("homoppi")
# homoppi rounds its probabilities to six decimals.
AGREEMENT = 1e-5


def run_homoppi(interactions: pd.DataFrame, domains: pd.DataFrame) -> tuple[Timing, pd.DataFrame]:
    """Fifty plain steps with our error rates, and no domain left out for being common."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        inputs = {
            "ppi/templates.tsv": interactions[["protein_a", "protein_b"]].assign(taxid=1, score=1),
            "blastdb/protein2taxid.tsv": domains[["protein"]].drop_duplicates().assign(taxid=1),
            "domains.tsv": domains.rename(columns={"protein": "query_id", "domain": "pfam_acc"}),
        }
        for file, table in inputs.items():
            (folder / file).parent.mkdir(exist_ok=True)
            table.to_csv(folder / file, sep="\t", index=False)
        command = [HOMOPPI, "ddi-em", "--db", folder, "--domains", folder / "domains.tsv"]
        command += ["--out", folder / "out.tsv", "--false-pos-rate", "2.5e-4", "--max-iter", "50"]
        timing = time_process([*command, "--tol", "0", "--max-proteins-per-domain", "1000000"])
        return timing, pd.read_csv(folder / "out.tsv", sep="\t")


def beside_homoppi(name: str) -> Iterator[Row]:
    interactions, domains = tables_of(name)
    network = one_screen(interactions, domains)
    domains = domains[domains["protein"].isin(network.annotation.proteins[network.universe])]
    theirs, their_pairs = run_homoppi(interactions, domains)
    ours, summary = run_ppi(files_of(name), "em", repeats=3)
    same_steps = infer(
        interactions,
        domains,
        method="em",
        options={"accelerate": False, "max_iterations": 50},
        network=NetworkOptions(universe="annotated", self_pairs="exclude"),
    )
    both = same_steps.domain_pairs.merge(
        their_pairs, how="outer", left_on=["domain_a", "domain_b"], right_on=["pfam_a", "pfam_b"]
    )
    # homoppi drops self pairs but keeps their domain pairs, to which we give 0 by not listing them.
    difference = (both["probability"].fillna(0) - both["em_score"]).abs().max(skipna=False)
    if not difference <= AGREEMENT or not summary["converged"]:
        sys.exit(f"{name}: EM did not converge, or fifty plain steps differ by {difference}.")
    yield {
        "homoppi, 50 steps (s)": theirs.seconds,
        "homoppi (MB)": theirs.peak_megabytes,
        "ppi, converged (s)": ours.seconds,
        "ppi (MB)": ours.peak_megabytes,
        "times faster": theirs.seconds / ours.seconds,
        "largest difference after 50 plain steps": difference,
    }


def beside_earlier(arguments: list[object], repeats: int) -> Iterator[Row]:
    versions: dict[str, list[str]] = {"this": []}
    if earlier := os.environ.get("PPI_EARLIER"):
        versions["earlier"] = ["env", f"PYTHONPATH={earlier}:{earlier}/solvers"]
    for version, prefix in versions.items():
        timing = time_process([*prefix, PPI, *arguments], repeats)
        yield {"version": version, "seconds": timing.seconds, "peak MB": timing.peak_megabytes}


def evaluation() -> Iterator[Row]:
    made = ppi.simulate(proteins=20_000, strengths=True, stickiness=1, seed=7)
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "interactions.tsv"), Path(folder, "domains.tsv")
        for table, file in zip((made.table, made.tables["domains"]), files, strict=True):
            ppi.write_table(table, file)
        yield from beside_earlier(["evaluate", *files], repeats=1)


def whole_processes(*methods: str) -> Iterator[Row]:
    networks = {name: files_of(name) for name in (DIP, HURI, MENTHA)}
    networks[f"{DIP} with InterPro"] = files_of(DIP, "domains_interpro")
    for method in methods:
        for name, files in networks.items():
            if method in ("asnm", "apm") and name.startswith(DIP):
                continue  # DIP has no strengths
            timing, summary = run_ppi(files, method)
            yield {
                "method": method,
                "network": name,
                "seconds": timing.seconds,
                "peak MB": timing.peak_megabytes,
                "converged": summary["converged"],
            }


def beside_linear_svc() -> Iterator[Row]:
    """scikit-learn calibrates nothing, and is handed its rows ready made: one for each protein
    pair that holds a candidate, and one weighted row for all the rest."""
    from sklearn.svm import LinearSVC

    tables = tables_of(ITO)
    problem = Problem(one_screen(*tables))
    universe, size = np.flatnonzero(problem.network.universe), problem.incidence.shape[0]
    first, second = (universe[end] for end in np.triu_indices(len(universe)))
    features = problem.candidates.held_by(problem.incidence, first, second)
    interacts = np.isin(first * size + second, problem.listed.first * size + problem.listed.second)
    costs = (len(interacts) / 2 / np.bincount(interacts))[interacts.astype(int)]
    kept = np.diff(features.indptr) > 0
    first_bare = kept.argmin()
    costs[first_bare], kept[first_bare] = costs[~kept].sum(), True
    features, interacts, costs = features[kept], interacts[kept], costs[kept]
    peer = LinearSVC(tol=1e-6)
    theirs = time_call(lambda: peer.fit(features, interacts, sample_weight=costs))
    ours = time_call(lambda: infer(*tables, method="svm"), repeats=2)
    margins = np.where(interacts, 1, -1) * peer.decision_function(features)
    size_of_weights = (peer.coef_**2).sum() + peer.intercept_[0] ** 2
    yield {
        "LinearSVC (s)": theirs.seconds,
        "its objective": size_of_weights / 2 + costs @ np.maximum(1 - margins, 0) ** 2,
        "ppi (s)": ours.seconds,
        "our objective": ours.value.summary["objective"],
        "times faster": theirs.seconds / ours.seconds,
    }


def prediction() -> Iterator[Row]:
    model = infer(*tables_of(MENTHA), method="association")
    random = np.random.default_rng(0)
    annotated = np.flatnonzero(model.annotation.annotated)
    names = model.annotation.proteins
    pairs = pd.DataFrame(
        {end: names.take(random.choice(annotated, 10**6)) for end in ("protein_a", "protein_b")}
    )
    yield {"work": "a million pairs", "ms": 1000 * time_call(lambda: model.predict(pairs)).seconds}
    queries = [model.query(protein) for protein in random.choice(annotated, 1000)]
    scans = time_call(lambda: [model.predictor.against_all(query).argmax() for query in queries])
    yield {"work": "one protein against all, mean of 1,000", "ms": scans.seconds}


PARTS: dict[str, tuple[str, Callable[[], Iterator[Row]]]] = {
    "dip": (f"EM on {DIP}", lambda: beside_homoppi(DIP)),
    "huri": (f"EM on {HURI}", lambda: beside_homoppi(HURI)),
    "mentha": (
        f"EM on {MENTHA}",
        lambda: beside_earlier(["infer", *files_of(MENTHA), "--method", "em"], repeats=3),
    ),
    "evaluate": ("evaluate on 20,000 simulated proteins", evaluation),
    "methods": (
        "Whole processes",
        lambda: whole_processes("association", "cosine", "asnm", "apm", "dpea", "em"),
    ),
    "svm": ("SVM, whole processes", lambda: whole_processes("svm")),
    "linearsvc": (f"SVM on {ITO}, in process", beside_linear_svc),
    "prediction": (f"Prediction from a model of {MENTHA}", prediction),
}


def main() -> None:
    for title, rows in chosen_parts(PARTS).values():
        print_table(title, rows())


if __name__ == "__main__":
    main()
