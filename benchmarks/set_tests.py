"""The set tests: GSEA beside gseapy, and how often each test finds sets that are not there.

python -m benchmarks.set_tests [gsea] [power] [splits] [partners]
"""

import gzip
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import chosen_parts, print_table, real_data
from ppi import LocalWorkspace

Rows = Iterator[dict[str, object]]
REACTOME = "ontology/reactome_symbols.gmt.gz"
RUNS = 100
SPLITS = [(20, 20), (6, 40), (3, 3), (5, 10, 25)]
FROM_RANKING = {"z": {"test": "z"}, "z, correlation 0": {"test": "z", "correlation": 0}}


def timed(call: Callable[[], Any]) -> tuple[Any, float, float]:
    wall, processor = time.perf_counter(), time.process_time()
    return call(), time.perf_counter() - wall, time.process_time() - processor


def read_study(data: Path, name: str) -> tuple[pd.DataFrame, pd.Series]:
    matrix = pd.read_csv(data / f"expression/{name}.tsv.gz", sep="\t", index_col=0)
    labels = pd.read_csv(data / f"expression/{name}.labels.tsv", sep="\t", index_col=0)
    return matrix, labels["label"]


def by_symbol(matrix: pd.DataFrame, table: Path) -> pd.DataFrame:
    """The first probe of each gene."""
    symbols = pd.read_csv(table, sep="\t", index_col=0)["symbol"].dropna().drop_duplicates()
    symbols = symbols[~symbols.index.duplicated() & symbols.index.isin(matrix.index)]
    return matrix.loc[symbols.index].set_axis(symbols.rename("gene"))


def gsea(data: Path, workspace: LocalWorkspace) -> Rows:
    import gseapy
    from scipy.stats import ttest_ind

    with gzip.open(data / REACTOME, "rt") as lines:
        sets = {cells[0]: cells[2:] for cells in (line.strip().split("\t") for line in lines)}
    for name, symbols in [("golub", "golub.probe2gene"), ("vantveer", "vantveer.genes")]:
        matrix, labels = read_study(data, name)
        matrix = by_symbol(matrix.dropna(), data / f"expression/{symbols}.tsv.gz")
        known = {gene for genes in sets.values() for gene in genes}
        # gseapy matches ids only as they are spelt, so leave out those that ppi would mend.
        mended = matrix.index.str.upper().str.replace(".", "-").isin([*map(str.upper, known)])
        matrix = matrix[matrix.index.isin(known) | ~mended]
        classes = (matrix[samples.index] for _, samples in labels.groupby(labels))
        ranking = pd.Series(ttest_ind(*classes, axis=1).statistic, matrix.index, name="score")
        ranking = ranking.dropna().drop_duplicates()
        ours, seconds, processor = timed(
            partial(workspace.enrich, ranking, sets=data / REACTOME, test="gsea")
        )
        theirs, their_seconds, their_processor = timed(
            partial(gseapy.prerank, ranking, sets, permutation_num=1000, threads=2)
        )
        both = ours.table.join(theirs.res2d.set_index("Term"), on="term", validate="1:1")
        edges = zip(both["genes"].str.split("|"), both["Lead_genes"].str.split(";"), strict=True)
        yield {
            "Ranking": f"{name}, {len(ranking):,} genes",
            "Sets": f"{len(both):,} and {len(theirs.res2d):,}",
            "Largest gap in ES": (both["es"] - both["ES"].astype(float)).abs().max(),
            "Median gap in NES": (both["nes"] - both["NES"].astype(float)).abs().median(),
            "Equal leading edges": sum(set(one) == set(other) for one, other in edges),
            "Smallest p": both["p_value"].min(),
            "ppi, s (CPU)": f"{seconds:.2f} ({processor:.2f})",
            "gseapy, s (CPU)": f"{their_seconds:.1f} ({their_processor:.1f})",
        }


def coexpressed_sets(matrix: pd.DataFrame) -> pd.DataFrame:
    """Clusters as sets, for an array without symbols. No sets are more correlated than these."""
    from sklearn.cluster import KMeans

    logged = np.log(matrix)
    profiles = logged - logged.mean()
    profiles = profiles.sub(profiles.mean(axis=1), axis=0).div(profiles.std(axis=1), axis=0)
    clusters = KMeans(60, random_state=0).fit_predict(profiles.to_numpy())
    return pd.DataFrame({"set": [f"cluster {number}" for number in clusters], "gene": matrix.index})


