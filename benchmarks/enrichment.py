"""Enrichment and clustering beside goatools, gseapy, pandas and scipy.

    python -m benchmarks.enrichment [go] [reactome] [lists] [distances] [trees] [clarity] [large]

The peers are given local files and dictionaries only, so they have no use for the network.
"""

import contextlib
import gzip
import io
import itertools
import random
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import PPI, chosen_parts, print_table, real_data, time_call, time_process
from ppi import LocalWorkspace, Runtime
from ppi.expression.clustering.clarity import smooth_series
from ppi.expression.clustering.cluster import cluster
from ppi.expression.clustering.profiles import Profiles, closest_pairs, distance_matrix

Rows = Iterator[dict[str, object]]
ONTOLOGY = "ontology/go_2019-01-27.obo.gz"
ANNOTATIONS = "ontology/goa_human_2019-01-14.gaf.gz"
REACTOME = "ontology/reactome_symbols.gmt.gz"
LIST_SIZES = [20, 100, 500, 2000] * 50
TIMES = 17


def unpacked(path: Path, folder: Path) -> str:
    """The peers do not read gzip, so both sides get the plain file."""
    plain = folder / path.stem
    plain.write_bytes(gzip.decompress(path.read_bytes()))
    return str(plain)


def goatools_study(ontology: str, annotations: str) -> Any:
    """Set to follow `part_of` and to keep ND annotations, as ppi does."""
    from goatools.anno.gaf_reader import GafReader
    from goatools.go_enrichment import GOEnrichmentStudy
    from goatools.obo_parser import GODag

    with contextlib.redirect_stdout(io.StringIO()):
        terms = GODag(ontology, optional_attrs={"relationship"}, prt=None)
        of_gene = GafReader(annotations, prt=None).get_id2gos("all", keep_ND=True, prt=None)
        return GOEnrichmentStudy(
            list(of_gene), of_gene, terms, relationships={"part_of"}, methods=["fdr_bh"], log=None
        )


def gseapy_table(
    query: list[str], sets: dict[str, list[str]], background: list[str]
) -> pd.DataFrame:
    import gseapy

    return gseapy.enrich(query, sets, background=background, outdir=None, no_plot=True).results


def gseapy_sets(path: str) -> tuple[dict[str, list[str]], list[str]]:
    import gseapy

    sets = gseapy.read_gmt(path)
    return sets, sorted({gene for genes in sets.values() for gene in genes})


def compared(work: str, peer: str, theirs: float, ours: float) -> dict[str, object]:
    return {"Work": work, "Peer": peer, "Peer, s": theirs, "ppi, s": ours, "Ratio": theirs / ours}


def go(data: Path, folder: Path) -> Rows:
    files = {
        "ontology": unpacked(data / ONTOLOGY, folder),
        "annotations": unpacked(data / ANNOTATIONS, folder),
    }
    workspace = LocalWorkspace(folder)
    loading = time_call(lambda: workspace.add_gene_sets(**files, save="go", overwrite=True), 2)
    study = time_call(lambda: goatools_study(**files))
    yield compared("Load human GO (ppi also saves it)", "goatools", study.seconds, loading.seconds)
    query = random.Random(0).sample(sorted(study.value.pop), 500)
    theirs = time_call(lambda: study.value.run_study(query, prt=None), 2)
    whole = {"fold_redundant": False, "max_size": len(study.value.pop)}
    for work, options in [
        ("500 genes, human GO", whole),
        ("The same, two-sided with intervals, every term listed", {"test": "two-sided", **whole}),
        ("The same by default: folded, without broad terms", {}),
    ]:
        ours = time_call(partial(workspace.enrich, query, library="go", **options), 10)
        yield compared(work, "goatools", theirs.seconds, ours.seconds)


def reactome(data: Path, folder: Path) -> Rows:
    path, workspace = unpacked(data / REACTOME, folder), LocalWorkspace(folder)
    workspace.add_gene_sets(sets=path, save="reactome", overwrite=True)
    sets, genes = gseapy_sets(path)
    query = random.Random(0).sample(genes, 500)
    theirs = time_call(lambda: gseapy_table(query, sets, genes), 10)
    frame = pd.DataFrame({"gene": query})
    frame.to_csv(folder / "genes.txt", index=False, header=False)
    frame.assign(logFC=1.5, p=0.01).to_csv(folder / "genes.csv", index=False)
    for work, given in [
        ("500 genes, Reactome", query),
        ("The same from a DataFrame", frame),
        ("The same from a file of ids", folder / "genes.txt"),
        ("The same from a CSV table of three columns", folder / "genes.csv"),
    ]:
        ours = time_call(partial(workspace.enrich, given, library="reactome"), 10)
        yield compared(work, "gseapy", theirs.seconds, ours.seconds)


def lists(data: Path, folder: Path) -> Rows:
    workspace = LocalWorkspace(folder)
    human_go = {"ontology": data / ONTOLOGY, "annotations": data / ANNOTATIONS}
    for name, files in {"Human GO": human_go, "Reactome": {"sets": data / REACTOME}}.items():
        library = workspace.add_gene_sets(**files).product.value
        for sizes in (LIST_SIZES, LIST_SIZES * 10):
            table = random_lists(library.genes["gene"].tolist(), sizes)
            timing = time_call(partial(workspace.enrich, table, library=library, max_q=0.05))
            yield {
                "Library": name,
                "Random lists of 20 to 2,000 genes": len(sizes),
                "Seconds": timing.seconds,
                "With a term at q ≤ 0.05": timing.value.table["list"].nunique(),
            }


