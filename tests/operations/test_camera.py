"""The set test from a matrix. tests/enrichment/reference/make.R made the study and the answers."""

import numpy as np
import pandas as pd
import pytest

import ppi
from tests.examples import ROOT

REFERENCE = ROOT / "tests/enrichment/reference"
MATRIX = pd.read_csv(REFERENCE / "matrix.tsv", sep="\t", index_col=0)
LABELS = pd.read_csv(REFERENCE / "labels.tsv", sep="\t")
UNPAIRED = LABELS.drop(columns="patient")
SETS = pd.DataFrame(
    {"set": [f"set{at // 15 + 1}" for at in range(120)], "gene": MATRIX.index[:120]}
)
AS_IT_IS = {"log": "no", "level": "no"}


def beside_limma(design, labels, **options):
    expected = pd.read_csv(REFERENCE / "camera.tsv", sep="\t").query("design == @design")
    table = ppi.enrich_selection(MATRIX, labels, sets=SETS, **AS_IT_IS, **options).table
    return table.set_index("term").loc[expected["term"]], expected


def test_with_a_correlation_it_equals_limma_s_camera():
    table, expected = beside_limma("fixed", UNPAIRED, correlation=0.01)
    np.testing.assert_allclose(table[["p_value", "q_value"]], expected[["PValue", "FDR"]], 1e-8)


@pytest.mark.parametrize(
    ("design", "labels", "options"),
    [
        ("unpaired", UNPAIRED, {}),
        ("paired", LABELS, {}),
        ("paired", LABELS.rename(columns={"patient": "batch"}), {"covariate": "batch"}),
    ],
)
def test_each_set_s_correlation_and_direction_are_limma_s(design, labels, options):
    table, expected = beside_limma(design, labels, **options)
    assert table["direction"].tolist() == expected["Direction"].str.lower().tolist()
    np.testing.assert_allclose(table["correlation"], expected["Correlation"], rtol=1e-8)


def test_a_contrast_turns_the_direction_and_the_report_says_which_way():
    found = ppi.enrich_selection(MATRIX, UNPAIRED, sets=SETS, contrast="a - b", report="html")
    assert found.table.loc[0, ["term", "direction"]].tolist() == ["set1", "down"]
    assert b"higher in a than in b" in found.files["report"] and b"CAMERA" in found.files["report"]
    selected = set(found.tables["selected"]["gene"]) & set(MATRIX.index[:15])
    assert selected and set(found.table["genes"][0].split("|")) == selected


def test_a_second_probe_of_every_gene_changes_no_correlation():
    once, twice = (
        ppi.enrich_selection(matrix, UNPAIRED, sets=SETS, **AS_IT_IS).table.set_index("term")
        for matrix in (MATRIX, pd.concat([MATRIX, MATRIX]))
    )
    columns = ["set_size", "correlation", "t"]
    np.testing.assert_allclose(twice.loc[once.index, columns], once[columns], rtol=0.01)


def coexpressed(seed, sizes):
    random, count = np.random.default_rng(seed), sum(sizes)
    values = 8 + random.normal(size=(150, count)) + random.normal(size=(10, count)).repeat(15, 0)
    matrix = pd.DataFrame(values, MATRIX.index).add_prefix("s")
    return matrix, pd.Series(np.repeat(list("abc")[: len(sizes)], sizes), matrix.columns)


@pytest.mark.parametrize("sizes", [(10, 10), (4, 6, 12)])
@pytest.mark.slow
def test_sets_that_are_merely_coexpressed_are_not_found(sizes):
    runs = (ppi.enrich_selection(*coexpressed(seed, sizes), sets=SETS) for seed in range(20))
    assert sum(run.summary["sets"]["significant"] > 0 for run in runs) <= 2


def test_a_coexpressed_set_is_found_among_many_genes_that_truly_change():
    matrix, labels = coexpressed(1, (20, 20))
    matrix.iloc[:, 20:] += np.random.default_rng(1).normal(0, 1.5, (150, 1))
    matrix.iloc[:15, 20:] += 2.5
    table = ppi.enrich_selection(matrix, labels, sets=SETS, **AS_IT_IS).table
    assert table["term"][table["q_value"] <= 0.05].tolist() == ["set1"]
    assert table["correlation"][0] > 0.3


def test_of_three_classes_each_is_set_against_the_rest():
    matrix, labels = coexpressed(0, (8, 8, 8))
    matrix.iloc[:15, 16:] += 5
    table = ppi.enrich_selection(matrix, labels, sets=SETS).table
    best = table.loc[table["p_value"].idxmin()]
    assert best[["term", "direction", "list"]].tolist() == ["set1", "up", "c minus the rest"]
    assert best["q_value"] == pytest.approx(24 * best["p_value"])
