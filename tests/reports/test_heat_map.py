import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.stats import zscore

import ppi
from ppi.reports.clustering import cluster_map
from ppi.reports.figures import figure_bytes
from tests.expression.clustering.matrices import cluster
from tests.reports.reading import words


def panel(figure, name):
    return next(axes for axes in figure.axes if axes.get_label() == name)


def noise(genes, samples):
    values = np.random.default_rng(0).normal(size=(genes, samples))
    return pd.DataFrame(values).add_prefix("g", axis=0).add_prefix("s")


def test_cells_and_branches_follow_the_trees():
    matrix = noise(12, 7)
    matrix.iloc[3, 2] = np.nan
    genes, samples = cluster(matrix), cluster(matrix, "sample")
    figure = cluster_map(matrix, genes, samples)
    rows, columns = (
        found.table.sort_values("order").iloc[:, 0].tolist() for found in (genes, samples)
    )
    axes = panel(figure, "map")
    assert [label.get_text() for label in axes.get_yticklabels()] == rows
    expected = zscore(matrix.loc[rows, columns], axis=1, nan_policy="omit")
    np.testing.assert_allclose(axes.images[0].get_array().filled(np.nan), expected)
    drawn = hierarchy.dendrogram(samples.partition.tree, no_plot=True)
    branches = np.dstack([np.array(drawn["icoord"]) / 10, drawn["dcoord"]]).tolist()
    segments = [
        segment.tolist() for segment in panel(figure, "top tree").collections[0].get_segments()
    ]
    np.testing.assert_allclose(sorted(segments), sorted(branches))


@pytest.mark.slow
def test_a_tree_as_deep_as_it_is_wide_is_drawn():
    chain = pd.DataFrame(np.outer(np.arange(1500) ** 2, [1, 2, 3]), dtype=float)
    figure = cluster_map(
        chain, cluster(chain, options={"linkage": "single"}, distance="euclidean"), None
    )
    assert len(panel(figure, "left tree").collections[0].get_segments()) == 1499
    assert figure_bytes(figure).startswith(b"\x89PNG")


@pytest.mark.parametrize("method", ["kmeans", "guided"])
@pytest.mark.slow
def test_hostile_names_stay_text_with_or_without_clusters(method):
    matrix = noise(12, 20).add_prefix(r"<script>$\bad{$", axis=0)
    sets = pd.DataFrame({"set": "all", "gene": matrix.index})
    files = ppi.cluster(matrix, method=method, sets=sets, heat_map="svg", report="html").files
    assert not any(b"<script" in content for content in files.values())
    assert (b"No cluster was found" in files["heat_map"]) == (method == "guided")


@pytest.mark.parametrize("axis", ["genes", "both"])
def test_each_sample_stands_under_its_class_and_each_gene_has_its_symbol(drawn, axis):
    matrix = noise(6, 9)
    labels = pd.Series([*"abcabcab", None], matrix.columns)
    id_map = pd.DataFrame({"id": ["g0"], "symbol": ["FOS"]})
    found = ppi.cluster(matrix, labels, id_map=id_map, axis=axis, report="html")
    cells = panel(drawn[0], "map")
    shown = [label.get_text() for label in cells.get_xticklabels()]
    bars = panel(drawn[0], "classes").containers
    under = {shown[round(bar.get_x())]: each.get_label() for each in bars for bar in each}
    assert under == {**labels, "s8": "no label"}
    assert axis == "both" or shown[:3] == ["s0", "s3", "s6"]
    assert "FOS" in [label.get_text() for label in cells.get_yticklabels()]
    assert "FOS" in words(found) and "6 of 6 genes lie in" in words(found)


def test_a_guided_report_counts_the_genes_that_it_clustered_and_claims_no_agreement(drawn):
    matrix = noise(30, 12)
    matrix[:6] += 5 * matrix.iloc[-1]
    sets = pd.DataFrame({"set": ["tight"] * 6 + ["loose"] * 24, "gene": matrix.index})
    said = words(ppi.cluster(matrix, method="guided", sets=sets, report="html"))
    assert "6 of 30 genes lie in 1 cluster" in said and "Agreement" not in said
