"""A contract: however a pair is asked about, it gets the same figures."""

import functools
import html
import io
import itertools

import httpx
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ppi
from ppi.operations.framework.kinds import Product
from ppi.operations.requests.domains.model_kind import MODEL
from ppi.web.server import Page
from tests.domains.networks import pairs_table, tables
from tests.lookup import world
from tests.variants import world as with_motifs

ENDS = ["protein_a", "protein_b"]
INTERFACE = ["direct", "domain_a", "domain_b", "confidence", "basis", "interface", "source"]
MOTIF = ["motif", "motif_side", "motif_confidence"]


def with_self_pairs_and_negatives():
    given, proteins = world.tables(), world.PROTEINS
    negatives = sorted(set(itertools.combinations(proteins[:8], 2)) - world.EDGES)
    positives = [*sorted(world.EDGES), *zip(proteins[:40:2], proteins[:40:2], strict=True)]
    labels = [1] * len(positives) + [0] * len(negatives)
    return given | {"interactions": pairs_table(positives + negatives).assign(label=labels)}


def pooled():
    """With a screen of some of the same proteins, and one of another organism."""
    given, proteins = world.tables(), world.PROTEINS
    again = pairs_table(
        [*sorted(world.EDGES)[:6], *zip(proteins[:30], proteins[9:39], strict=True)]
    )
    other = tables(["AB", "BC", "CC"], {p: world.DOMAINS[n : n + 2] for n, p in enumerate("ABC")})
    return given | {"with_": [(again, given["domains"]), other]}


def told():
    rows = [
        (world.KINASE, world.CYCLIN, 1, "1ABC", "20-30", "20-25", None),
        (world.KINASE, world.NO_DOMAINS, 1, "2DEF", "3-8", "5,9", None),
        (world.CYCLIN, "Q00040", 0, "3GHI", "", "", None),
        ("Q00040", world.KINASE, 1, "job", "20-22", "40-44", 0.8),
        (world.UNSEEN, world.UNSEEN, 1, "job", "", "", 0.1),
    ]
    columns = [*ENDS, "touch", "source", "residues_a", "residues_b", "ipsae"]
    return world.tables() | {"structures": pd.DataFrame(rows, columns=columns)}


OF_WORLD = [world.KINASE, world.CYCLIN, "Q00040", world.UNSEEN, world.NO_DOMAINS]
CASES = {
    "one screen": (world.tables, OF_WORLD),
    "self pairs": (with_self_pairs_and_negatives, OF_WORLD),
    "pooled": (pooled, [*OF_WORLD, "C"]),
    "told": (told, OF_WORLD),
    "motifs": (lambda: with_motifs.inputs(motifs=True), ["ADAPTOR", "CLAMP", "LOOSE", "O1"]),
    "published": (lambda: with_self_pairs_and_negatives() | {"method": "em"}, OF_WORLD[:4]),
}
every_case = pytest.mark.parametrize("case", CASES)
with_contacts = pytest.mark.parametrize("case", [case for case in CASES if case != "published"])


@functools.cache
def fitted(case):
    """The model, the proteins to ask about, and the reference: every pair of them as a list."""
    inputs, proteins = CASES[case]
    model = ppi.infer(**inputs())
    pairs = pairs_table(itertools.product(proteins, model.annotation.proteins))
    expected = ppi.predict(model, pairs).table[[*ENDS, "probability"]]
    if model.contacts is not None:
        listed = ppi.interfaces(model, pairs).table
        expected = expected.join(listed[listed.columns.intersection([*INTERFACE, *MOTIF, "known"])])
    return model, proteins, expected.set_index(ENDS)


def assert_agrees(table, expected, columns):
    """In the rows that the reference has. It must have some, and the table all these columns."""
    found = table.set_index(ENDS)
    found = found[found.index.isin(expected.index)]
    columns = expected.columns.intersection(columns)
    assert len(found) and len(columns)
    assert_frame_equal(
        found[columns], expected.loc[found.index, columns], rtol=1e-5, atol=0, check_dtype=False
    )


