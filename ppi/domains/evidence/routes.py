"""The routes by which a network suggests that two proteins interact.

Each gives every pair a value of at least 0. The odds of an interaction are their weighted sum.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from ppi.core.runtime import thread_map
from ppi.domains.arrays import Floats, Ints, Mask
from ppi.domains.domain_pairs import DomainPairs
from ppi.domains.evidence.graph import Graph
from ppi.domains.evidence.products import draw_entries, paired_dots, row_sum, scaled
from ppi.domains.prediction import Query

Cause: TypeAlias = Literal["degrees", "domains", "neighbours"]

CAUSES: dict[str, Cause] = {
    "degrees": "degrees",
    "domain_pairs": "domains",
    "same_domain": "domains",
    "binds_domain": "domains",
    "lookalikes_bind_domain": "domains",
    "common_partners": "neighbours",
    "lookalikes_bind": "neighbours",
}
ROUTES = tuple(CAUSES)
_THROUGH_NEIGHBOURS = np.array([cause == "neighbours" for cause in CAUSES.values()])
# A domain pair's affinity is shrunk as if chance had given it this many interactions more.
_PRIOR_EXPECTED = 0.2


@dataclass(frozen=True, eq=False)
class _Step:
    """A sparse matrix that can be walked both ways."""

    forward: csr_array
    symmetric: bool = False

    @cached_property
    def backward(self) -> csr_array:
        return self.forward if self.symmetric else self.forward.T.tocsr()


@dataclass(frozen=True, eq=False)
class _Path:
    """The matrix far₁ ⋯ farₙ · nearᵀ, plus its transpose unless it is symmetric already."""

    far: tuple[_Step, ...]
    near: _Step
    symmetric: bool = False

    def directions(self) -> list[tuple[_Step, list[csr_array]]]:
        """Each way through: the step that leaves the first protein, and the matrices after it."""
        outward = self.far[0], [*(step.forward for step in self.far[1:]), self.near.backward]
        if self.symmetric:
            return [outward]
        return [outward, (self.near, [step.backward for step in reversed(self.far)])]


def memberships(graph: Graph) -> csr_array:
    """Proteins × domains: √(stickiness / number of domains) where the protein holds the domain."""
    annotation = graph.network.annotation
    return scaled(
        annotation.incidence, np.sqrt(graph.stickiness / annotation.domain_counts.clip(1))
    )


def affinities(graph: Graph, domain_pairs: DomainPairs, credited: Floats) -> Floats:
    """Each domain pair's credited interactions for a unit of its two domains' memberships."""
    totals = graph.tested @ memberships(graph)
    exposure = totals[domain_pairs.first] * totals[domain_pairs.second]
    exposure[domain_pairs.first == domain_pairs.second] /= 2
    return credited / (exposure + _PRIOR_EXPECTED * graph.network.universe.sum())


class Routes:
    """Results have a row for each of `ROUTES`."""

    def __init__(
        self, graph: Graph, domain_pairs: DomainPairs, affinity: Floats, lookalikes: csr_array
    ) -> None:
        self.graph, self._domain_pairs, self._affinity = graph, domain_pairs, affinity
        annotation = graph.network.annotation
        self._stickiness = graph.stickiness / np.sqrt(max(graph.degree.sum(), 1))
        # From here on a clan is one more domain of each protein that holds a member.
        self._families = _with_clans(annotation.clans)
        holds = (annotation.incidence @ self._families).sign()
        holds.sort_indices()
        counts = annotation.domain_counts.clip(1)
        member = _Step(scaled(holds, np.sqrt(graph.stickiness / counts)))
        new_member = _Step(scaled(member.forward, ~graph.network.universe * 1.0).copy())
        new_member.forward.eliminate_zeros()
        self._from_domains = (member, new_member)
        self._rarity = rarity = 1 / (graph.tested @ member.forward + np.sqrt(graph.mean_degree))
        pairs = DomainPairs(domain_pairs.first, domain_pairs.second, holds.shape[1])
        partners = _Step(graph.adjacency, symmetric=True)
        binds = _Step(graph.adjacency @ scaled(holds, counts**-0.5, rarity))
        lookalike = _Step(lookalikes)
        self._paths = [
            _Path((member, _Step(pairs.symmetric(affinity))), member, symmetric=True),
            _Path((member, _Step(_diagonal(rarity))), member, symmetric=True),
            _Path((binds,), member),
            _Path((lookalike, binds), new_member),
            _Path(
                (_Step(scaled(graph.adjacency, None, 1 / graph.degree.clip(1))),), partners, True
            ),
            _Path((partners,), lookalike),
        ]

    def pairs(self, first: Ints, second: Ints) -> Floats:
        first, second = self.graph.hub_first(first, second)
        # Sorted once here, the pairs cost each path next to nothing to sort again.
        ways = [(first, second, np.argsort(first)), (second, first, np.argsort(second))]
        ways = [(left[order], right[order], order) for left, right, order in ways]

        def follow(path: _Path) -> Floats:
            far, dots = [step.forward for step in path.far], np.zeros(len(first))
            for left, right, order in ways[:1] if path.symmetric else ways:
                dots[order] += paired_dots(far, path.near.forward, left, right)
            return dots

        by_degrees = self._stickiness[first] * self._stickiness[second]
        values = np.array([by_degrees, *thread_map(follow, self._paths)])
        values[np.ix_(_THROUGH_NEIGHBOURS, first == second)] = 0
        return values

    def draw(self, left: Mask, right: Mask, count: int, seed: int) -> tuple[Ints, Ints, Floats]:
        """Ordered pairs with a protein from each set, about `count` for each route, in proportion
        to it. Also how often a pair is drawn, on average, for a unit of each route."""
        random = np.random.default_rng(seed)
        column = csr_array(self._stickiness[:, None])
        chains = [[[column, column.T.tocsr()]]]
        chains += [
            [[start.forward, *onward] for start, onward in p.directions()] for p in self._paths
        ]
        firsts, seconds, rates = [], [], np.zeros(len(ROUTES))
        for route, directions in enumerate(chains):
            drawn = [
                draw_entries(left * 1.0, chain, right * 1.0, count, random) for chain in directions
            ]
            total = sum(mass for _, _, mass in drawn)
            if not total:
                continue
            rates[route] = count / total
            for first, second, mass in drawn:
                kept = round(count * mass / total)
                firsts.append(first[:kept])
                seconds.append(second[:kept])
        return np.concatenate(firsts), np.concatenate(seconds), rates

    def of_lone_domains(self) -> Floats:
        """For each domain pair, two new proteins that hold one of the domains each, and no other."""
        first, second = self._domain_pairs.first, self._domain_pairs.second
        root = np.sqrt(self.graph.domain_degree[first] * self.graph.domain_degree[second])
        values = np.zeros((len(ROUTES), len(first)))
        values[ROUTES.index("degrees")] = root**2 / max(self.graph.degree.sum(), 1)
        values[ROUTES.index("domain_pairs")] = root * self._affinity
        shared = self._families[first].multiply(self._families[second]) @ self._rarity
        values[ROUTES.index("same_domain")] = root * shared
        return values

    def against_all(self, query: Query) -> Floats:
        values = np.zeros((len(ROUTES), self.graph.size))
        if query.protein is None:
            stickiness = self.graph.domain_degree[query.domains].mean()
            families = np.unique(self._families[query.domains].indices)
            bare = families, np.full(len(families), np.sqrt(stickiness / len(query.domains)))
        else:
            stickiness = self.graph.stickiness[query.protein]
        values[0] = stickiness / np.sqrt(max(self.graph.degree.sum(), 1)) * self._stickiness
        for total, path in zip(values[1:], self._paths, strict=True):
            for start, onward in path.directions():
                if query.protein is not None:
                    total += _walk(*_row(start.forward, query.protein), onward)
                elif start in self._from_domains:
                    total += _walk(*bare, onward)
        if query.protein is not None:
            values[_THROUGH_NEIGHBOURS, query.protein] = 0
        return values


def _row(matrix: csr_array, row: int) -> tuple[Ints, Floats]:
    start, stop = matrix.indptr[row : row + 2]
    return matrix.indices[start:stop], matrix.data[start:stop]


def _walk(places: Ints, weights: Floats, matrices: list[csr_array]) -> Floats | float:
    """A sparse vector times the matrices."""
    if not len(places):
        return 0.0
    for matrix in matrices[:-1]:
        reached = row_sum(matrix, places, weights)
        places = np.flatnonzero(reached > 0)
        weights = reached[places]
    return row_sum(matrices[-1], places, weights)


def _diagonal(values: Floats) -> csr_array:
    return scaled(eye_array(len(values), format="csr"), values)


def _with_clans(clans: Ints) -> csr_array:
    """Domains × (domains, then clans)."""
    members = np.flatnonzero(clans >= 0).astype(np.int32)
    entries = np.ones(len(members)), (members, clans[members].astype(np.int32))
    of_clans = csr_array(entries, shape=(len(clans), clans.max() + 1))
    return hstack([eye_array(len(clans), format="csr"), of_clans], format="csr")
