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
