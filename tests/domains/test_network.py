import numpy as np
import pandas as pd
import pytest

from benchmarks.networks import infer, one_screen
from ppi.core.errors import InputError
from ppi.domains.inference import fit_model
from ppi.domains.network.screen import NetworkOptions
from tests.domains.networks import tables

DOMAINS = {"A": "x", "B": "y", "C": "y", "D": "xz"}


def network(rows, columns=(), **options):
    return one_screen(*tables(rows, DOMAINS, columns), NetworkOptions(**options))


def test_repeats_keep_the_highest_strength():
    merged = network([("B", "A", 0.2), ("A", "B", 0.7), ("A", "B", np.nan)], ["strength"]).main
    assert merged.to_table().to_numpy().tolist() == [["A", "B", 0.7, 1]]
    assert merged.account.left_out["merged with another row of the same pair"].count == 2


def test_repeats_add_up_their_counts():
    merged = network([("B", "A", 1, 4), ("A", "B", 2, 8)], ["observed", "trials"]).main
    assert merged.to_table().to_numpy().tolist() == [["A", "B", 0.25, 3, 12, 1]]


def test_pairs_without_domains_are_kept_but_not_used():
    built = network(["AB", "AZ"])
    assert len(built.listed) == 2
    assert fit_model(built, "em").summary["listed_pairs"] == {
        "taken": 1,
        "left_out": {"a protein has no domain": {"count": 1, "examples": ["A Z"]}},
    }
    assert list(built.annotation.proteins[built.universe]) == ["A", "B"]


@pytest.mark.parametrize(
    ("rows", "options", "holds", "pairs"),
    [
        (["AB", "AC"], {}, "exclude", 3),
        (["AB", "AC", "ZZ"], {}, "exclude", 3),
        (["AB", "CC"], {}, "include", 6),
        (["AB", "CC"], {"self_pairs": "exclude"}, "exclude", 1),
        (["AB"], {"self_pairs": "include", "universe": "annotated"}, "include", 10),
    ],
)
def test_which_pairs_count(rows, options, holds, pairs):
    summary = fit_model(network(rows, **options), "association").summary
    assert (summary["network"]["self_pairs"], summary["pairs_in_use"]) == (holds, pairs)


def test_labelled_negatives_replace_the_unlisted():
    rows = [("A", "B", 1), ("A", "C", 0), ("B", "A", 0), ("C", "D", 0)]
    listed = fit_model(network(rows, ["label"]), "association")
    unlisted = fit_model(network(rows, ["label"], negatives="unlisted"), "association")
    assert listed.summary["network"]["negatives"] == "listed"
    assert listed.domain_pairs[["interacting", "pairs"]].to_numpy().tolist() == [[1, 3]]
    assert unlisted.domain_pairs[["interacting", "pairs"]].to_numpy().tolist() == [[1, 4]]


def test_a_few_labelled_negatives_are_ambiguous():
    domains = {f"P{number}": "x" for number in range(13)}
    rows = [("P0", f"P{number}", int(number > 1)) for number in range(1, 13)]
    with pytest.raises(InputError, match=r"only 1 usable pairs as negative.*'unlisted'"):
        one_screen(*tables(rows, domains, ["label"]))


def test_the_strength_cut_applies_to_binary_methods_only():
    built = network([("A", "B", 0.9), ("A", "C", 0.3)], ["strength"], strength_cut=0.3)
    assert fit_model(built, "association").domain_pairs["probability"].tolist() == [0.5]
    assert fit_model(built, "asnm").domain_pairs["probability"].tolist() == [pytest.approx(0.6)]


def test_a_missing_strength_interacts_and_is_not_fitted():
    built = network([("A", "B", 0.9), ("A", "C", np.nan)], ["strength"])
    assert fit_model(built, "association").summary["interactions"] == 2
    account = fit_model(built, "asnm").summary["listed_pairs"]
    assert (account["taken"], account["left_out"]["no strength is given"]["count"]) == (1, 1)


def test_a_subset_keeps_ids_and_choices_and_narrows_the_universe():
    whole = network(["AB", "CC"]).main
    part = whole.subset(np.array([True, False]))
    assert part.annotation is whole.annotation
    assert part.self_pairs
    assert part.universe.tolist() == [True, True, False, False]


def test_clans_follow_the_domain_names():
    names = pd.DataFrame({"domain": ["z", "y", "x", "w"], "clan": ["CL1", "", "CL1", "CL0"]})
    built = one_screen(*tables(["AB"], DOMAINS), domain_names=names)
    assert built.annotation.clans.tolist() == [0, -1, 0]


@pytest.mark.parametrize(
    ("rows", "columns", "method", "cause"),
    [
        ([], [], "em", "interactions has no rows"),
        (["PQ"], [], "em", "no protein in common. The interactions name P, Q; the domains name A"),
        (["AQ"], [], "em", "only 1 of the network's 2 proteins"),
        (["AB"], [], "asnm", "fits strengths, and the interactions have none"),
        ([("A", "B", 1.5)], ["strength"], "em", "between 0 and 1"),
        ([("A", "B", 0)], ["strength"], "em", "No usable pair interacts"),
        (["AB"], [], "asociation", "Did you mean 'association'"),
    ],
)
def test_unusable_input_names_its_cause(rows, columns, method, cause):
    with pytest.raises(InputError, match=cause):
        infer(*tables(rows, DOMAINS, columns), method=method)
