import itertools

import numpy as np
import pytest
from hypothesis import given

from ppi.domains.inference import infer
from ppi.domains.prediction import Query
from tests.domains.networks import (
    domain_pairs_of,
    domain_sets,
    pairs_table,
    small_networks,
    tables,
)


@given(small_networks())
def test_noisy_or_counts_each_domain_pair_once(network):
    model, held = infer(*network, method="association"), domain_sets(network[1])
    known = model.domain_pairs.set_index(["domain_a", "domain_b"])["probability"].to_dict()
    pairs = list(itertools.product(held, repeat=2))
    expected = [
        1 - np.prod([1 - known.get(pair, 0) for pair in domain_pairs_of(held[a], held[b])])
        for a, b in pairs
    ]
    assert model.predict(pairs_table(pairs))["probability"].tolist() == pytest.approx(expected)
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


def test_a_threshold_gives_each_prediction_its_side():
    model = infer(*tables(["AB"], {"A": "x", "B": "y"}), method="association")
    model.summary["threshold"] = 0.5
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
