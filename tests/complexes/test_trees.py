"""Spanning trees, against a list of all of them."""

from itertools import combinations

import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ppi.domains.queries.complexes.trees import edge_probabilities, likeliest_parents


def random_weights(size, seed):
    upper = np.triu(np.exp(np.random.default_rng(seed).normal(0, 3, (size, size))), 1)
    return upper + upper.T


graphs = st.builds(random_weights, st.integers(2, 5), st.integers(0, 999))


def all_trees(weights):
    edges = combinations(range(len(weights)), 2)
    for chosen in combinations(edges, len(weights) - 1):
        if len(tree := nx.Graph(chosen)) == len(weights) and nx.is_tree(tree):
            yield chosen, np.prod([weights[edge] for edge in chosen])


@given(graphs)
def test_an_edge_has_the_share_of_the_trees_that_hold_it(weights):
    shares, trees = np.zeros_like(weights), dict(all_trees(weights))
    for edges, weight in trees.items():
        shares[tuple(zip(*edges, strict=True))] += weight / sum(trees.values())
    np.testing.assert_allclose(edge_probabilities(weights), shares + shares.T, atol=1e-6)


@given(graphs)
def test_the_parents_are_those_of_the_heaviest_tree(weights):
    heaviest, _ = max(all_trees(weights), key=lambda tree: tree[1])
    root, *parents = likeliest_parents(weights)
    assert root == -1
    assert {tuple(sorted(edge)) for edge in enumerate(parents, 1)} == set(heaviest)
