"""Spanning trees of a weighted graph: the ways in which proteins can hang together.

A graph is a symmetric matrix of weights. A random tree has a probability in proportion to the
product of its edges' weights, and Kirchhoff's theorem gives each edge's share without listing them.
"""

import numpy as np

from ppi.domains.arrays import Floats, Ints

# Every edge has this share of the greatest weight or more, so that the graph is connected.
_LEAST_WEIGHT = 1e-12


def edge_probabilities(weights: Floats) -> Floats:
    """That each edge is in a random tree: its weight times its ends' effective resistance."""
    weights = (weights / weights.max()).clip(_LEAST_WEIGHT)
    np.fill_diagonal(weights, 0)
    laplacian = np.diag(weights.sum(axis=1)) - weights
    inverse = np.pad(np.linalg.inv(laplacian[1:, 1:]), (1, 0))
    resistance = np.add.outer(inverse.diagonal(), inverse.diagonal()) - inverse - inverse.T
    return (weights * resistance).clip(0, 1)


def likeliest_parents(weights: Floats) -> Ints:
    """Each node's parent in the heaviest tree from node 0, by Prim's algorithm. An edge without
    weight is never taken, so a node that only such edges reach has -1, as node 0 has."""
    parents, best = np.full(len(weights), -1), np.zeros(len(weights))
    outside = np.ones(len(weights), dtype=bool)
    for _ in weights:
        node = np.where(outside, best, -1).argmax()
        outside[node] = False
        closer = outside & (weights[node] > best)
        parents[closer], best[closer] = node, weights[node, closer]
    return parents
