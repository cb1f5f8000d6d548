import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.stats import zscore

import ppi
from ppi.reports.clustering import cluster_map
from tests.expression.clustering.matrices import cluster
from tests.reports.reading import opening, words


def branches(figure):
    """The four corners of each merge in the last tree that was drawn, with the root at 1."""
    corners = figure.axes[0].lines[-1].get_xydata().reshape(-1, 5, 2)[:, :4]
    return corners / [1, corners[..., 1].max()]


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
    axes = figure.axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == rows
    expected = zscore(matrix.loc[rows, columns], axis=1, nan_policy="omit")
    np.testing.assert_allclose(axes.images[0].get_array().filled(np.nan), expected)
    drawn = hierarchy.dendrogram(samples.tree, no_plot=True)
    along, up = np.array(drawn["icoord"]) / 10 - 0.5, drawn["dcoord"] / np.max(drawn["dcoord"])
    expected = sorted(np.dstack([along, up]).tolist())
    np.testing.assert_allclose(sorted(branches(figure).tolist()), expected)


@pytest.mark.slow
def test_a_tree_as_deep_as_it_is_wide_is_drawn():
    chain = pd.DataFrame(np.outer(np.arange(1500) ** 2, [1, 2, 3]), dtype=float)
    figure = cluster_map(
        chain, cluster(chain, options={"linkage": "single"}, distance="euclidean"), None
    )
    assert len(branches(figure)) == 1499
    assert figure.as_bytes().startswith(b"\x89PNG")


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
    cells = drawn[0].axes[0]
    shown = [label.get_text() for label in cells.get_xticklabels()]
    bars = cells.containers[:4]
    under = {shown[round(bar.get_center()[0])]: each.get_label() for each in bars for bar in each}
    assert under == {**labels, "s8": "no label"}
    assert axis == "both" or shown[:3] == ["s0", "s3", "s6"]
    assert "FOS" in [label.get_text() for label in cells.get_yticklabels()]
    assert "FOS" in words(found) and "The 6 genes lie in" in opening(found)


def test_a_guided_report_counts_the_genes_that_it_clustered_and_claims_no_agreement(drawn):
    matrix = noise(30, 12)
    matrix[:6] += 5 * matrix.iloc[-1]
    sets = pd.DataFrame({"set": ["tight"] * 6 + ["loose"] * 24, "gene": matrix.index})
    found = ppi.cluster(matrix, method="guided", sets=sets, report="html")
    assert opening(found) == "6 of 30 genes lie in 1 cluster."
    assert "Agreement" not in words(found) and "agreement" not in found.summary["genes"]
    assert "Agreement" in words(ppi.cluster(matrix, sets=sets, report="html"))


def test_a_guided_report_opens_with_the_names_of_its_largest_sets(drawn, tmp_path):
    matrix = noise(40, 12)
    matrix[:6] += 5 * matrix.iloc[-1]
    matrix[6:14] += 5 * matrix.iloc[-2]
    sets = {"Stabilization-of-p53": range(6), "Mitosis": range(6, 14), "Other": range(14, 40)}
    rows = [[name, f"R-HSA-{len(at)}", *matrix.index[at]] for name, at in sets.items()]
    (gmt := tmp_path / "sets.gmt").write_text("\n".join(map("\t".join, rows)))
    found = ppi.cluster(matrix, method="guided", sets=gmt, report="html")
    assert opening(found).endswith("The largest: Mitosis, with 8; Stabilization-of-p53, with 6.")
    assert "size set id spread" in words(found) and "8 Mitosis R-HSA-8" in words(found)


def test_genes_in_two_guided_clusters_count_once_and_have_the_annotation_s_symbols(drawn, tmp_path):
    matrix = noise(40, 12)
    matrix[:8] += 5 * matrix.iloc[-1]
    terms = {"GO:0000001": range(5), "GO:0000002": range(3, 8), "GO:0000003": range(8, 40)}
    (obo := tmp_path / "go.obo").write_text(
        "".join(f"[Term]\nid: {t}\nname: {t}\nnamespace: biological_process\n\n" for t in terms)
    )
    rows = (
        f"DB\tg{n}\tSYM{n}\t\t{term}\tREF\tIDA\t\tP\t\t\tgene\ttaxon:1\t20200101\tDB\n"
        for term, genes in terms.items()
        for n in genes
    )
    (gaf := tmp_path / "go.gaf").write_text("!gaf-version: 2.1\n" + "".join(rows))
    found = ppi.cluster(matrix, method="guided", ontology=obo, annotations=gaf, report="html")
    said = "8 of 40 genes lie in 2 clusters. Some are in several, so the sizes add up to 10."
    assert opening(found).startswith(said) and "SYM7" in words(found)


def test_each_of_over_80_samples_can_be_placed(drawn):
    matrix = noise(5, 96)
    labels = pd.Series(["a", "b"] * 48, matrix.columns)
    found = ppi.cluster(matrix, labels, axis="samples", clusters=2, report="html")
    in_order = found.table.sort_values("order")
    named = [label.get_text() for label in drawn[0].axes[0].get_xticklabels()]
    assert named == in_order["sample"].tolist()
    for _, samples in in_order.groupby("cluster")["sample"]:
        assert ", ".join(samples) in words(found)
        assert f"{sum(labels[samples] == 'a')} a" in words(found)


def test_samples_past_counting_are_named_at_even_steps():
    axes = cluster_map(noise(3, 601), None, None).axes[0]
    assert [label.get_text() for label in axes.get_xticklabels()[:3]] == ["s0", "s3", "s6"]
    assert axes.get_xlabel() == "601 samples, of which 1 in 3 is named"
