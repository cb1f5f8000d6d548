"""Several screens in one model."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import ppi
from ppi.domains.methods.table import METHODS
from ppi.domains.network.network import Network
from ppi.domains.network.problem import Problem
from ppi.domains.network.screen import NetworkOptions, ScreenTables
from tests.domains.networks import Listing, pairs_table, simulated, small_networks, tables

KEYS = ["domain_a", "domain_b"]
# The others share a threshold or an intercept, or pool the screens on purpose.
SEPARABLE = ["association", "em", "asnm", "apm", "lpnm", "dpea", "parsimony", "cosine", "blend"]


def renamed(interactions, domains, proteins="X", families=""):
    ends = {end: proteins + interactions[end] for end in ("protein_a", "protein_b")}
    held = {"protein": proteins + domains["protein"], "domain": families + domains["domain"]}
    return interactions.assign(**ends), domains.assign(**held)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "options"),
    [
        *((name, {}) for name in SEPARABLE),
        ("lpbn", {"threshold": 0.5}),
        ("emlp", {"threshold": 0.5}),
    ],
)
def test_screens_with_no_domain_in_common_give_what_each_gives_alone(method, options):
    first, second = simulated(seed=1), renamed(*simulated(seed=2), families="x")
    together = ppi.infer(*first, method, with_=[second], **options)
    alone = [ppi.infer(*screen, method, **options) for screen in (first, second)]
    expected = pd.concat([model.domain_pairs for model in alone]).set_index(KEYS).sort_index()
    found = together.domain_pairs.set_index(KEYS).sort_index()
    for column in ("probability", "score", "interacting", "pairs"):
        pd.testing.assert_series_equal(found[column], expected[column], atol=1e-6)
    for model in alone if together.state else ():
        pairs = pairs_table(itertools.combinations(model.annotation.proteins[:25], 2))
        pd.testing.assert_frame_equal(together.predict(pairs), model.predict(pairs), atol=1e-6)


@given(st.lists(st.tuples(small_networks(), st.booleans()), min_size=2, max_size=4))
def test_a_protein_pair_of_several_screens_counts_once(drawn):
    domains = pd.concat([own for (_, own), _ in drawn])
    screens, in_use = [], {}
    for (pairs, _), listed in drawn:
        options = NetworkOptions(negatives="listed" if listed else "unlisted")
        screens.append(ScreenTables(pairs, domains, options=options))
    network = Network.from_screens(screens, {})
    for given_tables, screen in zip(screens, network.screens, strict=True):
        part = Listing(given_tables.interactions, domains, listed=screen.lists_negatives)
        for pair, positive, holds in zip(part.pairs, part.positive, part.holds, strict=True):
            in_use[pair] = positive or in_use.get(pair, [False])[0], holds
    candidates = sorted(set().union(*(holds for positive, holds in in_use.values() if positive)))
    holds = np.array([[pair in held for pair in candidates] for _, held in in_use.values()])
    positive, problem = np.array([found for found, _ in in_use.values()]), Problem(network)
    assert problem.pair_count == len(in_use)
    assert (problem.pairs == holds.sum(axis=0)).all()
    assert (problem.interacting == holds[positive].sum(axis=0)).all()
    rates = np.random.default_rng(0).random(len(problem.representatives))
    by_row = np.exp(-(problem.rows.matrix @ (rates * problem.multiplicity)))
    by_pair = np.exp(-(holds @ rates[problem.groups]))
    assert_allclose(by_row @ problem.rows.positive, by_pair[positive].sum())
    assert_allclose(
        by_row @ problem.rows.negative + problem.bare_pairs(problem.rows), by_pair[~positive].sum()
    )


@pytest.mark.parametrize("method", METHODS.names)
def test_a_subset_of_a_screen_adds_nothing_and_a_note_says_so(method):
    interactions, domains = simulated()
    alone = ppi.infer(interactions, domains, method)
    pooled = ppi.infer(interactions, domains, method, with_=[(interactions[::2], domains)])
    pd.testing.assert_frame_equal(pooled.domain_pairs, alone.domain_pairs, atol=1e-6)
    for count in ("proteins", "interactions", "pairs_in_use"):
        assert pooled.summary[count] == alone.summary[count]
    assert any("these count once" in note for note in pooled.summary["notes"])


@pytest.mark.slow
def test_a_subset_with_negatives_and_a_protein_without_domains_shifts_no_answer():
    interactions, domains = simulated()
    ends = interactions[["protein_a", "protein_b"]]
    others = pairs_table([("SIM01", "AAA"), *(("SIM01", f"SIM{n}") for n in range(30, 45))])
    others = others.assign(label=[1] + [0] * 15)
    subset = pd.concat([ends[::2].assign(label=1), others])
    alone, pooled = (
        ppi.infer(interactions, domains, with_=more) for more in ([], [(subset, domains)])
    )
    direct = [ppi.interfaces(model, pairs=ends).table["direct"] for model in (alone, pooled)]
    assert_allclose(*direct, rtol=1e-6)
    assert 0 < ppi.interfaces(pooled, pairs=others[:1]).table["direct"][0] < 1


@pytest.mark.parametrize(
    ("second", "kept"),
    [
        (range(16, 26), [20, 10]),
        (range(13, 23), [13, 10]),
        (range(11, 21), [20, 1]),
        (range(5, 15), [20]),
    ],
    ids=["independent", "mostly shared", "nearly a subset", "a subset"],
)
def test_which_screen_keeps_the_shared_interactions(second, kept):
    def screen(numbers):
        pairs = [(f"A{number}", f"B{number}") for number in numbers]
        return ScreenTables(*tables(pairs, dict.fromkeys(itertools.chain(*pairs), "x")))

    for order in (1, -1):
        network = Network.from_screens([screen(range(20)), screen(second)][::order], {})
        once = network.without_repeats
        assert [len(own.listed) for own in once.screens] == kept[::order]
        assert len(once.listed) == len(network.listed)
        assert bool(network.overlaps.notes) == (kept != [20, 10])


@pytest.mark.parametrize("method", [row.name for row in METHODS if row.state])
def test_no_protein_of_another_screen_is_offered_as_a_partner(method):
    model = ppi.infer(*simulated(seed=1), method, with_=[renamed(*simulated(seed=2))])
    partners = ppi.lookup(model, "SIM01", top=1000).table["protein"]
    assert len(partners)
    assert not partners.str.startswith("X").any()
    found = ppi.screen(model, top=100_000).table
    assert (found["protein_a"].str[0] == found["protein_b"].str[0]).all()
    across = model.predict(pairs_table([("SIM01", "XSIM02")]))
    assert across["reason"].tolist() == ["the two proteins share no screen"]
    assert across["probability"].isna().all()


def test_each_interaction_remembers_its_screens():
    domains = {"A": "x", "B": "y", "C": "y"}
    model = ppi.infer(*tables(["AB", "AC"], domains), "em", with_=[tables(["BA"], domains)])
    listed = model.tables["interactions"][["protein_a", "protein_b", "screen"]]
    assert listed.to_numpy().tolist() == [["A", "B", 0], ["A", "C", 0], ["A", "B", 1]]
    assert ppi.lookup(model, "A").table["protein"].tolist() == ["B", "C"]


def test_a_domain_that_the_network_lacks_gives_a_reason_and_not_zero():
    network = tables(["AB", "CD"], {"A": "w", "B": "x", "C": "y", "D": "z", "E": "v", "F": "vx"})
    found = ppi.infer(*network, "association").predict(pairs_table(["AC", "AE", "AF"]))
    assert_allclose(found["probability"], [0, np.nan, 1])
    lacking = "protein_b has a domain that no protein of the network has"
    assert found["reason"].tolist() == ["", lacking, ""]


def test_a_downloads_folder_stands_for_its_files(run_ppi, tmp_path):
    interactions, domains = tables(["AB", "AC"], {"A": "x", "B": "y", "C": "z"})
    interactions.to_csv(tmp_path / "interactions.tsv", sep="\t", index=False)
    domains.to_csv(tmp_path / "domains.tsv", sep="\t", index=False)
    (tmp_path / "structures.tsv").write_text("domain_a\tdomain_b\nx\tz\n")
    assert run_ppi("infer", tmp_path, "--save", "folder").exit_code == 0
    assert ppi.load_model("folder").domain_pairs.query("in_structure")["domain_b"].tolist() == ["z"]
    other = pd.DataFrame({"domain_a": ["x"], "domain_b": ["y"]})
    table = ppi.infer(tmp_path, structures=other).domain_pairs
    assert table.query("in_structure")["domain_b"].tolist() == ["y"]
    assert run_ppi("infer", tmp_path, "--out", tmp_path / "domains.tsv", "--overwrite").exit_code
    assert "DOMAINS" in run_ppi("infer", tmp_path / "interactions.tsv").stderr
