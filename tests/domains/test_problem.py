"""Closed forms and weighted rows against listing every pair."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.networks import infer, one_screen
from ppi.core.errors import LimitError
from ppi.core.runtime import Runtime
from ppi.domains.network.problem import Problem
from ppi.domains.network.screen import NetworkOptions
from ppi_solvers.blocks import find_blocks
from tests.domains.networks import Listing, small_networks, tables
from tests.effort import cases


def assert_as_listed(problem, listing):
    names, candidates = problem.network.annotation.domains, problem.candidates
    found = zip(names[candidates.first], names[candidates.second], strict=True)
    assert list(found) == listing.candidates
    assert problem.pair_count == len(listing.pairs)
    assert (problem.pairs == listing.matrix.sum(axis=0)).all()
    assert (problem.interacting == listing.matrix[listing.positive].sum(axis=0)).all()

    groups = {}
    assert list(problem.groups) == [
        groups.setdefault(column.tobytes(), len(groups)) for column in listing.matrix.T
    ]

    strengths = listing.strength if problem.numerical else np.zeros(len(listing.pairs))
    expected = Counter(zip(map(bytes, listing.matrix), strengths, listing.positive, strict=True))
    built = problem.rows
    unmerged = built.matrix.toarray()[:, problem.groups] == 1
    keys = list(zip(map(bytes, unmerged), np.nan_to_num(built.strength), strict=True))
    assert len(set(keys)) == len(keys)
    assert built.weight.all()
    actual = Counter({(bytes(len(candidates)), 0, False): problem.bare_pairs(built)})
    for key, positive, negative in zip(keys, built.positive, built.negative, strict=True):
        actual.update({(*key, True): positive, (*key, False): negative})
    assert actual == expected


@settings(max_examples=cases(100))
@given(
    small_networks(),
    st.sampled_from(["network", "annotated"]),
    st.sampled_from(["auto", "include", "exclude"]),
)
def test_all_pairs(network, universe, self_pairs):
    options = NetworkOptions(universe=universe, self_pairs=self_pairs)
    problem = Problem(one_screen(*network, options))
    assert_as_listed(problem, Listing(*network, universe, self_pairs))


@given(small_networks(), st.booleans())
def test_listed_pairs(network, numerical):
    options = NetworkOptions(negatives="auto" if numerical else "listed")
    problem = Problem(one_screen(*network, options), numerical)
    assert_as_listed(problem, Listing(*network, listed=True))


def test_a_network_of_many_batches_has_the_rows_of_its_pairs():
    random = np.random.default_rng(0)
    held = {
        f"P{number}": ["x", *random.choice(list("abcdefghijklmnopqrstuvw"), 3)]
        for number in range(900)
    }
    pairs = [(f"P{number}", f"P{number + 1}") for number in range(0, 900, 2)]
    stages = []
    problem = Problem(one_screen(*tables(pairs, held)), runtime=Runtime(report=stages.append))
    by_column = problem.rows.matrix.T @ problem.rows.weight
    assert sum(now.stage == "Building rows" for now in stages) > 1
    assert (by_column[problem.groups] == problem.pairs).all()
    assert problem.rows.weight.sum() == 900 * 899 / 2


@given(small_networks())
def test_sums_over_the_negative_pairs_are_bounded(network):
    problem, listing = Problem(one_screen(*network)), Listing(*network)
    held = listing.matrix[~listing.positive][:, problem.representatives]
    values = np.random.default_rng(0).random(held.shape[1]).round(1)
    bound = problem.negative_sums_bound(values, np.arange(len(values)))
    assert (bound >= held @ values @ held - 1e-9).all()


@given(small_networks())
def test_blocks_are_the_connected_components(network):
    problem = Problem(one_screen(*network))
    entries = zip(*problem.rows.matrix.nonzero(), strict=True)
    graph = nx.Graph((("row", row), ("column", column)) for row, column in entries)
    blocks = find_blocks(problem.rows.matrix)
    block = {"row": blocks.of_row, "column": blocks.of_column}
    labels = [[*{block[kind][at] for kind, at in part}] for part in nx.connected_components(graph)]
    assert sorted(labels) == [[number] for number in range(blocks.total)]


def test_rows_past_the_memory_limit_are_refused_with_their_cause():
    domains = {f"P{number}": ["common", f"own{number}"] for number in range(2000)}
    network = tables([(f"P{number}", f"P{number + 1}") for number in range(0, 2000, 2)], domains)
    runtime = Runtime(memory_limit=10_000_000)
    with pytest.raises(
        LimitError, match=r"rows .* 0\.36 GB.* 0\.01 GB.* common \(66\.\d%, in 2,000"
    ):
        infer(*network, method="em", options={"accelerate": False}, runtime=runtime)
    assert infer(*network, method="association", runtime=runtime).summary["candidates"] == 3001


def test_candidates_past_the_memory_limit_are_refused():
    domains = {protein: [f"{protein}{number}" for number in range(50_000)] for protein in "AB"}
    with pytest.raises(LimitError, match="domain pairs of this network would need about 300 GB"):
        infer(*tables(["AB"], domains), method="association", runtime=Runtime(memory_limit=10**9))
