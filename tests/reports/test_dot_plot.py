import numpy as np
import pandas as pd
import pytest

import ppi
from ppi.reports.enrichment_plots import dot_plot
from tests.examples import DATA

SETS = DATA / "gene_sets.gmt"


def dots(figure):
    return np.concatenate([drawn.get_offsets() for drawn in figure.axes[0].collections]).tolist()


def test_each_set_s_dot_stands_at_its_fold_enrichment():
    table = ppi.enrich(DATA / "genes.txt", sets=SETS).table
    figure = dot_plot(table)
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == table[
        "name"
    ].tolist()
    assert sorted(dots(figure), key=lambda dot: dot[1]) == [
        [fold, row] for row, fold in enumerate(table["fold_enrichment"])
    ]


def test_a_depleted_set_is_drawn_by_its_size_and_not_its_overlap():
    sets = pd.DataFrame({"set": ["large"] * 200 + ["small"] * 40, "gene": range(240)}).astype(str)
    table = ppi.enrich(sets["gene"][200:].tolist(), sets=sets, test="depletion").table
    (figure := dot_plot(table)).draw_without_rendering()
    drawn = figure.axes[0].collections[0]
    assert dots(figure)[0] == [0, 0] and drawn.get_sizes()[0] > drawn.get_sizes()[1]
    assert drawn.get_facecolors()[:, 3].tolist() == [1, 0]  # the second is hollow


def test_several_lists_show_what_is_significant_in_each():
    genes = [f"G0{number}" for number in range(101, 161)]
    table = ppi.enrich(
        pd.DataFrame({"gene": genes, "list": ["a"] * 30 + ["b"] * 30}), sets=SETS
    ).table
    figure = dot_plot(table, 2)
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == [
        "ribosome",
        "proteasome",
    ]
    assert dots(figure) == [[0, 0], [1, 1]]


@pytest.mark.parametrize(
    "options", [{}, {"max_q": 1e-9}, {"test": "z", "min_size": 1}, {"test": "depletion"}]
)
def test_hostile_names_stay_text_in_every_kind_of_result(options):
    name = r"<script>$\bad{$"
    sets = pd.DataFrame({"set": [name, name, "other"], "gene": ["A", "B", "C"]})
    genes = pd.DataFrame({"gene": ["A", "B"], "score": [1, 2]})
    files = ppi.enrich(genes, sets=sets, plot="svg", report="html", **options).files
    assert not any(b"<script" in content for content in files.values())
    assert (b"&lt;script&gt;" in files["report"]) == ("max_q" not in options)
