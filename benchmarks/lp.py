"""LPBN beside the textbook program, and the LP methods on whole proteomes.

python -m benchmarks.lp [highs] [cbc] [solvers] [huri] [interpro] [mentha] [parsimony] [svm]
    [simulated] [seeds] [largest] [shares]

`seeds` also times another version on one seed, if PPI_EARLIER names a checkout of it.
"""

import math
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import highspy
import numpy as np
import pandas as pd
import pulp

from benchmarks import textbook
from benchmarks.harness import PPI, Row, chosen_parts, print_table, time_call, time_process
from benchmarks.networks import DIP, HURI, MENTHA, files_of, infer, run_ppi, tables_of
from ppi.domains.simulation import SimulationOptions, simulate

THRESHOLDS = {"fixed at 0.5": 0.5, "free": None}
RUNS = (["lpbn"], ["lpbn", "--threshold", "0.5"], ["lpem"], ["emlp"], ["lpnm"])
BASELINE_SEED = 11


def through_highs(book: textbook.Textbook) -> float:
    highs, matrix = highspy.Highs(), book.matrix
    highs.silent()
    highs.addCols(len(book.cost), book.cost, book.lower, book.upper, 0, [], [], [])
    no_limit = np.full(len(book.target), np.inf)
    entries = matrix.nnz, matrix.indptr, matrix.indices, matrix.data
    highs.addRows(len(book.target), book.target, no_limit, *entries)
    highs.run()
    return highs.getObjectiveValue()


def through_cbc(book: textbook.Textbook) -> float:
    problem = pulp.LpProblem("textbook")
    x = [
        problem.add_variable(f"x{index}", lower, upper if math.isfinite(upper) else None)
        for index, (lower, upper) in enumerate(np.c_[book.lower, book.upper].tolist())
    ]
    problem += pulp.LpAffineExpression(zip(x, book.cost.tolist(), strict=True))
    rows = book.matrix.tolil()
    for columns, entries, target in zip(rows.rows, rows.data, book.target.tolist(), strict=True):
        terms = zip((x[column] for column in columns), entries, strict=True)
        problem += pulp.LpAffineExpression(terms) >= target
    problem.solve(pulp.COIN_CMD(msg=False))
    return problem.objective.value()


def beside_textbook(solve: Callable[[textbook.Textbook], float]) -> Iterator[Row]:
    """The textbook's matrix is ready made, and it finds just any optimum. We start from tables."""
    tables = tables_of(DIP)
    pairs = textbook.list_pairs(*tables)
    for name, threshold in THRESHOLDS.items():
        ours = time_call(
            partial(infer, *tables, method="lpbn", options={"threshold": threshold}), 3
        )
        theirs = time_call(partial(solve, textbook.lpbn(pairs, threshold)))
        summary = ours.value.summary
        if not (
            summary["converged"] and math.isclose(summary["objective"], theirs.value, rel_tol=1e-6)
        ):
            sys.exit(f"The optima differ: ours is {summary['objective']}, theirs {theirs.value}.")
        yield {
            "threshold": name,
            "objective": f"{theirs.value:.6f}",
            "textbook (s)": theirs.seconds,
            "ppi (s)": ours.seconds,
            "times faster": theirs.seconds / ours.seconds,
        }


def by_solver() -> Iterator[Row]:
    tables, first = tables_of(DIP), None
    for solver in "highs", "scipy", "cbc", "glpk":
        timing = time_call(partial(infer, *tables, method="lpbn", options={"solver": solver}), 2)
        scores = timing.value.domain_pairs.set_index(["domain_a", "domain_b"])["score"]
        first = scores if first is None else first
        difference = (scores - first).abs().max()
        yield {"solver": solver, "seconds": timing.seconds, "largest difference": difference}


def whole_process(network: str, run: list[str], domains: str = "domains") -> Row:
    method, *flags = run
    timing, summary = run_ppi((*files_of(network, domains), *flags), method)
    proof = summary.get("lpbn", summary)
    return {
        "network": network,
        "method": " ".join(run),
        "seconds": timing.seconds,
        "peak MB": timing.peak_megabytes,
        "objective": f"{summary['objective']:.6f}",
        "stopped": proof["stopped"],
        "proved gap": proof["gap"],
    }


def with_interpro() -> Iterator[Row]:
    for run in RUNS:
        network = "yeast/krogan_scores" if run == ["lpnm"] else DIP  # DIP has no strengths
        yield whole_process(network, run, "domains_interpro")


