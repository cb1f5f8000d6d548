import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.networks import infer
from ppi.core.runtime import Runtime
from ppi.domains.model.prediction import Query
from ppi.domains.queries.screen import Wanted, screen
from tests.domains.networks import (
    Listing,
    domain_pairs_of,
    domain_sets,
    pairs_table,
    small_networks,
    tables,
)


def screened(model, *limits):
    everyone = model.predictor.covers
    return screen(model, Wanted(everyone, everyone, *limits), Runtime())


@given(small_networks())
def test_noisy_or_counts_each_domain_pair_once(network):
    model, held = infer(*network, method="association"), domain_sets(network[1])
    known = model.domain_pairs.set_index(["domain_a", "domain_b"])["probability"].to_dict()
    pairs = list(itertools.product(held, repeat=2))
    expected = [
        1 - np.prod([1 - known.get(pair, 0) for pair in domain_pairs_of(held[a], held[b])])
        for a, b in pairs
    ]
    seen = set().union(*(held[protein] for pair in Listing(*network).pairs for protein in pair))
    told = [
        p if p or seen >= held[a] | held[b] else np.nan
        for p, (a, b) in zip(expected, pairs, strict=True)
    ]
    np.testing.assert_allclose(model.predict(pairs_table(pairs))["probability"], told)
    annotated = np.flatnonzero(model.annotation.annotated)
    bare = [Query(model.annotation.domains_of(protein)) for protein in annotated]
    scanned = [model.predictor.against_all(query)[annotated] for query in bare]
    assert np.concatenate(scanned) == pytest.approx(expected)


def test_unknown_is_never_zero():
    model = infer(*tables(["AB", "AZ"], {"A": "x", "B": "y", "C": "y"}), method="association")
    result = model.predict(pairs_table(["CA", "BC", "AZ", "QA", "ZQ"]))
    np.testing.assert_array_equal(result["probability"], [1, 0, np.nan, np.nan, np.nan])
    assert result["reason"].tolist() == [
        "",
        "",
        "protein_b has no domains",
        "protein_a is not in the model",
        "protein_a has no domains; protein_b is not in the model",
    ]


def test_a_gene_stands_for_its_main_entry_and_letter_case_decides_nothing():
    network = tables(["AB", "AC", "DB"], {"A": "x", "B": "y", "C": "y", "D": "xz"})
    names = {"name": ["CDK2", "ONE", "TWO", "CDK2"], "aliases": ["", "p21", "P21", ""]}
    proteins = pd.DataFrame({"protein": list("ABCD"), **names})
    model = infer(*network, method="association", proteins=proteins)
    result = model.predict(pairs_table([("cdk2", "B"), ("A", "B"), ("D", "B"), ("A", "p21")]))
    assert result["probability"].fillna(-1).tolist() == pytest.approx([0.75, 0.75, 0.875, -1])
    assert "entry with the most partners" in result["reason"][0]
    assert result["reason"][3] == "protein_b is a name of several proteins"


def test_proteins_are_found_by_what_users_call_them():
    network = tables([("P00001", "P00002")], {"P00001": "x", "P00002": "y"})
    proteins = pd.DataFrame(
        {
            "protein": ["P00001", "P00002", "P00003"],
            "name": ["ONE", "TWO", "THREE"],
            "aliases": ["YAL001C|both", "both", ""],
        }
    )
    model = infer(*network, method="association", proteins=proteins)
    typed = ["p00001", "one", "YAL001C", "P00001-2", "sp|P00001-2|X", "both", "THREE", "FOUR"]
    result = model.predict(pairs_table((name, "two") for name in typed))
    assert result["protein_a"].tolist() == typed
    assert result["probability"].fillna(-1).tolist() == [1, 1, 1, 1, 1, -1, -1, -1]
    assert result["reason"].tolist()[5:] == [
        "protein_a is a name of several proteins",
        "protein_a has no domains",
        "protein_a is not in the model",
    ]


@given(small_networks(), st.integers(1, 40), st.sampled_from([0, 0.45]), st.booleans())
def test_a_screen_is_the_top_of_all_predictions(network, top, least, new_only):
    model, listing = infer(*network, method="association"), Listing(*network, "annotated")
    everything = model.predict(pairs_table(listing.pairs)).drop(columns="reason")
    everything["known"] = listing.positive
    wanted = everything[(everything["probability"] >= least) & ~(listing.positive & new_only)]
    found = screened(model, top, least, new_only)
    assert found["probability"].tolist() == pytest.approx(
        wanted["probability"].nlargest(top).tolist()
    )
    assert len(found.merge(wanted, on=["protein_a", "protein_b", "known"])) == len(found)


@pytest.mark.slow
@pytest.mark.parametrize("sets", [(slice(None), slice(None)), (slice(2500), slice(1200, None))])
def test_a_screen_of_many_tiles_is_the_top_of_all_predictions(sets):
    random = np.random.default_rng(0)
    names = [f"P{number:04}" for number in range(2700)]
    held = {name: [f"D{random.integers(400)}"] for name in names}
    edges = [pair for pair in random.choice(names, (3000, 2)) if pair[0] != pair[1]]
    model = infer(*tables(edges, held), method="association")
    among, against = np.zeros((2, len(names)), dtype=bool)
    among[sets[0]] = against[sets[1]] = True
    first, second = np.triu(np.outer(among, against) | np.outer(against, among), 1).nonzero()
    every = model.predictor.pairs(first, second)
    best = np.argsort(-every, kind="stable")[:500]
    found = screen(model, Wanted(among, against, 500), Runtime())
    assert found["probability"].tolist() == every[best].tolist()
    pairs = np.sort(found[["protein_a", "protein_b"]].to_numpy(str)).tolist()
    assert pairs == [[names[a], names[b]] for a, b in zip(first[best], second[best], strict=True)]


def test_a_screen_breaks_ties_by_name():
    model = infer(*tables(["AB"], dict.fromkeys("DCBA", "x")), method="association")
    found = screened(model, 2, 0, True)
    assert (found["protein_a"] + found["protein_b"]).tolist() == ["AC", "AD"]


def test_a_threshold_gives_each_prediction_its_side():
    model = infer(*tables(["AB"], {"A": "x", "B": "y"}), method="lpbn", options={"threshold": 0.5})
    sides = model.predict(pairs_table(["AB", "AA", "AQ"]))["above_threshold"]
    assert sides.astype("str").fillna("unknown").tolist() == ["True", "False", "unknown"]


def test_shares_are_in_proportion_to_the_rates():
    rows = [("A", "B", 0.5), ("A", "C", 0.75)]
    domains = {"A": "x", "B": "y", "C": "z", "D": "yz", "E": "x"}
    model = infer(*tables(rows, domains, ["strength"]), method="asnm")
    explanation = model.predictor.explain(model.query(0), np.array([4, 3]))
    assert explanation.partner.tolist() == [1, 1]
    assert list(model.annotation.domains[explanation.partner_domain]) == ["z", "y"]
    assert explanation.share == pytest.approx([2 / 3, 1 / 3])
