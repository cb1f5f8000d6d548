"""What the expression and clustering reports say, and what their pictures show."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import ppi
from ppi.expression.selection.select import select_genes
from ppi.reports.clustering import cluster_map
from ppi.reports.expression_plots import class_map, volcano
from tests.expression.clustering.matrices import cluster
from tests.expression.data import simulate
from tests.reports.reading import words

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


def test_long_names_of_classes_stay_inside_the_picture(drawn):
    matrix, labels = simulate(shift=4)
    ppi.select_genes(matrix, "_Acute lymphoblastic " + labels, report="html")
    with_legends = [figure for figure in drawn if figure.legends]
    assert [len({text.get_text() for text in f.legends[0].texts}) for f in with_legends] == [2, 2]
    for figure in with_legends:
        figure.draw_without_rendering()
        assert figure.legends[0].get_window_extent().x1 <= figure.bbox.x1


@pytest.mark.parametrize("count", [2, 12])
def test_each_class_is_named_over_its_samples_with_room_for_its_name(count):
    matrix = pd.DataFrame(np.random.default_rng(0).normal(size=(10, 24)))
    labels = pd.Series([f"lymphoblastic, type {n % count:02}" for n in range(24)])
    figure = class_map(matrix, labels)
    figure.draw_without_rendering()
    panels = {axes.get_label(): axes for axes in figure.axes}
    names = panels["top"].texts
    assert [name.get_text() for name in names] == sorted(set(labels))
    assert labels[
        [int(t.get_text()) for t in panels["map"].get_xticklabels()]
    ].is_monotonic_increasing
    boxes = [name.get_window_extent() for name in names]
    assert not any(box.overlaps(other) for box, other in pairwise(boxes))
    assert max(box.y1 for box in boxes) <= figure.bbox.y1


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


def test_every_cluster_is_numbered_and_every_label_has_room():
    random = np.random.default_rng(0)
    sizes = [500, 400] + [3] * 33
    values = np.repeat(random.normal(size=(35, 79)), sizes, axis=0)
    matrix = pd.DataFrame(values + random.normal(0, 0.1, values.shape))
    figure = cluster_map(matrix, cluster(matrix, options={"clusters": 35}), None)
    figure.draw_without_rendering()
    panels = {axes.get_label(): axes for axes in figure.axes}
    numbers = panels["left"].texts
    assert sorted(int(text.get_text()) for text in numbers) == list(range(1, 36))
    for labels in (numbers, panels["map"].get_xticklabels()):
        boxes = [label.get_window_extent() for label in labels]
        assert not any(box.overlaps(other) for box, other in pairwise(boxes))
        assert min(label.get_fontsize() for label in labels) >= 8


def test_of_a_whole_ranking_only_the_significant_genes_are_drawn(drawn):
    matrix, labels = simulate()
    found = ppi.select_genes(matrix, labels, report="html")
    assert 0 < found.summary["significant"] < 50 < len(found.table)
    assert f"The best {found.summary['significant']} genes" in words(found)