def of_tables(interactions: pd.DataFrame, domains: pd.DataFrame, in_process: bool = False) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "interactions.tsv"), Path(folder, "domains.tsv")
        for table, file in zip((interactions, domains), files, strict=True):
            table.to_csv(file, sep="\t", index=False)
        timing, summary = run_ppi(files, "lpbn")
    fit = partial(infer, interactions, domains, method="lpbn")
    return {
        "interactions": len(interactions),
        "in process (s)": time_call(fit).seconds if in_process else None,
        "whole process (s)": timing.seconds,
        "peak MB": timing.peak_megabytes,
        "stopped": summary["stopped"],
        "proved gap": summary["gap"],
    }


def on_simulations(sizes: list[int], seeds: Iterable[int], in_process: bool) -> Iterator[Row]:
    for proteins, seed in product(sizes, seeds):
        drawn = simulate(SimulationOptions(proteins=proteins, stickiness=1, seed=seed))
        row = of_tables(drawn.interactions, drawn.domains, in_process)
        yield {"proteins": proteins, "seed": seed, **row}


def on_seeds() -> Iterator[Row]:
    """The first seed is run three times, which also leaves the loops of both versions compiled."""
    with tempfile.TemporaryDirectory() as folder:
        interactions, domains = Path(folder, "interactions.tsv"), Path(folder, "domains.tsv")
        simulation = [PPI, "simulate", "--proteins", 5000, "--stickiness", 1, "--overwrite"]
        baseline = None
        for seed in dict.fromkeys([BASELINE_SEED, *range(20)]):
            time_process([*simulation, "--seed", seed, "--out", interactions, "--domains", domains])
            repeats = 3 if seed == BASELINE_SEED else 1
            if seed == BASELINE_SEED and (checkout := os.environ.get("PPI_EARLIER")):
                path = f"PYTHONPATH={checkout}:{checkout}/solvers"
                command = ["env", path, sys.executable, "-P", "-m", "ppi", "infer"]
                command += [interactions, domains, "--method", "lpbn"]
                baseline = time_process(command, repeats).seconds
            timing, summary = run_ppi((interactions, domains), "lpbn", repeats)
            yield {
                "seed": seed,
                "seconds": timing.seconds,
                "stopped": summary["stopped"],
                f"baseline on seed {BASELINE_SEED} (s)": baseline,
                "share of that": baseline and timing.seconds / baseline,
            }


def on_shares() -> Iterator[Row]:
    whole, domains = tables_of(MENTHA)
    ends = whole[["protein_a", "protein_b"]]
    proteins = np.random.default_rng(0).permutation(np.unique(ends))
    for share in 0.1, 0.22, 0.33, 0.46, 0.7, 0.85, 1.0:
        kept = ends.isin(proteins[: round(share * len(proteins))]).all(axis=1)
        yield {"share of the proteins": share, **of_tables(whole[kept], domains)}


PARTS: dict[str, tuple[str, Callable[[], Iterator[Row]]]] = {
    "highs": (f"LPBN on {DIP}, beside HiGHS", lambda: beside_textbook(through_highs)),
    "cbc": (f"LPBN on {DIP}, beside PuLP with CBC", lambda: beside_textbook(through_cbc)),
    "solvers": (f"LPBN on {DIP} by each solver, in process", by_solver),
    "huri": ("Whole processes", lambda: (whole_process(HURI, run) for run in RUNS)),
    "interpro": ("Whole processes, with InterPro's domains", with_interpro),
    "mentha": ("Whole processes", lambda: (whole_process(MENTHA, run) for run in RUNS)),
    "parsimony": (
        "Whole processes",
        lambda: (whole_process(network, ["parsimony"]) for network in (DIP, HURI, MENTHA)),
    ),
    "svm": (
        "Whole processes",
        lambda: (whole_process(network, ["svm"]) for network in (DIP, HURI, MENTHA)),
    ),
    "simulated": ("LPBN on simulations", lambda: on_simulations([2000], range(5), True)),
    "seeds": ("LPBN on 5,000 simulated proteins, as whole processes", on_seeds),
    "largest": ("LPBN on a large simulation", lambda: on_simulations([20_000], [3], False)),
    "shares": (f"LPBN on random shares of {MENTHA}", on_shares),
}


def main() -> None:
    for title, rows in chosen_parts(PARTS).values():
        print_table(title, rows())


if __name__ == "__main__":
    main()
