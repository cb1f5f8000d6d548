import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.stats import zscore

import ppi
from ppi.reports.clustering import cluster_map
from ppi.reports.figures import figure_bytes
from tests.expression.clustering.matrices import cluster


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