def as_pairs(lookup, protein):
    return lookup.assign(protein_a=protein, protein_b=lookup["protein"])


@every_case
@pytest.mark.parametrize(
    "options",
    [
        {"top": 500},
        {"top": 5, "details": True},
        {"new_only": True, "min_probability": 1e-3},
        {"order": "probability", "top": 12},
    ],
)
def test_a_lookup(case, options):
    model, proteins, expected = fitted(case)
    found = pd.concat(as_pairs(ppi.lookup(model, p, **options).table, p) for p in proteins)
    assert_agrees(found, expected, expected.columns)
    if case == "self pairs" and options == {"top": 500}:
        itself = found[found["protein_a"] == found["protein_b"]]
        assert set(itself["known"]) == {True, False}


@with_contacts
def test_a_lookups_order_and_its_details(case):
    model, proteins, expected = fitted(case)
    for protein in proteins:
        result, own = ppi.lookup(model, protein, top=3, details=True), expected.loc[protein]
        if not model.network.self_pairing[model.annotation.proteins.get_loc(protein)]:
            own = own.drop(protein)
        np.testing.assert_allclose(result.table["direct"], own["direct"].nlargest(3), rtol=1e-5)
        sites = result.tables["causes"].dropna(subset="confidence").drop_duplicates("protein")
        if len(sites):
            assert_agrees(as_pairs(sites, protein), expected, INTERFACE[1:5])


@every_case
def test_explain(case):
    model, proteins, expected = fitted(case)
    pairs = list(itertools.product(proteins, proteins))
    facts = pd.DataFrame([ppi.explain_pair(model, *pair).summary for pair in pairs])
    facts = facts.assign(**pairs_table(pairs)).astype({"probability": float, "direct": float})
    assert_agrees(facts, expected, ["probability", "direct", "known"])
    if model.contacts is not None:
        assert_agrees(facts.dropna(subset="direct"), expected, expected.columns)


@with_contacts
def test_the_networks_interfaces(case):
    model, _, expected = fitted(case)
    assert_agrees(ppi.interfaces(model).table, expected, expected.columns.drop("probability"))


@every_case
def test_a_screen(case):
    model, _, expected = fitted(case)
    assert_agrees(ppi.screen(model, top=10_000).table, expected, ["probability", "known"])


@with_contacts
def test_variants(case):
    model, proteins, expected = fitted(case)
    table = ppi.variants(model, proteins[0], without=["1-20"]).table
    assert set(table["partner"]) == set(expected.loc[proteins[0]].query("known").index)
    assert_agrees(
        table.assign(protein_a=proteins[0], protein_b=table["partner"]), expected, INTERFACE
    )


@pytest.mark.slow
@every_case
def test_the_page(case, tmp_path):
    model, proteins, expected = fitted(case)
    workspace = ppi.LocalWorkspace(tmp_path)
    workspace.save(Product(MODEL, model), "m")
    page = Page(workspace, "a token for the tests", "127.0.0.1", 0)
    page.start()
    try:
        with httpx.Client(follow_redirects=True, trust_env=False) as browser:
            home = str(browser.get(page.link).url).partition("?")[0].rstrip("/")
            for protein in proteins:
                text = browser.get(f"{home}/partners.tsv", params={"q": protein}).text
                table = pd.read_csv(io.StringIO(text), sep="\t")
                figures = ["probability", "direct", "confidence", "known"]
                assert_agrees(as_pairs(table, protein), expected, figures)
                shown = browser.get(f"{home}/", params={"q": protein, "with": proteins[1]}).text
                sentences = ppi.explain_pair(model, protein, proteins[1]).summary["answer"]
                assert " ".join(sentences) in html.unescape(shown)
    finally:
        page.stop()
