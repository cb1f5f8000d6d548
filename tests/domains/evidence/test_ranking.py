"""The default method's domain pairs: probability of contact, interval and false discovery rate."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks.networks import infer
from ppi.core.runtime import Runtime
from ppi.domains.methods.evidence.contacts.counts import ScreenCounts
from ppi.domains.methods.evidence.contacts.pooling import Pool
from ppi.domains.methods.evidence.contacts.probabilities import Probabilities
from ppi.domains.methods.evidence.contacts.weights import shipped_weights
from ppi.domains.network.network import Network
from ppi.domains.network.problem import Problem
from ppi.domains.network.screen import ScreenTables
from ppi.domains.simulation import SimulationOptions, simulate
from tests.domains.networks import Listing, simulated, tables

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def counted(interactions, domains, use_strengths=True, further=(), **side_tables):
    """The table of domain pairs, without the slower fit of the predictor."""
    screens = [ScreenTables(*screen) for screen in [(interactions, domains), *further]]
    network, weights = Network.from_screens(screens, side_tables), shipped_weights()
    counts = [
        ScreenCounts(network.alone(number), Runtime(), use_strengths)
        for number in range(len(screens))
    ]
    candidates, names = Problem(network).candidates, network.annotation.domains
    index = pd.MultiIndex.from_arrays([names[candidates.first], names[candidates.second]])
    return pd.DataFrame(Probabilities(Pool(network, counts, weights)).columns(), index)


def families(edges, extra_domains=(), columns=()):
    """Protein a1 holds domain a, and so on."""
    held = {protein: protein[0] for edge in edges for protein in edge[:2]}
    return tables(edges, held | dict(extra_domains), columns)


def test_expected_counts_sum_the_degree_products_of_every_pair():
    network = simulated()
    listing = Listing(*network)
    different = [
        pair for pair in itertools.compress(listing.pairs, listing.positive) if len(set(pair)) > 1
    ]
    degree = pd.Series(np.ravel(different)).value_counts().to_dict()
    chance = [(a != b) * degree.get(a, 0) * degree.get(b, 0) for a, b in listing.pairs]
    expected = np.array(chance) / (2 * len(different)) @ listing.matrix
    assert_allclose(listing.column(infer(*network), "expected"), expected)


def test_the_parts_add_up_and_the_interval_holds_the_probability():
    known = pd.DataFrame({"domain_a": ["DOM02"], "domain_b": ["DOM01"]})
    table = infer(*simulated(), structures=known).domain_pairs
    assert_allclose(table.filter(like="from_").sum(axis=1), table["probability"])
    assert table["probability"].is_monotonic_decreasing
    assert ((table["score_low"] < table["score"]) & (table["score"] < table["score_high"])).all()
    assert table.loc[0, ["domain_a", "domain_b", "probability"]].tolist() == ["DOM01", "DOM02", 1]
    assert table["in_structure"].tolist() == [True] + [False] * (len(table) - 1)


def test_another_organism_lends_its_interactions_and_its_fusions():
    ours = families([("a0", "b0"), ("c0", "d0"), ("e0", "f0")])
    theirs = families([("a1", "b1"), ("a2", "b2"), ("g1", "h1")], {"unlisted": "cd"})
    alone, pooled = counted(*ours), counted(*ours, further=[theirs])
    gain = (pooled - alone).dropna()
    assert gain.loc[("a", "b"), "from_network"] > 0.05
    assert gain.loc[("c", "d"), "from_fusions"] > 0.05
    assert_allclose(gain.loc[("e", "f"), "probability"], 0, atol=1e-12)


def test_a_known_contact_lends_weight_to_its_clans_and_a_short_list_harms_no_other():
    network = families([("a0", "b0"), ("c0", "d0"), ("e0", "f0")])
    clans = pd.DataFrame({"domain": list("acbd"), "clan": ["one", "one", "two", "two"]})
    known = pd.DataFrame(
        {"domain_a": ["a", "e"], "domain_b": ["b", "f"], "interchain": [True, False]}
    )
    table = counted(*network, domain_names=clans, structures=known)
    assert table.loc[("a", "b"), "probability"] == 1
    assert table.loc[("c", "d"), "from_structures"] > 0.05
    assert table.loc[("e", "f"), "from_structures"] == pytest.approx(0)


def test_structures_calibrate_the_run_and_a_pair_hardly_by_its_own_contact():
    drawn = simulate(SimulationOptions(proteins=1500))
    planted = drawn.planted[["domain_a", "domain_b"]]
    table = counted(drawn.interactions, drawn.domains, structures=planted)
    mixed = table[table.index.get_level_values(0) != table.index.get_level_values(1)]
    known = mixed["probability"] == 1
    assert (mixed["score"] - known).sum() == pytest.approx(known.sum(), rel=0.1)
    left_out = mixed.index[known][5]
    fewer = planted[planted.set_index(["domain_a", "domain_b"]).index != left_out]
    unseen = counted(drawn.interactions, drawn.domains, structures=fewer)["probability"][left_out]
    assert unseen == pytest.approx(mixed["score"][left_out] - 1, rel=0.02)


def test_a_pair_that_was_expanded_from_a_complex_counts_for_less():
    edges = [("a0", "b0", False), ("c0", "d0", True)]
    score = counted(*families(edges, columns=["expanded"]))["score"]
    assert score["a", "b"] > 1.5 * score["c", "d"]


def test_a_list_of_structures_that_holds_every_candidate_leaves_nothing_to_calibrate():
    edges = [(f"{chr(0x100 + n)}0", f"{chr(0x400 + n)}0") for n in range(40)]
    known = pd.DataFrame([(a[0], b[0]) for a, b in edges], columns=["domain_a", "domain_b"])
    assert (counted(*families(edges), structures=known)["probability"] == 1).all()


def test_evidence_counts_a_hubs_partners_by_their_root_and_adds_fusions_and_clans():
    stars = [(f"{hub}0", f"{leaf}{n}") for hub, leaf in ("ab", "cd", "ef") for n in range(9)]
    clans = pd.DataFrame({"domain": ["e", "f"], "clan": "one"})
    evidence = counted(*families(stars, {"unlisted": "cdx"}), domain_names=clans)["evidence"]
    assert_allclose(evidence, [3, 3 + 4 / np.sqrt(2), 3 + 1.5])


def test_distinct_proteins_outweigh_one_hub_with_more_partners():
    distinct = [(f"a{n}", f"b{n}") for n in range(4)]
    hub = [("c0", f"d{n}") for n in range(8)]
    score = counted(*families(distinct + hub))["score"]
    assert score["a", "b"] > 1.5 * score["c", "d"]


def test_a_sticky_protein_lends_less_support():
    edges = [("a0", "b0"), ("c0", "d0"), *(("c0", f"e{n}") for n in range(20))]
    score = counted(*families(edges))["score"]
    assert score["a", "b"] > score["c", "d"]


def test_fusions_clans_and_strengths_each_break_a_tie():
    edges = [("a0", "b0", 0.2), ("c0", "d0", 0.9)]
    plain, measured = families([edge[:2] for edge in edges]), families(edges, columns=["strength"])
    clans = pd.DataFrame({"domain": list("abc"), "clan": ["one", "one", "two"]})
    assert counted(*plain)["score"].nunique() == 1
    assert counted(*measured, use_strengths=False)["score"].nunique() == 1
    assert counted(*measured)["score"].idxmax() == ("c", "d")
    assert counted(*plain, domain_names=clans)["score"].idxmin() == ("c", "d")
    fused = families([edge[:2] for edge in edges], {"unlisted": "cd"})
    assert counted(*fused)["score"].idxmax() == ("c", "d")


def test_a_domain_that_rides_along_is_not_found():
    binding = list(itertools.product([f"a{n}" for n in range(6)], [f"b{n}" for n in range(6)]))
    noise = [(f"{chr(0x100 + n)}0", f"{chr(0x400 + n)}0") for n in range(300)]
    q_value = counted(*families(binding + noise, {f"a{n}": "ap" for n in range(4)}))["q_value"]
    assert q_value["a", "b"] < 1e-10
    assert q_value["b", "p"] == 1


@pytest.mark.parametrize("options", [{}, {"noise": 0.5, "stickiness": 1.5}, {"missed": 0.7}])
def test_what_is_found_in_a_simulation_was_planted(options):
    drawn = simulate(SimulationOptions(proteins=1500, **options))
    found = counted(drawn.interactions, drawn.domains).query("q_value <= 0.05").index
    planted = set(zip(drawn.planted["domain_a"], drawn.planted["domain_b"], strict=True))
    assert len(found) > 0.4 * len(planted)
    assert found.isin(planted).mean() >= 0.9


def test_shuffles_that_keep_the_degrees_seldom_give_anything():
    interactions, domains = simulated(proteins=500, stickiness=1.5, noise=0.5)
    ends, random = (
        interactions[["protein_a", "protein_b"]].to_numpy().ravel(),
        np.random.default_rng(0),
    )
    least = [
        counted(tables(random.permutation(ends).reshape(-1, 2), {})[0], domains)["q_value"].min()
        for _ in range(20)
    ]
    assert (np.array(least) <= 0.05).sum() <= 2


def test_with_listed_negatives_much_testing_is_no_evidence():
    """Domains a and b have the most interactions, but only c and d have more than their share."""
    random, rows = np.random.default_rng(0), []
    for ours, theirs, count, chance in [
        ("a", "b", 30, 0.1),
        ("a", "d", 8, 0.1),
        ("c", "b", 8, 0.1),
        ("c", "d", 8, 0.9),
    ]:
        for pair in itertools.product(
            *([f"{x}{n}" for n in range(30 if x in "ab" else count)] for x in (ours, theirs))
        ):
            rows.append((*pair, int(random.random() < chance)))
    table = counted(*families(rows, columns=["label"]))
    assert table.query("q_value <= 0.05").index.tolist() == [("c", "d")]


def test_kinship_does_not_outrank_the_planted_pairs_where_families_do_not_meet():
    drawn = simulate(SimulationOptions(proteins=1500, seed=3))
    best = counted(drawn.interactions, drawn.domains)["score"].nlargest(50).index
    assert (
        best.isin(list(drawn.planted[["domain_a", "domain_b"]].itertuples(index=False))).mean()
        > 0.8
    )
