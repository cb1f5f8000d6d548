"""The network's broad structure: the leading eigenvectors of its adjacency matrix."""

import numpy as np

from ppi.domains.arrays import Floats, sum_by
from ppi.domains.methods.evidence.partners.profiles import dense_dots
from ppi.domains.network.graph import Graph
from ppi.domains.products import scaled

_RANK = 32
_SPARE = 16
# The basis is made orthogonal after every so many products, before its small parts are lost.
_ROUNDS, _PRODUCTS = 3, 5
_LEAST_FIT = 0.01


def leading_factors(graph: Graph) -> tuple[Floats, Floats]:
    """Proteins × factors F, and eigenvalues w, such that F diag(w) Fᵀ approximates the adjacency.

    Hubs are damped meanwhile, or each would take a factor. This is subspace iteration (Halko et
    al. 2011), whose cost is fixed and which cannot fail to converge as ARPACK can.
    """
    from scipy.linalg import qr

    linked = np.flatnonzero(graph.degree)
    root = np.sqrt(graph.degree[linked] + graph.mean_degree)
    damped = scaled(graph.adjacency[linked][:, linked], 1 / root, 1 / root)
    basis = np.random.default_rng(0).standard_normal((len(linked), _RANK + _SPARE))
    for _ in range(_ROUNDS):
        for _ in range(_PRODUCTS):
            basis = damped @ basis
        basis = qr(basis, overwrite_a=True, mode="economic", check_finite=False)[0]
    values, vectors = np.linalg.eigh(basis.T @ (damped @ basis))
    leading = np.argsort(-np.abs(values), kind="stable")[:_RANK]
    factors = np.zeros((graph.size, len(leading)))
    factors[linked] = basis @ vectors[:, leading] * root[:, None]
    return factors, values[leading]


def regularities(graph: Graph, factors: Floats, eigenvalues: Floats) -> Floats:
    """How much better than the average protein's its own interactions are fitted by the factors.

    It tells a member of a family or a complex from a protein whose partners follow no pattern.
    """
    edges = graph.listed[graph.listed.positive]
    fitted = dense_dots(factors, factors * eigenvalues, edges.first, edges.second)
    fits = np.log(fitted.clip(0) + _LEAST_FIT)
    fits -= fits.sum() / max(len(fits), 1)
    ends = np.append(edges.first, edges.second)
    return sum_by(ends, np.tile(fits, 2), graph.size) / (graph.degree + 1)
