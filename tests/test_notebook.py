"""What a notebook and Python's prompt show."""

import base64
import re

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import ppi
from ppi.core.results.view import rounded
from tests.examples import NETWORK, ROOT

CELLS = [
    "import ppi; model = ppi.infer('data/interactions.tsv', 'data/domains.tsv'); model",
    "ppi.lookup(model, 'SIM002')",
    "ppi.select_genes('data/expression.tsv', 'data/labels.tsv', volcano='png')",
    "ppi.enrich('data/genes.txt', sets='data/gene_sets.gmt', plot='svg', report='html')",
]


@pytest.mark.slow
def test_a_kernel_shows_short_views_with_their_notes_and_pictures():
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(book, timeout=120).execute(cwd=str(ROOT))
    model, lookup, genes, sets = ([out.data["text/html"] for out in c.outputs] for c in book.cells)
    assert model[0].count("<tr") == 21 and "interactions.tsv: " in model[0]
    assert "<th>direct</th>" in lookup[0] and "20 of 50 rows" in lookup[0]
    assert "q ≤ 0.05" in genes[0]
    picture = re.search('src="data:image/png;base64,(.*?)"', genes[0])[1]
    assert base64.b64decode(picture).startswith(b"\x89PNG")
    assert "data:image/svg+xml" in sets[0] and "<iframe sandbox " in sets[0]


def test_text_stays_text():
    table = pd.DataFrame({"<i>name</i>": [f"<script>{row}" for row in range(1000)]})
    markup = ppi.Result(table, {"notes": ["<b>note"]}, {"<u>more": table})._repr_html_()
    assert not re.search("<(i|script|b|u)>", markup)
    for text in ("&lt;script&gt;19", "&lt;b&gt;note", "&lt;u&gt;more", "20 of 1,000 rows"):
        assert text in markup


def test_the_prompt_shows_the_same_view():
    model = ppi.infer(*NETWORK, "association")
    assert repr(model) == f"<Model by association: {len(model.domain_pairs):,} domain pairs>"
    assert model._repr_html_().count("<tr") == 21
    lines = repr(ppi.lookup(model, "SIM002", top=30)).splitlines()
    assert lines[2].split()[:2] == ["protein", "known"] and "20 of 30 rows" in lines[23]


def test_the_best_sets_are_shown_whichever_list_has_them():
    p_values = [0.5] * 30 + [0.001]
    table = pd.DataFrame({"term": [*"a" * 30, "best"], "p_value": p_values, "list": [1] * 30 + [2]})
    assert "best" in repr(ppi.Result(table))


def test_two_proteins_of_one_name_are_told_apart():
    table = pd.DataFrame({"protein_a": ["P1", "P2", "P3"], "protein_b": "P4", "name_b": "B"})
    shown = repr(ppi.Result(table.assign(name_a=["A", "A", ""]))).splitlines()
    assert [line.split("  ")[0] for line in shown[1:4]] == ["A (P1)", "A (P2)", "P3"]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.0, "0"),
        (0.5, "0.50"),
        (0.012345, "0.012"),
        (0.9961, "0.996"),
        (-3.14159, "-3.14"),
        (99.97, "100"),
        (12345.6, "12,346"),
        (3.21e-18, "3.2e-18"),
        (float("inf"), "inf"),
    ],
)
def test_figures_have_two_or_three_digits(value, text):
    assert rounded(value) == text
