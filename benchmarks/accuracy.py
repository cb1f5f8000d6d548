"""The tables of docs/accuracy.md.

Usage: python -m benchmarks.accuracy [PART]... [NETWORK]...
"""

import itertools
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import print_table, real_data
from benchmarks.networks import files_of, infer, one_screen
from ppi.core.multiple_testing import adjust
from ppi.domains.evaluation.evaluate import evaluate
from ppi.domains.evaluation.options import EvaluationOptions
from ppi.domains.evaluation.structures import References
from ppi.domains.inference import fit_model
from ppi.domains.model.model import Model
from ppi.domains.network.network import Network
from ppi.domains.simulation import SimulationOptions, simulate
from ppi.formats.network import read_network
from ppi.formats.structures import read_domain_pairs

Rows = Iterator[dict[str, Any]]

BINARY = ("yeast/dip", "yeast/y2h_counts", "human/huri_counts", "human/mentha")
# No weight of the default method was fitted on these.
UNSEEN = ("yeast/uetz", "yeast/ito", "yeast/retests_labelled", "yeast/string_scores")
RIVALS = ("association", "em", "dpea", "parsimony", "cosine")
RATE = 0.05
SHUFFLES = 5
SIMULATIONS: dict[str, dict[str, Any]] = {
    "the defaults": {},
    "half noise, on hubs": {"noise": 0.5, "stickiness": 1.5},
    "80% missed": {"proteins": 2000, "missed": 0.8, "noise": 0.5, "stickiness": 1.0},
    "three domains a protein": {"proteins": 2000, "domains_per_protein": 3.0},
    "rare domains": {"proteins": 3000, "families": 3000, "planted": 1500},
}


@cache
def network(name: str) -> Network:
    [screen] = read_network([files_of(name)]).screens
    return one_screen(screen.interactions, screen.domains)


def judged(name: str, methods: Sequence[str], **options: Any) -> pd.DataFrame:
    chosen: dict[str, Any] = {method: {} for method in methods}
    return evaluate(network(name), chosen, EvaluationOptions(**options)).table.set_index("method")


def with_interval(row: pd.Series, column: str) -> str:
    value, low, high = row[[column, f"{column}_low", f"{column}_high"]]
    return f"{value:.3f} ({low:.3f}–{high:.3f})"


def contacts(name: str) -> Rows:
    """Average precision against contacts in structures, as shipped"""
    reference = References(read_domain_pairs(real_data() / "structures/contacts.tsv.gz").table)
    # Parsimony's hundred linear programs are left out on the largest networks.
    rivals = [r for r in RIVALS if r != "parsimony" or name not in ("human/mentha", UNSEEN[-1])]
    methods: dict[str, Any] = {method: {} for method in ("evidence", *rivals)}
    found = evaluate(network(name), methods, EvaluationOptions(hold_out="none"), reference)
    table = found.table.set_index("method")
    rows = ["constant", *RIVALS, "cosine, fusions first", "shuffled network", "evidence"]
    yield {
        "Network": name,
        **table["reference_average_precision"].reindex(rows).map("{:.3f}".format),
        "Precision at 100": table.loc["evidence", "precision_at_100"],
        "Named pair": table.loc["evidence", "named_pair_accuracy"],
        "Named by count": table.loc["interaction count", "named_pair_accuracy"],
    }


def found(model: Model) -> pd.DataFrame:
    return model.domain_pairs.query("q_value <= @RATE")


def discoveries(name: str) -> Rows:
    """Domain pairs found at a false discovery rate of 5%"""
    from scipy.stats import poisson

    whole = network(name).main.subset(network(name).main.usable)
    model = fit_model(Network((whole,)))
    table, domains = model.domain_pairs, (whole.universe @ whole.annotation.incidence > 0).sum()
    # The plain test: every interaction against the product of the two domains' degrees.
    ends = np.append(whole.listed.first, whole.listed.second)
    degrees = np.bincount(ends, minlength=len(whole.universe)) @ whole.annotation.incidence
    first, second = model.fitted.domain_pairs.first, model.fitted.domain_pairs.second
    expected = degrees[first] * degrees[second] / len(ends) / (1 + (first == second))
    tails = poisson.sf(table["interacting"] - 1, expected)
    in_shuffles = []
    for seed in range(SHUFFLES):
        dealt = whole.annotation.proteins[np.random.default_rng(seed).permutation(ends)]
        rewired = pd.DataFrame({"protein_a": dealt[::2], "protein_b": dealt[1::2]})
        in_shuffles.append(len(found(infer(rewired, whole.annotation.occurrences))))
    yield {
        "Network": name,
        "Poisson test": (adjust(tails, tests=domains * (domains + 1) // 2) <= RATE).sum(),
        "evidence": len(found(model)),
        "evidence, in each shuffle": ", ".join(map(str, in_shuffles)),
    }


def simulations(name: str) -> Rows:
    """Domain pairs found at 5% in five simulated networks of each kind"""
    tables = []
    for seed in range(SHUFFLES):
        drawn = simulate(SimulationOptions(**SIMULATIONS[name], seed=seed))
        planted = drawn.planted[["domain_a", "domain_b"]].assign(planted=True)
        table = found(infer(drawn.interactions, drawn.domains)).merge(planted, how="left")
        table["planted"] = table["planted"].notna()
        tables.append(table.assign(twin=table.groupby("group")["planted"].transform("any")))
    table = pd.concat(tables)
    yield {
        "Simulation": name,
        "Planted": SHUFFLES * len(planted),
        "Found": len(table),
        "Not planted": f"{1 - table['planted'].mean():.1%}",
        "Nor in a planted pair's group": f"{1 - table['twin'].mean():.1%}",
    }


def original_binary(name: str) -> Rows:
    """Two thirds of DIP to train"""
    methods = ("association", "em", "svm", "lpbn", "lpem", "emlp", "evidence")
    for method, row in judged(name, methods, test_share=1 / 3).iterrows():
        yield {"Method": method} | {
            c: with_interval(row, c) for c in ("roc_auc", "average_precision")
        }


def original_numerical(name: str) -> Rows:
    """Four fifths of the two-hybrid counts to train"""
    table = judged(name, ("association", "em", "asnm", "lpnm", "blend"))
    for method, row in table.dropna(subset="rmse").iterrows():
        yield {"Method": method} | {
            column: with_interval(row, column) for column in ("rmse", "mae")
        }


PARTS = {
    contacts: (*BINARY, *UNSEEN),
    discoveries: BINARY[:3],
    simulations: tuple(SIMULATIONS),
    original_binary: ("yeast/dip",),
    original_numerical: ("yeast/y2h_counts",),
}


def main() -> None:
    networks = {word for word in sys.argv[1:] if "/" in word}
    names = set(sys.argv[1:]) - networks
    if unknown := names - {part.__name__ for part in PARTS}:
        sys.exit(f"No part {unknown.pop()}. Choose from: {', '.join(p.__name__ for p in PARTS)}.")
    for part, cases in PARTS.items():
        if not names or part.__name__ in names:
            chosen = [case for case in cases if case in networks or not networks]
            print_table(str(part.__doc__), itertools.chain.from_iterable(map(part, chosen)))


if __name__ == "__main__":
    main()
