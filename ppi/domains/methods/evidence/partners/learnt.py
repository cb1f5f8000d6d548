"""What takes too long to work out again whenever a model is loaded, and its stored tables."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import msgspec
import numpy as np
import pandas as pd
from scipy.sparse import csr_array, triu

from ppi.core.blas import one_blas_thread
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Mask, batches, map_batches, positions, sum_by
from ppi.domains.methods.by_screen import Tables
from ppi.domains.methods.evidence.partners.profiles import dense_dots
from ppi.domains.methods.neighbours import from_table, largest_in_rows, to_table
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.graph import Graph, Shrinkage
from ppi.domains.network.network import Network
from ppi.domains.network.screen import Screen
from ppi.domains.products import scaled

_PRIOR_PROTEINS = 0.5
_FAMILY_SIZE_POWER = 0.75
_RIDGE_PENALTY, _PENALTY_PER_PARTNER = 15.0, 0.7
# A shared partner counts less by this power of its degree.
_HUB_DISCOUNT = 0.35
_COEFFICIENTS_KEPT = 32
_REGRESSORS_PER_ROOT_INTERACTION = 12
_MOST_REGRESSORS = 4000
# Of proteins × regressors, the largest array.
_MOST_CELLS = 100_000_000
# So many columns of the inverse stay in the processor's cache: three times as fast as all.
_COLUMNS_AT_ONCE = 64
_STAGE = "Comparing proteins' partners"
_FACTORS, _SPARE_FACTORS = 32, 16
# The basis is made orthogonal after every so many products, before its small parts are lost.
_ROUNDS, _PRODUCTS = 3, 5
_LEAST_FIT = 0.01


class Constants(msgspec.Struct, frozen=True):
    """Those that answers depend on, and that a model therefore keeps."""

    shrinkage: Shrinkage = Shrinkage()
    nearest_by_embedding: int = 100
    # A nearest neighbour's weight is this power of its cosine, and they share out 1 with a prior.
    cosine_power: float = 4.0
    prior_cosine_weight: float = 0.01
    # A domain's homodimers are shrunk as if it had this many more, and as many more were expected.
    prior_homodimers: float = 1.0


@dataclass(frozen=True, eq=False)
class Learnt:
    regression: csr_array
    factors: Floats
    eigenvalues: Floats
    regularity: Floats
    affinities: csr_array
    cosines: csr_array

    @classmethod
    def of(
        cls, graph: Graph, cosines: csr_array, features: Collection[str], runtime: Runtime
    ) -> Self:
        """As much as these features need."""
        no_affinities = csr_array((len(graph.screen.annotation.domains),) * 2)
        regression = (
            regress(graph, runtime) if "regression" in features else csr_array(cosines.shape)
        )
        affinities = domain_affinities(graph) if "domain_pairs" in features else no_affinities
        factors, eigenvalues = leading_factors(graph)
        regularity = regularities(graph, factors, eigenvalues)
        return cls(regression, factors, eigenvalues, regularity, affinities, cosines)

    def to_tables(self, annotation: Annotation) -> Tables:
        """They go by names, so they still hold where proteins are added."""
        proteins, linked = annotation.proteins, self.factors.any(axis=1)
        factors = pd.DataFrame(self.factors[linked].astype(np.float32)).rename(columns=str)
        return {
            "regression": to_table(self.regression, proteins),
            "factors": factors.assign(regularity=self.regularity[linked], protein=proteins[linked]),
            "affinities": to_table(self.affinities, annotation.domains),
            **({"cosines": to_table(self.cosines, proteins)} if self.cosines.nnz else {}),
        }

    @classmethod
    def from_tables(
        cls, network: Network, tables: Tables, eigenvalues: Floats, constants: Constants
    ) -> Self:
        proteins, domains = network.annotation.proteins, network.annotation.domains
        stored, values = tables["factors"], np.zeros((len(proteins), len(eigenvalues) + 1))
        values[positions(proteins, stored["protein"])] = stored.drop(columns="protein").to_numpy()
        factors, regularity = np.ascontiguousarray(values[:, :-1]), values[:, -1]
        cosines = csr_array((len(proteins),) * 2)
        if "cosines" in tables:
            cosines = from_table(tables["cosines"], proteins)
            added = network.main.members & ~network.main.screened & (np.diff(cosines.indptr) == 0)
            embeddings, count = network.side_tables["embeddings"], constants.nearest_by_embedding
            cosines = cosines + nearest_by_embedding(network.main, embeddings, added, count)
        regression = from_table(tables["regression"], proteins)
        affinities = from_table(tables["affinities"], domains)
        return cls(regression, factors, eigenvalues, regularity, affinities, cosines)


def domain_affinities(graph: Graph) -> csr_array:
    """Domains × domains, the upper triangle: the interactions between the proteins with each, over
    a power of how many those proteins are.

    An interaction counts 1/√(d_i d_j), because a protein's degree says more about the assay and
    the organism than about its domains.
    """
    annotation = graph.screen.annotation
    domains = scaled(annotation.incidence, annotation.domain_counts.clip(1) ** -0.5)
    damped = scaled(domains, graph.degree.clip(1) ** -0.5)
    bound = damped.T.tocsr() @ (graph.adjacency @ damped)
    discount = (graph.tested @ domains + _PRIOR_PROTEINS) ** -_FAMILY_SIZE_POWER
    affinities = scaled(triu(bound, format="csr"), discount, discount)
    return affinities.astype(np.float32)


def regress(graph: Graph, runtime: Runtime) -> csr_array:
    """Proteins × proteins: a ridge regression of each one's partners on the others' (Steck 2019).

    The whole regression takes the inverse of a proteins × proteins matrix. Here only the proteins
    of greatest degree are regressors, and each protein keeps its few largest coefficients, which on
    held-out pairs does as well.
    """
    from scipy.linalg import inv

    degree, adjacency = graph.degree, graph.adjacency.astype(np.float32)
    linked = np.flatnonzero(degree)
    count = min(
        int(_REGRESSORS_PER_ROOT_INTERACTION * np.sqrt(degree.sum() / 2)),
        _MOST_REGRESSORS,
        _MOST_CELLS // max(len(linked), 1),
        len(linked),
    )
    if not count:
        return csr_array(adjacency.shape, dtype=np.float32)
    regressors = np.sort(np.argsort(-degree, kind="stable")[:count]).astype(np.int32)
    weighted = scaled(adjacency, columns=(degree.clip(1) / graph.mean_degree) ** -_HUB_DISCOUNT)
    design = adjacency[:, regressors]
    gram = (weighted[regressors] @ design).toarray()
    gram[np.diag_indices(count)] += _RIDGE_PENALTY + _PENALTY_PER_PARTNER * degree[regressors]
    inverse = inv(gram, overwrite_a=True, check_finite=False, assume_a="pos")
    is_other = ~np.isin(np.arange(graph.size), regressors)
    others = scaled(weighted, is_other)[linked]
    coefficients = np.empty((len(linked), count), dtype=np.float32)

    def solve(strip: slice) -> None:
        coefficients[:, strip] = others @ (design @ inverse[:, strip])

    list(map_batches(_STAGE, solve, batches(np.ones(count), _COLUMNS_AT_ONCE), runtime))
    # A regressor is left out of its own regression, which the inverse gives in closed form.
    inverse /= -inverse.diagonal()[:, None]
    np.fill_diagonal(inverse, 0)
    coefficients[~is_other[linked]] = inverse
    rows = coefficients.__getitem__
    return largest_in_rows(
        _STAGE, rows, linked, regressors, _COEFFICIENTS_KEPT, graph.size, runtime
    )


def leading_factors(graph: Graph) -> tuple[Floats, Floats]:
    """Proteins × factors F, and eigenvalues w, such that F diag(w) Fᵀ approximates the adjacency.

    Hubs are damped meanwhile, or each would take a factor. This is subspace iteration (Halko et
    al. 2011), whose cost is fixed and which cannot fail to converge as ARPACK can.
    """
    from scipy.linalg import qr

    linked = np.flatnonzero(graph.degree)
    root = np.sqrt(graph.degree[linked] + graph.mean_degree)
    damped = scaled(graph.adjacency[linked][:, linked], 1 / root, 1 / root)
    basis = np.random.default_rng(0).standard_normal((len(linked), _FACTORS + _SPARE_FACTORS))
    for _ in range(_ROUNDS):
        for _ in range(_PRODUCTS):
            basis = damped @ basis
        basis = qr(basis, overwrite_a=True, mode="economic", check_finite=False)[0]
    values, vectors = np.linalg.eigh(basis.T @ (damped @ basis))
    leading = np.argsort(-np.abs(values), kind="stable")[:_FACTORS]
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


@one_blas_thread()
def nearest_by_embedding(
    screen: Screen,
    embeddings: pd.DataFrame | None,
    wanted: Mask,
    count: int,
    runtime: Runtime | None = None,
) -> csr_array:
    """Proteins × proteins: for each wanted one, its `count` greatest positive cosines, after the
    screened proteins' mean vector is taken from all."""
    size = len(wanted)
    if embeddings is None:
        return csr_array((size, size), dtype=np.float32)
    row = positions(pd.Index(embeddings["protein"]), screen.annotation.proteins)
    asked, offered = (np.flatnonzero((row >= 0) & among) for among in (wanted, screen.screened))
    if not (len(asked) and len(offered)):
        return csr_array((size, size), dtype=np.float32)
    values = embeddings.drop(columns="protein").to_numpy(np.float32)
    # Against overflow and underflow; a power of two changes no digit.
    values = np.ldexp(values, -np.frexp(np.abs(values[row[offered]]).max())[1])
    values -= values[row[offered]].mean(axis=0)
    values /= np.linalg.norm(values, axis=1, keepdims=True).clip(1e-30)
    theirs = values[row[offered]].T

    def cosines(batch: slice) -> Floats:
        found = values[row[asked[batch]]] @ theirs
        return found * ((found > 0) & (asked[batch, None] != offered))

    return largest_in_rows("Comparing embeddings", cosines, asked, offered, count, size, runtime)
