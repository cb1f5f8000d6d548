"""No text of a plot overlaps another, crosses a frame or is cut."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import ppi
from ppi.reports.clustering import cluster_map
from tests.examples import DATA
from tests.expression.clustering.matrices import cluster

pytestmark = pytest.mark.slow
GENES = [f"G{number}" for number in range(900)]
SETS = pd.DataFrame({"gene": GENES, "set": [f"response to stimulus {n // 30}" for n in range(900)]})


def assert_readable(*figures):
    for figure in figures:
        boxes = drawn_texts(figure)
        assert len(boxes) > 3
        assert [(a, b) for (a, one), (b, two) in combinations(boxes, 2) if one.overlaps(two)] == []
        image = figure.get_tightbbox().transformed(figure.dpi_scale_trans)
        assert [text for text, box in boxes if image.count_contains(box.corners()) < 4] == []
        for frame in (each.bbox for axes in figure.axes for each in (axes, *axes.child_axes)):
            touching = [(text, box) for text, box in boxes if frame.overlaps(box)]
            assert [t for t, box in touching if frame.count_contains(box.corners()) < 4] == []


def drawn_texts(figure):
    """Each text and its box, as they are drawn: a figure also holds ticks that it does not show."""
    boxes = {}

    def note(text, renderer):
        if text.get_visible() and text.get_text():
            boxes[text] = text.get_text(), text.get_window_extent(renderer).padded(-1)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", note)
        figure.draw_without_rendering()
    return list(boxes.values())


def study(classes):
    """Ninety samples, in classes that each have a gene of their own."""
    values = np.random.default_rng(0).normal(size=(40, 90))
    values[np.arange(90) % classes, np.arange(90)] += 8
    matrix = pd.DataFrame(values, GENES[:40]).add_prefix("sample ")
    return matrix, pd.Series([f"WM, a kind of tumour {n % classes}" for n in range(90)], [*matrix])


@pytest.mark.parametrize("count", [1, 4, 30])
@pytest.mark.parametrize("name", ["{}", "WM, higher in the liver {}"])
def test_every_list_has_its_place_in_the_dot_plot(drawn, count, name):
    genes = pd.DataFrame({"gene": GENES, "list": [name.format(n // 30) for n in range(900)]})
    ppi.enrich(genes[: 30 * count], sets=SETS, plot="png")
    assert_readable(*drawn)
    assert count == 1 or len(drawn[0].axes[0].get_xticks()) == count


@pytest.mark.parametrize("count", [1, 4, 30])
def test_every_class_has_its_place_over_the_heat_map_and_the_components(drawn, count):
    matrix, labels = study(count)
    ppi.cluster(matrix, labels, axis="both", heat_map="png")
    ppi.reduce(matrix, labels=labels, report="html")
    assert_readable(*drawn)
    assert [len(figure.legends[0].texts) for figure in drawn] == [count, count]


@pytest.mark.parametrize("count", [2, 4, 30])
def test_the_plots_of_a_selection(drawn, count):
    ppi.select_genes(*study(count), report="html")
    assert_readable(*drawn)


@pytest.mark.parametrize("count", [4, 30])
def test_the_plots_of_a_classifier(drawn, count):
    ppi.classify(*study(count), genes=4, sizes=[1, 32], folds=3, report="html")
    assert_readable(*drawn)


@pytest.mark.parametrize("count", [1, 4, 30])
def test_the_running_sums(drawn, count):
    ranking = pd.DataFrame({"gene": GENES[:120], "score": range(60, -60, -1)})
    lists = pd.concat(ranking.assign(list=f"WM, higher in the liver {n}") for n in range(count))
    ppi.enrich(lists, sets=SETS, test="gsea", permutations=100, report="html")
    assert_readable(*drawn)


def test_the_curves_of_an_evaluation(drawn):
    network = DATA / "interactions.tsv", DATA / "domains.tsv"
    ppi.evaluate(*network, method=["association"], test_share=0.2, report="html")
    assert_readable(*drawn)


def test_every_cluster_is_numbered_however_small():
    random = np.random.default_rng(0)
    values = np.repeat(random.normal(size=(35, 20)), [500, 400] + [3] * 33, axis=0)
    matrix = pd.DataFrame(values + random.normal(0, 0.1, values.shape))
    figure = cluster_map(matrix, cluster(matrix, options={"clusters": 35}), None)
    assert sorted(int(text.get_text()) for text in figure.axes[0].texts) == list(range(1, 36))
    assert_readable(figure)
