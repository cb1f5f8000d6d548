"""No text of a plot overlaps another, or leaves the figure."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import ppi
from tests.reports.reading import words

pytestmark = pytest.mark.slow
GENES = [f"G{number}" for number in range(900)]
SETS = pd.DataFrame({"gene": GENES, "set": [f"response to stimulus {n // 30}" for n in range(900)]})


def assert_readable(figure):
    figure.draw_without_rendering()
    texts = [text for legend in figure.legends for text in legend.get_texts()]
    for axes in figure.axes:
        texts += axes.texts
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            low, high = sorted(axis.get_view_interval())
            ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=False)
            texts += [axis.label, *(label for at, label in ticks if low <= at <= high)]
    boxes = [(t.get_text(), t.get_window_extent().padded(-1)) for t in texts if t.get_text()]
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == []
    assert [t for t, box in boxes if figure.bbox.count_contains(box.get_points()) < 2] == []


@pytest.mark.parametrize("count", [1, 4, 30])
@pytest.mark.parametrize("name", ["{}", "higher in the liver {}"])
def test_every_list_has_its_place_in_the_dot_plot(drawn, count, name):
    genes = pd.DataFrame({"gene": GENES, "list": [name.format(n // 30) for n in range(900)]})
    found = ppi.enrich(genes[: 30 * count], sets=SETS, report="html")
    assert_readable(drawn[0])
    assert count == 1 or len(drawn[0].axes[0].get_xticks()) == count
    assert f"{count} of the {count} lists have a set" in words(found)
    assert count == 1 or f"counted below {30 * count} Tested but not listed" in words(found)


@pytest.mark.parametrize("count", [1, 4, 30])
def test_every_class_has_its_place_over_the_heat_map(drawn, count):
    matrix = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 60)), GENES[:40]).add_prefix(
        "s"
    )
    labels = pd.Series([f"a kind of tumour {n % count}" for n in range(60)], matrix.columns)
    ppi.cluster(matrix, labels, axis="both", heat_map="png")
    assert_readable(drawn[0])
