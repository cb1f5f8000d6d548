"""The tests against structures, beside the same figures worked out pair by pair."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import ppi
from benchmarks.networks import one_screen
from ppi.core.errors import InputError
from ppi.domains.evaluation.structures import shuffled
from ppi.domains.simulation import SimulationOptions, simulate
from tests.domains.networks import domain_pairs_of, domain_sets

DRAWN = simulate(SimulationOptions(proteins=300, stickiness=1.5, noise=0.5))
NETWORK, PLANTED = (DRAWN.interactions, DRAWN.domains), DRAWN.planted[["domain_a", "domain_b"]]
CONTACTS, HELD = set(PLANTED.itertuples(index=False)), domain_sets(DRAWN.domains)


def judged(**inputs):
    return ppi.evaluate(*NETWORK, method=["evidence"], hold_out="none", **inputs)


def test_named_pairs_and_direct_partners_equal_those_counted_from_the_interfaces():
    table = ppi.interfaces(ppi.infer(*NETWORK)).table.query("protein_a != protein_b")
    ends = list(table[["protein_a", "protein_b"]].itertuples(index=False))
    held = [domain_pairs_of(HELD[a], HELD[b]) for a, b in ends]
    table["touches"] = [bool(pairs & CONTACTS) for pairs in held]
    result = judged(reference=PLANTED, direct_reference=table[table["touches"]], report="html")
    row = result.table.set_index("method").loc["evidence"]

    choice = table[table["touches"] & np.array([bool(pairs - CONTACTS) for pairs in held])]
    named = [tuple(pair) in CONTACTS for pair in np.sort(choice[["domain_a", "domain_b"]])]
    assert result.summary["interactions_with_a_choice"] == len(choice)
    assert row["named_pair_accuracy"] == pytest.approx(np.mean(named), abs=0.01)
    expected = average_precision_score(table["touches"], table["direct"])
    assert row["direct_average_precision"] == pytest.approx(expected)
    both_ways = pd.concat(table.assign(protein=table[end]) for end in ("protein_a", "protein_b"))
    lists = [own for _, own in both_ways.groupby("protein")]
    lists = [own for own in lists if len(own) >= 20 and own["touches"].any()]
    found = sum(own.nlargest(5, "direct")["touches"].sum() for own in lists)
    most = sum(min(own["touches"].sum(), 5) for own in lists)
    assert row["direct_top_five"] == pytest.approx(found / most, abs=0.02)
    assert b"Which partners are direct" in result.files["report"]


def test_what_the_methods_were_given_is_not_tested():
    whole, later = judged(reference=PLANTED), judged(reference=PLANTED, structures=PLANTED[::2])
    table = ppi.infer(*NETWORK, structures=PLANTED[::2]).domain_pairs
    table = table.query("domain_a != domain_b and not in_structure")
    truth = [pair in CONTACTS for pair in table[["domain_a", "domain_b"]].itertuples(index=False)]
    assert later.summary["candidates_in_reference"] == sum(truth)
    assert sum(truth) < whole.summary["candidates_in_reference"]
    precision = later.table["reference_average_precision"][0]
    assert precision == pytest.approx(average_precision_score(truth, table["score"]), abs=1e-3)
    assert later.tables["reference_calibration"]["domain_pairs"].sum() == len(table)
    with pytest.raises(InputError, match="nothing is left to test"):
        judged(reference=PLANTED, structures=PLANTED)


def test_protein_pairs_that_the_methods_were_told_are_not_tested():
    direct = DRAWN.interactions[["protein_a", "protein_b"]].query("protein_a != protein_b")[:40]
    result = judged(direct_reference=direct, structures=direct[:15])
    assert result.summary["direct_interactions"] == 25
    with pytest.raises(InputError, match="`structures` does not give too"):
        judged(direct_reference=direct, structures=direct)


def test_a_shuffle_keeps_the_degrees_and_loses_the_signal():
    network = one_screen(*NETWORK)
    before, after = network.listed, shuffled(network).listed
    degrees = [np.bincount(np.append(p.first, p.second), minlength=300) for p in (before, after)]
    assert (degrees[1] <= degrees[0]).all() and len(after) > 0.85 * len(before)
    precision = judged(reference=PLANTED).table.set_index("method")["reference_average_precision"]
    assert precision["shuffled network"] < precision["evidence"] / 3
