"""What the expression and clustering reports say, and what their pictures show."""

import numpy as np
import pandas as pd
import pytest

import ppi
from ppi.expression.selection.select import select_genes
from ppi.reports.expression_plots import class_map, volcano
from tests.expression.data import simulate
from tests.reports.reading import opening, words

pytestmark = pytest.mark.slow


@pytest.fixture
def files(tmp_path):
    matrix, labels = simulate()
    matrix.loc["flat"] = 5.0
    matrix.to_csv(tmp_path / "arrays.csv")
    labels.iloc[1:].rename("label").to_csv(tmp_path / "sheet.csv", index_label="sample")
    return tmp_path / "arrays.csv", tmp_path / "sheet.csv"


def test_a_selection_names_its_inputs_its_test_its_signs_and_what_was_left_out(files):
    page = words(ppi.select_genes(*files, report="html"))
    for said in ("arrays.csv", "sheet.csv", "limma's t test", "difference (class1 minus class0)"):
        assert said in page
    assert "1: constant (such as flat)" in page and "Not read: s0." in page


def test_a_classification_explains_its_codes(files):
    page = words(ppi.classify(*files, report="html", sizes=[2], bias=True))
    for said in ("diagonal linear discriminant", "by cross-validation", "ROC area", "arrays.csv"):
        assert said in page
    assert "(cv)" not in page


@pytest.mark.parametrize("operation", ["normalize", "reduce", "cluster"])
def test_the_other_reports_name_their_input_and_method(files, operation):
    page = words(getattr(ppi, operation)(files[0], report="html"))
    assert "arrays.csv" in page and "Method" in page


@pytest.mark.parametrize("operation", ["normalize", "select_genes", "classify"])
def test_values_as_given_are_not_floored(operation, drawn):
    matrix, labels = simulate(genes=400)
    raw, given = 2**matrix - 200, {} if operation == "normalize" else {"labels": labels}
    getattr(ppi, operation)(raw, **given, floor=20, report="html")
    [axes] = [a for figure in drawn for a in figure.axes if a.get_title("left") == "As given"]
    lowest = [segment[0, 1] for segment in axes.collections[0].get_segments()]
    assert lowest == pytest.approx(raw.quantile(0.05).tolist()) and max(lowest) < 0


def test_a_sample_with_the_wrong_label_is_named_as_miscalled():
    matrix, labels = simulate(shift=4)
    true, other = labels["s3"], labels[labels != labels["s3"]].iloc[0]
    labels["s3"] = other
    page = words(ppi.classify(matrix, labels, genes=4, sizes=[2], report="html"))
    assert f"Miscalled: s3 ({other}, called {true})." in page


def test_a_test_set_without_labels_has_no_miscalled_sample(drawn):
    matrix, labels = simulate(shift=4)
    unlabelled = matrix.add_prefix("new ")
    result = ppi.classify(matrix, labels, test=unlabelled, genes=4, sizes=[2], report="html")
    assert "Confusion matrix" in words(result) and "Miscalled" not in words(result)


@pytest.mark.parametrize("count", [2, 12])
def test_each_class_is_named_over_its_samples(count):
    matrix = pd.DataFrame(np.random.default_rng(0).normal(size=(10, 24)))
    labels = pd.Series([f"lymphoblastic, type {n % count:02}" for n in range(24)])
    axes = class_map(matrix, labels).axes[0]
    assert [name.get_text() for name in axes.texts] == sorted(set(labels))
    assert labels[[int(t.get_text()) for t in axes.get_xticklabels()]].is_monotonic_increasing


def test_an_outlying_sample_is_named_among_the_components(drawn):
    matrix, _ = simulate()
    matrix.loc[matrix.index[:40], "s7"] += 5
    ppi.reduce(matrix, report="html")
    assert drawn[0].axes[0].texts[0].get_text() == "s7"


def test_the_volcano_shows_every_gene_and_says_which_class_is_higher():
    figure = volcano(select_genes(*simulate(shift=4), genes=2, fold_change=4))
    grey, lower, higher = (points.get_offsets() for points in figure.axes[0].collections)
    assert len(grey) == 114 and lower[:, 0].max() < -2 and higher[:, 0].min() > 2
    legend = [text.get_text() for text in figure.legends[0].texts]
    assert legend == ["3 higher in class0", "3 higher in class1"]


@pytest.mark.parametrize(("measured", "asked", "shown"), [(60, None, 6), (30, None, 6), (30, 9, 9)])
def test_only_genes_that_pass_or_were_asked_for_are_drawn(drawn, measured, asked, shown):
    matrix, labels = simulate(genes=measured, shift=4)
    found = ppi.select_genes(matrix, labels, genes=asked, level="no", report="html")
    assert opening(found).startswith(f"6 of {measured} genes differ at q ≤ 0.05")
    assert len(drawn[1].axes[0].get_yticks()) == shown


def test_a_classifier_s_genes_have_their_symbols(drawn):
    matrix, labels = simulate(shift=4)
    id_map = pd.DataFrame({"probe": matrix.index, "symbol": "SYM" + matrix.index})
    found = ppi.classify(matrix, labels, genes=4, sizes=[2], id_map=id_map, report="html")
    chosen = found.tables["chosen"].dropna(subset="rank")
    assert chosen["symbol"].tolist() == ("SYM" + chosen["gene"]).tolist()
    assert {t.get_text() for t in drawn[1].axes[0].get_yticklabels()} == set(chosen["symbol"])
    assert all(symbol in words(found) for symbol in chosen["symbol"])
    assert opening(found).startswith(f"Error on {len(labels)} samples")


def test_normalising_and_reducing_open_with_their_figures(drawn):
    matrix = pd.DataFrame({"a": range(101), "b": range(2, 103), "c": range(104, 3, -1)}) / 10
    said = opening(ppi.normalize(matrix.add_prefix("g", axis=0), report="html"))
    assert "ran from 5 to 5.4. They now run from 5.2 to 5.2" in said
    found = ppi.reduce(simulate()[0], components=2, report="html")
    first, second = found.summary["variance_shares"]
    assert f"holds {first:.0%} of" in opening(found) and f"{first + second:.0%}." in opening(found)
