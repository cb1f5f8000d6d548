"""Predictions from the weighted routes, and what explains them."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ppi.domains.arrays import Floats, Ints, Mask
from ppi.domains.evidence.graph import Graph
from ppi.domains.evidence.lookalikes import from_table
from ppi.domains.evidence.routes import ROUTES, Routes
from ppi.domains.evidence.shares import explained, of_cause
from ppi.domains.evidence.weighing import Weighing
from ppi.domains.prediction import Explanation, Query

if TYPE_CHECKING:
    from ppi.domains.model import Model

_OF_CAUSE = of_cause(route.cause for route in ROUTES)
_PAIRS_AT_ONCE = 2_000_000
# A domain's homodimers are shrunk as if it had this many more, and as many more were expected.
_PRIOR_HOMODIMERS = 1.0


class EvidencePredictor:
    def __init__(self, model: "Model") -> None:
        self.covers = model.annotation.annotated
        graph, affinity = Graph(model.network), model.domain_pairs["affinity"].to_numpy()
        lookalikes = from_table(model.tables["lookalikes"], model.annotation.proteins)
        self._routes = Routes(graph, model.domain_pair_ids, affinity, lookalikes)
        self._affinities = model.sums(affinity)
        self._known = model.network.universe
        self._as_known, self._as_new = (
            Weighing(**model.summary["weighing"][kind]) for kind in ("known", "new")
        )
        self._homodimers = _homodimer_odds(graph)
        # A lookup scores a query and then explains it.
        self._routes_of = lru_cache(maxsize=4)(self._routes.against_all)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        chances = np.empty(len(first))
        for start in range(0, len(first), _PAIRS_AT_ONCE):
            batch = slice(start, start + _PAIRS_AT_ONCE)
            left, right = first[batch], second[batch]
            itself = self._homodimers.sum(axis=0)[left] * (left == right)
            known = self._known[left] & self._known[right]
            chances[batch] = self._chances(self._routes.pairs(left, right), itself, known)
        return chances

    def against_all(self, query: Query) -> Floats:
        itself = np.zeros(len(self.covers))
        if query.protein is not None:
            itself[query.protein] = self._homodimers[:, query.protein].sum()
        chances = self._chances(self._routes_of(query), itself, self._known & self._is_known(query))
        return np.where(self.covers, chances, np.nan)

    def explain(self, query: Query, partners: Ints) -> Explanation:
        known = self._known[partners] & self._is_known(query)
        weights = np.where(known, self._as_known.vector[:, None], self._as_new.vector[:, None])
        odds = _OF_CAUSE @ (weights * self._routes_of(query)[:, partners])
        odds += self._homodimers[:, partners] * (partners == query.protein)
        return explained(odds, self._affinities.explain(query.domains, partners))

    def _is_known(self, query: Query) -> bool:
        return query.protein is not None and bool(self._known[query.protein])

    def _chances(self, values: Floats, itself: Floats, known: Mask) -> Floats:
        chances = np.empty(len(known))
        for weighing, chosen in [(self._as_known, known), (self._as_new, ~known)]:
            if chosen.any():
                chances[chosen] = weighing.chance((weighing.total(values) + itself)[chosen])
        return chances


def _homodimer_odds(graph: Graph) -> Floats:
    """Causes × proteins: odds of binding itself, from a protein's stickiness and from how often
    the other holders of its domains do. They are 0 in a network that lists no self pair."""
    network, annotation = graph.network, graph.network.annotation
    listed = network.listed[network.usable & (network.listed.first == network.listed.second)]
    binds = np.bincount(listed.first, listed.positive, graph.size)
    tested = (
        np.bincount(listed.first, minlength=graph.size) if graph.lists_negatives else graph.tested
    )
    propensity = np.sqrt(graph.stickiness)
    against = propensity * (tested - binds)
    rate = binds.sum() / (against.sum() + np.sqrt(graph.mean_degree))
    protein, domain = annotation.incidence.nonzero()
    others = (binds @ annotation.incidence)[domain] - binds[protein]
    expected = rate * ((against @ annotation.incidence)[domain] - against[protein])
    unit = rate * propensity[protein] / (expected + _PRIOR_HOMODIMERS)
    unit /= annotation.domain_counts[protein]
    parts = unit * _PRIOR_HOMODIMERS, unit * others, unit * 0
    return np.array([np.bincount(protein, part, graph.size) for part in parts])
