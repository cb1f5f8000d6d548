"""What a screen says of a protein pair: a few features of the pair, and attributes of each protein.

docs/prediction-methods.md gives the formulas.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array, hstack

from ppi.core.runtime import thread_map
from ppi.domains.arrays import Floats, Ints, Mask
from ppi.domains.methods.evidence.partners.chains import Chain, LowRank, Step
from ppi.domains.model.prediction import Query
from ppi.domains.network.graph import Graph, Shrinkage
from ppi.domains.products import scaled

_WORTH_THREADS = 5000
# By feature, and by whether it is taken backwards. Those that are all 0 are left out.
Rows = dict[tuple[str, bool], Floats]


@dataclass(frozen=True)
class Feature:
    cause: str
    symmetric: bool

    @property
    def directions(self) -> tuple[bool, ...]:
        """Whether it is taken backwards, for each way in which it is taken."""
        return (False,) if self.symmetric else (False, True)


FEATURES = {
    "degrees": Feature("degrees", symmetric=False),
    "regression": Feature("neighbours", symmetric=False),
    "factors": Feature("neighbours", symmetric=True),
    "common_partners": Feature("neighbours", symmetric=True),
    "same_domain": Feature("domains", symmetric=True),
    "binds_domain": Feature("domains", symmetric=False),
    "domain_pairs": Feature("domains", symmetric=True),
    "domain_factors": Feature("domains", symmetric=False),
    "embedding_partners": Feature("neighbours", symmetric=False),
    "embedding_factors": Feature("neighbours", symmetric=False),
}
ATTRIBUTES = (
    "degree",
    "partners_degree",
    "regularity",
    "embedding_degree",
    "unscreened",
    "no_domains",
)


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
    """What takes too long to work out again whenever a model is loaded."""

    regression: csr_array
    factors: Floats
    eigenvalues: Floats
    regularity: Floats
    affinities: csr_array
    cosines: csr_array


@dataclass(frozen=True, eq=False)
class Features:
    graph: Graph
    learnt: Learnt
    constants: Constants

    @cached_property
    def matrices(self) -> dict[str, Chain | LowRank]:
        """Each of `FEATURES` that has any value, as a proteins × proteins matrix."""
        graph, learnt = self.graph, self.learnt
        partners, domains = Step(graph.adjacency, symmetric=True), self.domains
        rare = Step(scaled(domains.matrix, columns=self._rarity))
        affinities = learnt.affinities.astype(float)
        affinities = affinities + affinities.T - diags_array(affinities.diagonal())
        affinities.resize((len(self._rarity),) * 2)
        rare_partners = scaled(graph.adjacency, columns=1 / graph.degree.clip(1))
        weighted = learnt.factors * learnt.eigenvalues
        found: dict[str, Chain | LowRank] = {
            "degrees": LowRank(self._by_degree(graph.shrunk_degree), graph.shrunk_degree[:, None]),
            "regression": Chain(Step(learnt.regression.astype(float)), None, partners),
            "factors": LowRank(learnt.factors, weighted),
            "common_partners": Chain(Step(rare_partners), None, partners),
            "same_domain": Chain(domains, None, rare),
            "binds_domain": Chain(domains, None, Step(graph.adjacency @ rare.matrix)),
            "domain_pairs": Chain(domains, Step(affinities.tocsr(), symmetric=True), domains),
            "domain_factors": LowRank(domains.matrix @ self.factors_of_domains, weighted),
        }
        if learnt.cosines.nnz:
            found["embedding_partners"] = Chain(Step(self._borrowing), None, partners)
            found["embedding_factors"] = LowRank(self._borrowing @ learnt.factors, weighted)
        return found

    @cached_property
    def attributes(self) -> Floats:
        """`ATTRIBUTES` × proteins. Degrees are logarithms, over the mean."""
        graph = self.graph
        degree = np.log(graph.shrunk_degree / graph.mean_degree)
        of_partners = (graph.degree * degree).sum() / max(graph.degree.sum(), 1)
        values = {
            "degree": degree,
            "partners_degree": graph.adjacency @ (degree - of_partners) / graph.degree.clip(1),
            "regularity": self.learnt.regularity,
            "embedding_degree": self._borrowing @ (degree - degree[graph.screen.screened].mean()),
            "unscreened": ~graph.screen.screened,
            "no_domains": ~graph.screen.annotation.annotated,
        }
        return np.array([values[name] for name in ATTRIBUTES])

    @cached_property
    def embedded(self) -> Mask:
        """The proteins that have nearest neighbours by embedding."""
        return np.diff(self._borrowing.indptr) > 0

    @cached_property
    def domains(self) -> Step:
        """Proteins × (domains, then clans): 1/√k for each, where the protein has k domains."""
        annotation = self.graph.screen.annotation
        held = (annotation.incidence @ self._families).sign().sorted_indices()
        return Step(scaled(held, annotation.domain_counts.clip(1) ** -0.5))

    @cached_property
    def factors_of_domains(self) -> Floats:
        return self.domains.matrix.T @ self.learnt.factors * self._rarity[:, None]

    def of_pairs(self, names: Collection[str], first: Ints, second: Ints) -> dict[str, Floats]:
        """Directions × pairs, for those of these features that have any value."""
        # The order of a pair then changes no digit, and a pair costs its lesser degree.
        rank = self.graph.degree * self.graph.size + np.arange(self.graph.size)
        swapped = rank[first] > rank[second]
        ordered = np.where(swapped, second, first), np.where(swapped, first, second)
        itself = np.flatnonzero(first == second)

        def of_feature(name: str) -> Floats:
            feature = FEATURES[name]
            ways = [ordered] if feature.symmetric else [(first, second), (second, first)]
            values = np.array([self.matrices[name].pairs(*ends) for ends in ways])
            if feature.cause == "neighbours":
                values[:, itself] = 0
            return values

        present = [name for name in self.matrices if name in names]
        spread = thread_map if len(first) >= _WORTH_THREADS else map
        return dict(zip(present, spread(of_feature, present), strict=True))

    def of_query(
        self, names: Collection[str], query: Query, partners: Ints | slice
    ) -> tuple[Floats, Rows]:
        """Its attributes, and each of these features with the partners. A slice takes all."""
        if query.protein is None:
            attributes, rows = self._of_domains(query.domains)
            return attributes, {key: row[partners] for key, row in rows.items()}
        rows, itself = (
            {},
            query.protein if isinstance(partners, slice) else partners == query.protein,
        )
        for name in self.matrices.keys() & names:
            feature, matrix = FEATURES[name], self.matrices[name]
            for backwards in feature.directions:
                if (row := matrix.row(query.protein, backwards, partners)) is not None:
                    if feature.cause == "neighbours":
                        row[itself] = 0
                    rows[name, backwards] = row
        return self.attributes[:, query.protein], rows

    def _of_domains(self, domains: Ints) -> tuple[Floats, Rows]:
        """For a protein of which nothing else is known."""
        graph, families = self.graph, np.unique(self._families[domains].indices)
        weights = np.full(len(families), max(len(domains), 1) ** -0.5)
        typical = graph.domain_degree[domains]
        degree = typical.mean() if len(domains) else graph.degree_without_domains
        by_degrees = self._by_degree(graph.shrunk_degree)[:, 0] * degree
        factors = weights @ self.factors_of_domains[families] * self.learnt.eigenvalues
        rows = {
            ("degrees", False): by_degrees,
            ("degrees", True): by_degrees,
            ("domain_factors", False): np.einsum("pr,r", self.learnt.factors, factors),
        }
        for name, chain in self.matrices.items():
            if isinstance(chain, Chain) and FEATURES[name].cause == "domains":
                rows[name, False] = chain.onwards(families, weights, False, slice(None))
        attributes = {
            "degree": np.log(degree / graph.mean_degree),
            "unscreened": 1,
            "no_domains": not len(domains),
        }
        return np.array([attributes.get(name, 0.0) for name in ATTRIBUTES]), rows

    def _by_degree(self, degree: Floats) -> Floats:
        """Scaled so that the feature adds up, over the pairs in use, to about the interactions."""
        return degree[:, None] / (max(self.graph.degree.sum(), 1) * self.graph.tested_share)

    @cached_property
    def _families(self) -> csr_array:
        """Domains × (domains, then clans): a clan is one more domain of its members' proteins."""
        clans = self.graph.screen.annotation.clans
        members = np.flatnonzero(clans >= 0).astype(np.int32)
        entries = np.ones(len(members)), (members, clans[members].astype(np.int32))
        of_clans = csr_array(entries, shape=(len(clans), clans.max() + 1))
        return hstack([eye_array(len(clans), format="csr"), of_clans], format="csr")

    @cached_property
    def _rarity(self) -> Floats:
        graph = self.graph
        offered = (graph.tested * np.sqrt(graph.shrunk_degree)) @ self.domains.matrix
        return 1 / (offered + np.sqrt(graph.mean_degree))

    @cached_property
    def _borrowing(self) -> csr_array:
        """Proteins × their screened nearest neighbours by embedding, with weights."""
        cosines = scaled(self.learnt.cosines.astype(float), columns=self.graph.screen.screened)
        weights = cosines.power(self.constants.cosine_power)
        return scaled(weights, 1 / (weights.sum(axis=1) + self.constants.prior_cosine_weight))