def random_lists(genes: list[str], sizes: list[int]) -> pd.DataFrame:
    generator = random.Random(0)
    rows = [
        (number, gene)
        for number, size in enumerate(sizes)
        for gene in generator.sample(genes, size)
    ]
    return pd.DataFrame(rows, columns=["list", "gene"])


def matrix_of(data: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(data / f"expression/{name}.tsv.gz", sep="\t", index_col=0)


def all_distances(matrix: pd.DataFrame, name: str) -> pd.DataFrame:
    return distance_matrix(Profiles(matrix, distance=name), Runtime())


def distances(data: Path, folder: Path) -> Rows:
    eisen, spellman = (
        matrix_of(data, "eisen_yeast"),
        matrix_of(data, "spellman").dropna(thresh=60).head(1000),
    )
    for work, matrix, name in [
        ("Kendall, Eisen's 2,467 genes", eisen, "kendall"),
        ("Pearson, 1,000 of Spellman's genes, with gaps", spellman, "pearson"),
        ("Spearman, the same", spellman, "spearman"),
        ("Kendall, the same", spellman, "kendall"),
    ]:
        theirs = time_call(partial(matrix.T.corr, name))
        ours = time_call(partial(all_distances, matrix, name), 3)
        np.testing.assert_allclose(1 - ours.value, theirs.value, atol=1e-10)
        yield compared(work, "pandas", theirs.seconds, ours.seconds)


def trees(data: Path, folder: Path) -> Rows:
    from scipy.cluster.hierarchy import linkage

    matrix = matrix_of(data, "spellman").dropna(thresh=40).fillna(0)
    theirs = time_call(lambda: linkage(matrix, "average", "correlation"), 2)
    ours = time_call(lambda: cluster(Profiles(matrix)), 2)
    work = f"Average linkage of Spellman's {len(matrix):,} genes, gaps filled"
    yield compared(work, "scipy", theirs.seconds, ours.seconds)


def shifted_pairs(series: int, shifts: list[int]) -> pd.DataFrame:
    """Random series, of which row 2i + 1 repeats row 2i with noise, `shifts[i]` times later."""
    values, generator = (
        np.random.default_rng(1).normal(size=(series, TIMES)),
        np.random.default_rng(0),
    )
    for pair, shift in enumerate(shifts):
        signal = generator.normal(size=TIMES + shift)
        values[2 * pair] = signal[shift:] + generator.normal(0, 0.1, TIMES)
        values[2 * pair + 1] = signal[:TIMES] + generator.normal(0, 0.1, TIMES)
    return pd.DataFrame(values)


def clarity(data: Path, folder: Path) -> Rows:
    planted = {(2 * pair, 2 * pair + 1) for pair in range(20)}
    for series, distance in itertools.product((300, 6000), ("clarity", "pearson")):
        profiles = Profiles(shifted_pairs(series, [1, 2, 3, 4] * 5), distance=distance)
        best = closest_pairs(profiles, 20, Runtime())
        found = planted.intersection(zip(best["gene_a"], best["gene_b"], strict=True))
        yield {
            "Count": f"Planted among the best 20 of {series:,} by {distance}",
            "Found": len(found),
        }
    profiles = Profiles(shifted_pairs(6000, []), distance="clarity")
    p_values = closest_pairs(profiles, 4000, Runtime())["p_value"]
    for level in (1e-4, 1e-5, 1e-6, 1e-7):
        yield {"Count": f"Random pairs with p ≤ {level:g}", "Found": int((p_values <= level).sum())}
    noise = np.random.default_rng(1).normal(size=(1500, TIMES))
    mixed = np.vstack([noise[:750], smooth_series(noise[750:], 0.9)])
    for kind, values in {"0.8": smooth_series(noise, 0.8), "0 and 0.9": mixed}.items():
        for null, smoothness in {"estimated": None, "0": 0}.items():
            profiles = Profiles(pd.DataFrame(values), "gene", "clarity", {"smoothness": smoothness})
            p_values = closest_pairs(profiles, 50_000, Runtime())["p_value"]
            yield {
                "Count": f"Pairs of smoothness {kind} with p ≤ 0.001, the null's being {null}",
                "Found": int((p_values <= 1e-3).sum()),
            }


def large(data: Path, folder: Path) -> Rows:
    """Whole commands, from the file to the table."""
    random_genes = folder / "random.parquet"
    generator = np.random.default_rng(0)
    values = generator.normal(size=(50, 80))[
        generator.integers(50, size=20_000)
    ] + generator.normal(size=(20_000, 80))
    values[generator.random(values.shape) < 0.02] = np.nan
    pd.DataFrame(values).add_prefix("s").add_prefix("g", axis=0).to_parquet(random_genes)
    for work, arguments in [
        (
            "CLARITY, Cho's 6,178 genes × 17 times",
            [data / "expression/cho_cdc28.tsv.gz", "--distance=clarity"],
        ),
        ("Average linkage, 20,000 simulated genes × 80, 2% missing", [random_genes]),
        ("k-means, the same, 50 clusters", [random_genes, "--method=kmeans", "--clusters=50"]),
    ]:
        timing = time_process([PPI, "expression", "cluster", *arguments])
        yield {"Work": work, "Seconds": timing.seconds, "Peak memory, MB": timing.peak_megabytes}


PARTS: list[Callable[[Path, Path], Rows]] = [go, reactome, lists, distances, trees, clarity, large]


def main() -> None:
    for name, part in chosen_parts({part.__name__: part for part in PARTS}).items():
        with tempfile.TemporaryDirectory() as folder:
            print_table(name, part(real_data(), Path(folder)))


if __name__ == "__main__":
    main()
