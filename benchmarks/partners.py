"""The tables of docs/accuracy.md.

Usage: python -m benchmarks.partners [PART]... [NETWORK]...
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import print_table, real_data, time_call
from benchmarks.networks import one_screen
from ppi.core.runtime import Runtime
from ppi.domains.evaluation.evaluate import evaluate
from ppi.domains.evaluation.metrics import RankedExamples
from ppi.domains.evaluation.options import EvaluationOptions
from ppi.domains.inference import fit_model
from ppi.domains.network.graph import Graph
from ppi.domains.network.network import Network
from ppi.domains.queries.further import with_further_proteins
from ppi.domains.queries.screen import Wanted, screen
from ppi.formats.network import read_network

Rows = Iterator[dict[str, Any]]

YEAST = ("yeast/dip", "yeast/y2h_counts")
BINARY = (*YEAST, "human/huri_counts", "human/mentha")
NUMERICAL = ("yeast/krogan_scores", "yeast/string_scores", "yeast/y2h_counts", "human/huri_counts")
SPLITS = 5


@cache
def network(name: str, embeddings: bool = False) -> Network:
    path = real_data() / f"{name}.tsv.gz"
    vectors = path.with_name("embeddings.tsv.gz") if embeddings else None
    tables = read_network([(path, path.with_name("domains.tsv.gz"))], embeddings=vectors)
    [only] = tables.screens
    return one_screen(only.interactions, only.domains, **tables.side_tables)


def judged(of: Network, methods: Sequence[str], **options: Any) -> pd.DataFrame:
    chosen: dict[str, Any] = {method: {} for method in methods}
    return evaluate(of, chosen, EvaluationOptions(**options)).table.set_index("method")


def with_interval(row: pd.Series, column: str) -> str:
    value, low, high = row[[column, f"{column}_low", f"{column}_high"]]
    return f"{value:.3f} ({low:.3f}–{high:.3f})"


def average_precision(chances: Any, interacts: Any) -> float:
    """At ten negatives for each positive."""
    weights = np.where(interacts, 1, 10 * interacts.sum() / (~interacts).sum())
    return RankedExamples(np.nan_to_num(chances), interacts).measures(weights)["average_precision"]


def top(name: str) -> Rows:
    """Precision at the top of a whole screen, the mean of five splits"""
    options = {"test_share": 0.1, "without_domains": True}
    tables = [judged(network(name), ["evidence"], seed=seed, **options) for seed in range(SPLITS)]
    row: dict[str, Any] = {"Network": name}
    for rank in (500, 5000):
        ours, l3 = np.mean(
            [t.loc[["evidence", "L3"], f"screen_precision_{rank}"] for t in tables], 0
        )
        row |= {f"L3 at {rank}": l3, f"evidence at {rank}": ours, f"Ratio at {rank}": ours / l3}
    yield row


def held_out(name: str) -> Rows:
    """Average precision on held-out pairs and proteins, in five folds"""
    for hold_out in ("pairs", "proteins"):
        table = judged(network(name), ["evidence", "em"], hold_out=hold_out, screen_at=(0,))
        default = table.loc["evidence"]
        yield {
            "Held out": hold_out,
            "Network": name,
            **table["average_precision"].reindex(["em", "degrees", "L3"]),
            "evidence": with_interval(default, "average_precision"),
            "Calibrated bins": default["calibrated_bins"],
            "Expected over observed": default["expected_over_observed"],
        }


def new_proteins(name: str) -> Rows:
    """Average precision of 15% of the proteins with the rest, the mean of five splits"""
    whole = network(name, embeddings=True)
    graph, screened = Graph(whole.main), np.flatnonzero(whole.main.screened)
    bare, figures = Network(whole.screens), []
    for seed in range(SPLITS):
        random, new = np.random.default_rng(seed), np.zeros(graph.size, dtype=bool)
        new[random.choice(screened, round(0.15 * len(screened)), replace=False)] = True
        first, second = np.meshgrid(np.flatnonzero(new), screened[~new[screened]])
        interacts = graph.adjacency[first.ravel(), second.ravel()] > 0
        asked = interacts | (random.random(len(interacts)) < 0.1)
        ends = first.ravel()[asked], second.ravel()[asked]
        degree = Graph(whole.without(graph.listed[:0], new).main).degree[ends[1]]
        fits = (fit_model(of.without(graph.listed[:0], new)) for of in (bare, whole))
        chances = [degree, *(model.predictor.pairs(*ends) for model in fits)]
        figures.append([average_precision(values, interacts[asked]) for values in chances])
    columns = "The known protein's degree", "evidence", "With embeddings"
    yield {"Network": name, **dict(zip(columns, np.mean(figures, axis=0), strict=True))}


def other_proteome(name: str) -> Rows:
    """Average precision of a HuRI model on the pairs of yeast proteins with domains"""
    yeast = network(name)
    graph, tested = Graph(yeast.main), np.flatnonzero(yeast.universe)
    first, second = tested[np.array(np.triu_indices(len(tested), 1))]
    row = {"Network": name}
    for method in ("em", "evidence"):
        human = fit_model(network("human/huri_counts"), method)
        model, _ = with_further_proteins(human, yeast.annotation.occurrences)
        ids = model.annotation.proteins.get_indexer(yeast.annotation.proteins)
        chances = model.predictor.pairs(ids[first], ids[second])
        row[method] = average_precision(chances, graph.adjacency[first, second] > 0)
    yield row


def strengths(name: str) -> Rows:
    """Root mean square error of held-out strengths"""
    table = judged(network(name), ["blend", "asnm", "apm", "lpnm"])
    yield {
        "Network": name,
        **table["rmse"].drop("blend"),
        "blend": with_interval(table.loc["blend"], "rmse"),
    }


def speed(name: str) -> Rows:
    """Seconds that the default's predictions take"""
    model = fit_model(network(name))
    predictor, listed = model.predictor, model.network.listed
    queries = [model.query(protein) for protein in np.flatnonzero(model.network.universe)[::20]]
    everyone = Wanted(predictor.covers, predictor.covers, 10_000)
    each = time_call(lambda: [predictor.against_all(query) for query in queries]).seconds
    yield {
        "Network": name,
        "Every listed pair": time_call(
            lambda: predictor.pairs(listed.first, listed.second)
        ).seconds,
        "1,000 proteins against all": 1000 * each / len(queries),
        "A whole screen": time_call(lambda: screen(model, everyone, Runtime())).seconds,
    }


PARTS: dict[Callable[[str], Rows], Sequence[str]] = {
    top: BINARY,
    held_out: BINARY,
    new_proteins: YEAST,
    other_proteome: YEAST,
    strengths: NUMERICAL,
    speed: ("yeast/dip", "human/mentha"),
}


def main(words: Sequence[str]) -> None:
    networks = [word for word in words if "/" in word]
    for part in [part for part in PARTS if part.__name__ in words] or PARTS:
        print_table(str(part.__doc__), (r for name in networks or PARTS[part] for r in part(name)))


if __name__ == "__main__":
    main(sys.argv[1:])
