import io

import numpy as np
import pandas as pd
import pytest

import ppi
from ppi.core.errors import InputError
from tests.examples import DATA

MATRIX = DATA / "expression.tsv"


def test_a_matrix_with_samples_in_rows_clusters_the_same():
    matrix = pd.read_csv(MATRIX, sep="\t", index_col=0).head(40)
    turned = ppi.cluster(matrix.T, samples_in_rows=True)
    pd.testing.assert_frame_equal(turned.table, ppi.cluster(matrix).table)


@pytest.mark.slow
def test_both_axes_with_every_output(run_ppi, tmp_path):
    outputs = {
        "sample-table": "s.tsv",
        "gene-tree": "g.tsv",
        "sample-tree": "t.tsv",
        "heat-map": "h.png",
        "report": "r.html",
    }
    flags = [part for flag, name in outputs.items() for part in (f"--{flag}", tmp_path / name)]
    cuts = ["--clusters", 6, "--sample-clusters", 2, "--most-variable", 100]
    done = run_ppi("expression", "cluster", MATRIX, "--axis", "both", *cuts, *flags)
    genes = pd.read_csv(io.StringIO(done.stdout), sep="\t")
    samples, gene_tree, sample_tree = (
        pd.read_csv(tmp_path / f"{name}.tsv", sep="\t") for name in "sgt"
    )
    assert (list(genes), len(genes), genes["cluster"].nunique()) == (
        ["gene", "cluster", "order"],
        100,
        6,
    )
    assert (samples["cluster"].nunique(), len(gene_tree), len(sample_tree)) == (2, 99, 39)
    assert (tmp_path / "h.png").read_bytes().startswith(b"\x89PNG")
    assert "Clusters of samples" in (tmp_path / "r.html").read_text()


def test_raw_intensities_cluster_as_their_logarithms():
    logs = pd.read_csv(MATRIX, sep="\t", index_col=0).head(80)
    raw = ppi.cluster(2**logs, axis="samples", clusters=4)
    assert raw.summary["preparation"]["values"]["log"]
    pd.testing.assert_frame_equal(raw.table, ppi.cluster(logs, axis="samples", clusters=4).table)


def test_guided_by_the_example_ontology():
    found = ppi.cluster(
        MATRIX,
        method="guided",
        ontology=DATA / "ontology.obo",
        annotations=DATA / "annotations.gaf",
    )
    assert {"ribosome", "proteasome"} <= set(found.table["name"])
    assert "glycolysis" not in set(found.table["name"])


def test_distances_as_a_matrix_and_as_pairs():
    series = pd.read_csv(DATA / "time_course.tsv", sep="\t", index_col=0)
    square = ppi.distances(series, distance="spearman").table.set_index("gene")
    np.testing.assert_allclose(1 - square, series.T.corr("spearman"), atol=1e-12)
    pairs = ppi.distances(series, distance="clarity", top=3).table.sort_values("gene_a")
    assert pairs[["gene_a", "shift"]].to_numpy().tolist() == [
        ["G0001", 2],
        ["G0003", 3],
        ["G0005", 4],
    ]


def test_a_server_answers_as_the_library_does(client):
    for name, options in [
        ("cluster", {"axis": "both", "linkage": "ward"}),
        ("cluster", {"method": "guided", "sets": DATA / "gene_sets.gmt"}),
        ("distances", {"axis": "samples"}),
    ]:
        remote, local = (getattr(side, name)(MATRIX, **options) for side in (client, ppi))
        pd.testing.assert_frame_equal(remote.table, local.table)
        assert remote.tables.keys() == local.tables.keys()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample_clusters": 2}, "goes with the axis both"),
        ({"axis": "both", "samples": "clusters.tsv"}, "`sample_table` writes"),
        ({"method": "kmeans", "linkage": "ward"}, "only of: hierarchical"),
        ({"method": "guided", "axis": "both"}, "not samples"),
        ({"axis": "samples", "sets": DATA / "gene_sets.gmt"}, "no use in clustering samples"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        ppi.cluster(MATRIX, **options)


def induced(genes, others):
    """Counts in which the first genes are 4 to 64 times as high in the last four samples."""
    random = np.random.default_rng(0)
    means = np.full((genes + others, 8), 300.0) * 2 ** random.normal(size=(genes + others, 1))
    means[:genes, 4:] *= 2 ** random.uniform(2, 6, (genes, 1))
    matrix = pd.DataFrame(random.poisson(means)).add_prefix("g", axis=0).add_prefix("s")
    return matrix, pd.Series(["ctrl"] * 4 + ["drug"] * 4, matrix.columns)


@pytest.mark.parametrize("genes", [50, 400])
def test_genes_that_are_all_induced_are_all_alike(genes):
    assert ppi.distances(induced(genes, 0)[0]).table.iloc[:, 1:].max(axis=None) < 0.2


def test_the_depths_of_some_hundred_genes_are_still_taken_out():
    matrix = induced(0, 400)[0] * np.repeat([1, 5], 4)
    assert ppi.distances(matrix).table.iloc[:, 1:].mean(axis=None) > 0.8


def test_listed_genes_are_prepared_with_the_whole_matrix():
    matrix, labels = induced(20, 1200)
    matrix = matrix * np.repeat([100, 1], 4)
    results = ppi.select_genes(matrix, labels).table
    options = {"distance": "euclidean", "axis": "samples", "clusters": 2}
    for gene_list, genes in ((results, 20), (matrix.index[:20].tolist(), None)):
        found = ppi.cluster(matrix, gene_list=gene_list, genes=genes)
        assert found.table["gene"].tolist() == matrix.index[:20].tolist()
    steady = ppi.cluster(matrix, gene_list=matrix.index[20:40].tolist(), **options)
    assert steady.tables["sample_tree"]["height"].max() < 2  # and 30 with the depths left in
    passing = set(results["gene"][results["q_value"] <= 0.05])
    assert set(ppi.cluster(matrix, gene_list=results).table["gene"]) == passing


def test_a_list_may_give_symbols_and_what_it_loses_is_said():
    matrix, _ = induced(20, 0)
    matrix.loc["g3"] = 0
    id_map = pd.DataFrame({"id": ["g0", "g1", "g2"], "symbol": ["FOS", "FOS", "JUN"]})
    found = ppi.cluster(matrix, gene_list=["fos", "g3", "g5", "MYC"], id_map=id_map)
    assert dict(found.table[["gene", "symbol"]].to_numpy()) == {"g0": "FOS", "g1": "FOS", "g5": ""}
    assert "'g3'" in found.summary["notes"][0]
    assert found.summary["read"]["gene_list"]["left_out"]["not in the matrix"]["count"] == 1
    with pytest.raises(ppi.PpiError, match="goes with"):
        ppi.cluster(matrix, genes=5)
    with pytest.raises(ppi.PpiError, match="takes the best"):
        ppi.cluster(matrix, gene_list=pd.DataFrame({"gene": ["g0", "g1"], "padj": [0.3, 0.9]}))
