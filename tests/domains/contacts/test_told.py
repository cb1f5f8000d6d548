"""Solved pairs, predictions and cross-links, as they bear on `direct` and the interface."""

import functools

import numpy as np
import pandas as pd
import pytest

from benchmarks.networks import infer
from ppi.domains.model.contacts import Basis

# a0, a1 and so on have the domains A at 1-50 and X at 101-150; the b have B and Y; n has none.
DOMAINS = pd.DataFrame(
    [
        (f"{kind}{number}", domain, start, start + 49)
        for kind, own in {"a": "AX", "b": "BY"}.items()
        for number in range(4)
        for domain, start in zip(own, (1, 101), strict=True)
    ],
    columns=["protein", "domain", "start", "end"],
)
LISTED = pd.DataFrame(
    [("a0", "b0"), ("a1", "b1"), ("a2", "b2"), ("a3", "n"), ("b3", "n")],
    columns=["protein_a", "protein_b"],
)
USUAL = {"touch": True, "evidence": "solved", "source": "1ABC", "residues_a": "", "residues_b": ""}


def model_told(*rows, domains=DOMAINS):
    rows = [USUAL | {"protein_a": a, "protein_b": b} | more for a, b, more in rows]
    table = pd.DataFrame(rows).reindex(columns=[*LISTED, *USUAL, "ipsae", "iptm"])
    return infer(LISTED, domains, protein_contacts=table)


untold = functools.cache(lambda: infer(LISTED, DOMAINS))


def ids(model, *names):
    return [np.array([model.annotation.proteins.get_loc(name)]) for name in names]


def direct(model, a, b):
    """By both routes, and in both orders."""
    contacts, found = model.contacts, set()
    for first, second in ids(model, a, b), ids(model, b, a):
        query, predicted = model.query(first[0]), np.full(len(model.annotation.proteins), 0.01)
        found.add(contacts.direct(first, second, predicted[:1])[0])
        found.add(contacts.direct_against_all(query.domains, first[0], predicted)[second[0]])
    [value] = found
    return value


def best_site(model, a, b):
    sites, names = model.contacts.sites(*ids(model, a, b)), [*model.annotation.domains, "outside"]
    return names[sites.domain_a[0]], names[sites.domain_b[0]], sites.basis[0], sites.confidence[0]


@pytest.mark.parametrize("partner", ["b0", "b3"], ids=["listed", "unlisted"])
def test_a_solved_pair_is_settled_and_a_contact_outweighs_a_non_contact(partner):
    apart, confident = {"touch": False}, {"evidence": "predicted", "iptm": 0.9}
    model = model_told(("a0", partner, apart), ("a0", partner, confident))
    assert direct(model, "a0", partner) == 0
    model = model_told(("a0", partner, apart), (partner, "a0", {"source": "2XYZ"}))
    assert direct(model, "a0", partner) == 1
    assert model.contacts.told(*ids(model, "a0", partner))[0]["source"] == "2XYZ"


@pytest.mark.parametrize("partner", ["a3", "a0"], ids=["listed", "unlisted"])
@pytest.mark.parametrize(("scores", "ratio"), [([0.7], 10), ([0.2, 0.9, 0.8], 10), ([0.3], 0.8)])
def test_predictions_multiply_the_odds_once(partner, scores, ratio):
    model = model_told(*(("n", partner, {"evidence": "predicted", "ipsae": x}) for x in scores))
    before, after = direct(untold(), "n", partner), direct(model, "n", partner)
    assert after / (1 - after) == pytest.approx(ratio * before / (1 - before), rel=1e-5)
    assert model.contacts.told(*ids(model, partner, "n"))[0]["ipsae"] == max(scores)


def test_a_cross_link_makes_a_contact_likely_but_names_no_interface():
    model = model_told(
        ("a0", "b3", {"evidence": "cross-link", "residues_a": "5", "residues_b": "9"})
    )
    assert 0.5 <= direct(model, "a0", "b3") < 1
    assert best_site(model, "a0", "b3") == best_site(untold(), "a0", "b3")


def test_the_residues_name_the_interface_and_make_it_a_contact_of_the_families():
    model = model_told(("b0", "a0", {"residues_a": "3,5-9,120", "residues_b": "99-110,60"}))
    assert best_site(model, "a0", "b0") == ("X", "B", Basis.SOLVED, pytest.approx(1, abs=0.01))
    assert best_site(model, "b1", "a1")[:3] == ("B", "X", Basis.STRUCTURE)
    assert model.domain_pairs.query("in_structure")[["domain_a", "domain_b"]].values.tolist() == [
        ["B", "X"]
    ]
    [told] = model.contacts.told(
        *map(np.concatenate, zip(ids(model, "a0", "b0"), ids(model, "a1", "b1"), strict=True))
    )
    assert (told["place"], told["residues_a"], told["evidence"]) == (0, "99-110,60", "solved")


def test_residues_outside_any_domain_teach_nothing():
    model = model_told(
        ("a0", "b0", {"residues_a": "48-70", "residues_b": "7"}),
        ("n", "a3", {"residues_a": "4", "residues_b": "101"}),
    )
    assert best_site(model, "a0", "b0")[:3] == ("outside", "B", Basis.SOLVED)
    assert best_site(model, "a3", "n")[:3] == ("X", "outside", Basis.SOLVED)
    assert best_site(model, "a1", "b1") == best_site(untold(), "a1", "b1")


def test_a_confident_prediction_names_its_interface_and_only_lends_weight_to_the_families():
    where = {"evidence": "predicted", "residues_a": "120", "residues_b": "120"}
    model = model_told(("a0", "b0", where | {"iptm": 0.8}), ("a2", "b2", where | {"iptm": 0.4}))
    assert best_site(model, "a0", "b0")[:3] == ("X", "Y", Basis.PREDICTED)
    assert best_site(model, "a2", "b2")[:3] == ("X", "Y", Basis.NETWORK)
    assert not model.domain_pairs["in_structure"].any()


@pytest.mark.parametrize("where", [{}, {"residues_a": "5", "residues_b": "5"}])
def test_a_solved_pair_without_residues_or_positions_lends_weight_to_all_its_domain_pairs(where):
    model = model_told(("a0", "b0", where), domains=DOMAINS[["protein", "domain"]])
    assert best_site(model, "a0", "b0")[2] == Basis.NETWORK
    assert model.domain_pairs["evidence"].tolist() == pytest.approx([3.25] * 4)
    assert direct(model, "a3", "b3") > direct(untold(), "a3", "b3")