def null_studies(data: Path, workspace: LocalWorkspace) -> Iterator[tuple[str, pd.DataFrame, str]]:
    """A name, the samples of one class, and a saved library for their genes."""
    workspace.add_gene_sets(sets=data / REACTOME, save="reactome")
    for name, label, symbols in [
        ("golub", "ALL", "golub.probe2gene"),
        ("vantveer", "NODM", "vantveer.genes"),
    ]:
        matrix, labels = read_study(data, name)
        matrix = by_symbol(matrix, data / f"expression/{symbols}.tsv.gz")
        yield name, matrix[labels.index[labels == label]], "reactome"
    matrix, labels = read_study(data, "alon_colon")
    matrix = matrix[~matrix.index.duplicated()]
    workspace.add_gene_sets(sets=coexpressed_sets(matrix), save="clusters")
    yield "colon", matrix[labels.index[labels == "tumor"]], "clusters"


def splits(data: Path, workspace: LocalWorkspace) -> Rows:
    for name, matrix, library in null_studies(data, workspace):
        for sizes in (sizes for sizes in SPLITS if sum(sizes) <= matrix.shape[1]):
            random, found = np.random.default_rng(0), Counter[str]()
            for _ in range(RUNS):
                samples = random.permutation(matrix.columns)[: sum(sizes)]
                labels = pd.Series(np.repeat(list("abc")[: len(sizes)], sizes), samples)
                some = {"library": library, "max_q": 0.05}
                result = workspace.enrich_selection(matrix[samples], labels, gene_q=1, **some)
                found["From the matrix"] += not result.table.empty
                if sizes == SPLITS[0]:
                    fixed = workspace.enrich_selection(
                        matrix[samples], labels, correlation=0.01, **some
                    )
                    found["correlation 0.01"] += not fixed.table.empty
                    ranking = result.tables["selected"][["gene", "t"]]
                    for test, options in FROM_RANKING.items():
                        found[test] += not workspace.enrich(ranking, **options, **some).table.empty
            counts = {
                key: found.get(key)
                for key in ("From the matrix", "correlation 0.01", *FROM_RANKING)
            }
            yield {"Study": name, "Classes": sizes, **counts}


def power(data: Path, workspace: LocalWorkspace) -> Rows:
    """With a correlation of 0.01 the test equals limma's camera by its defaults."""
    go = {
        "ontology": data / "ontology/go_2019-01-27.obo.gz",
        "annotations": data / "ontology/goa_human_2019-01-14.gaf.gz",
    }
    for name, symbols in [("golub", "golub.probe2gene"), ("vantveer", "vantveer.genes")]:
        matrix, labels = read_study(data, name)
        matrix = by_symbol(matrix, data / f"expression/{symbols}.tsv.gz")
        for library, files in {"Reactome": {"sets": data / REACTOME}, "GO": go}.items():
            options: dict[str, Any] = {"max_q": 0.05, "fold_redundant": False, **files}
            found = (
                workspace.enrich_selection(matrix, labels, correlation=each, **options)
                for each in (None, 0.01)
            )
            ours, limma = (set(result.table["term"]) for result in found)
            counts = {"limma": len(limma), "Default": len(ours), "Both": len(ours & limma)}
            yield {"Study": name, "Sets": library, **counts}


def partners(data: Path, workspace: LocalWorkspace) -> Rows:
    human = data / "human"
    network = human / "mentha.tsv.gz"
    workspace.infer(
        network, human / "domains.tsv.gz", proteins=human / "proteins.tsv.gz", save="mentha"
    )
    workspace.add_gene_sets(sets=data / REACTOME, save="Reactome")
    workspace.add_gene_sets(
        ontology=data / "ontology/go_2019-01-27.obo.gz",
        annotations=data / "ontology/goa_human_2019-01-14.gaf.gz",
        save="GO",
    )
    proteins = pd.unique(pd.read_csv(network, sep="\t").iloc[:, :2].to_numpy().ravel())
    chosen = np.random.default_rng(0).choice(proteins, RUNS, replace=False)
    for library in ("Reactome", "GO"):
        for options in (
            {},
            {"max_size": len(proteins)},
            {"any_degree": True, "max_size": len(proteins)},
        ):
            found = Counter[str]()
            for protein in chosen:
                table = workspace.enrich_partners(
                    "mentha", protein, library=library, max_q=0.05, fold_redundant=False, **options
                ).table
                found.update(table["name" if library == "GO" else "term"].unique())
            yield {
                "Library": library,
                "Options": options or "the defaults",
                f"Commonest sets, of {RUNS} proteins": found.most_common(3),
            }


def main() -> None:
    parts = {"gsea": gsea, "power": power, "splits": splits, "partners": partners}
    for name, part in chosen_parts(parts).items():
        with TemporaryDirectory() as folder:
            print_table(name, part(real_data(), LocalWorkspace(folder)))


if __name__ == "__main__":
    main()
