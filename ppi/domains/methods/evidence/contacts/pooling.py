"""The features of domain pairs, pooled over all screens and all proteins' domains."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, triu

from ppi.domains.arrays import Floats, Ints, Mask, pair_keys
from ppi.domains.methods.evidence.contacts.closeness import Features, behind_the_best
from ppi.domains.methods.evidence.contacts.counts import PRIOR_SUPPORT, ScreenCounts
from ppi.domains.network.candidates import pairs_of_keys
from ppi.domains.network.domain_pairs import DomainPairs
from ppi.domains.network.network import Network
from ppi.domains.network.rows import find_architectures
from ppi.domains.network.structures import known_contacts
from ppi.domains.products import scaled

# What a fusion and a kinship are worth in typical interactions.
_FUSION_SUPPORT = 3.0
_KIN_SUPPORT = 1.5
# Before a network says otherwise, this many families met themselves where chance gives this many.
_PRIOR_MEETINGS = 8, 2


class Pool:
    """Every domain pair of which anything is known: the candidates, the pairs that are fused or
    in a structure, and each domain with itself. Arrays have a value for each of `pairs`."""

    def __init__(self, network: Network, screens: Sequence[ScreenCounts]) -> None:
        annotation, self._screens = network.annotation, screens
        count, incidence = len(annotation.domains), annotation.incidence
        architectures = find_architectures(incidence)[0]
        # The distinct sets of domains in which both occur, a set of k counting 1/√(k − 1).
        others = (np.diff(architectures.indptr) - 1).clip(1)
        fusions = triu(scaled(architectures, others**-0.5).T @ architectures, 1).tocoo()
        together = triu(incidence.T @ incidence, 1).tocoo()
        lists = [
            *(screen.candidates for screen in screens),
            known_contacts(network),
            DomainPairs(fusions.row, fusions.col, count),
            DomainPairs(np.arange(count), np.arange(count), count),
        ]
        self.pairs = pairs_of_keys([pair_keys(p.first, p.second, count) for p in lists], count)
        first, second = self.pairs.first, self.pairs.second
        self._keys = pair_keys(first, second, count)
        self._places = [self.places_of(screen.candidates) for screen in screens]

        self.same: Mask = first == second
        clans = annotation.clans
        self.same_clan: Mask = (clans[first] == clans[second]) & (clans[first] >= 0) & ~self.same
        self._fusions, with_domain = self._spread(fusions), incidence.sum(axis=0).clip(1)
        either = np.sqrt(with_domain[first] * with_domain[second])
        self._fused_share = np.sqrt(self._spread(together) / either)
        alone = np.log(((annotation.domain_counts == 1) @ incidence + 0.5) / (with_domain + 1))
        self._standing_alone = alone[first] + alone[second]
        companions = (annotation.domain_counts @ incidence) / with_domain
        self._companions = np.log((companions[first] * companions[second]).clip(1))

    def places_of(self, pairs: DomainPairs) -> Ints:
        """Where pairs that are all in the pool stand in it."""
        return self._keys.searchsorted(pair_keys(pairs.first, pairs.second, pairs.domain_count))

    def total(
        self, of_screens: Sequence[Floats | Mask], combine: np.ufunc = np.add, start: float = 0
    ) -> Floats:
        """From a value for each candidate of each screen."""
        total = np.full(len(self.pairs), float(start))
        for places, values in zip(self._places, of_screens, strict=True):
            total[places] = combine(total[places], values)
        return total

    @cached_property
    def candidate(self) -> Mask:
        return self.total([np.ones(len(screen.candidates)) for screen in self._screens]) > 0

    @cached_property
    def evidence(self) -> Floats:
        """Interactions, fusions and kinship, in typical interactions."""
        counted = self.total([s.support + s.homodimer_support for s in self._screens])
        kin = self.same | self.same_clan
        return counted + _FUSION_SUPPORT * self._fusions + _KIN_SUPPORT * kin

    @cached_property
    def q_value(self) -> Floats:
        """Each screen gets an equal part of the allowance for false discoveries."""
        least = self.total([screen.q_value for screen in self._screens], np.minimum, start=1)
        return np.minimum(least * len(self._screens), 1)

    @cached_property
    def shaped_by_descent(self) -> float:
        """How far kinship and fusions count: 1 where families meet themselves at least twice as
        often as by chance, as in real networks, and 0 where no more often."""
        seen, expected = _PRIOR_MEETINGS[0], float(_PRIOR_MEETINGS[1])
        for screen, places in zip(self._screens, self._places, strict=True):
            seen += int((screen.independent[self.same[places]] > 0).sum())
            expected += screen.families_meeting
        return float(np.clip(np.log2(seen / expected), 0, 1))

    def features(self, fusions: bool = True, kinship: bool = True) -> Features:
        """As they are, or as they would be without fusions or without kinship."""
        network, fused, kin = self._of_network, self._fusions * fusions, self.same_clan & kinship
        beside = _FUSION_SUPPORT * fused + _KIN_SUPPORT * (kin | (self.same & kinship))
        discounted = self._discounted + (beside + PRIOR_SUPPORT) * self._least_discount
        return network | {
            "evidence": np.log(discounted + 1e-3),
            "fusions": np.log1p(fused),
            "fused_share": self._fused_share * fusions,
            "fused_support": (fused > 0) * network["discounted_support"],
            "fused_directness": (fused > 0) * network["directness"],
            "fused_companions": (fused > 0) * self._companions,
            "same_domain": self.same & kinship,
            "same_clan": kin,
        }

    @cached_property
    def _discounted(self) -> Floats:
        return self.total([(s.support + s.homodimer_support) / s.discount for s in self._screens])

    @cached_property
    def _least_discount(self) -> Floats:
        return self.total([1 / screen.discount for screen in self._screens], np.maximum)

    @cached_property
    def _of_network(self) -> Features:
        screens, pairs = self._screens, self.pairs
        support = np.log(self.total([s.support for s in screens]) + PRIOR_SUPPORT)
        between = self.total([s.support / s.discount for s in screens])
        rank = np.log(self._discounted + 0.1)
        return {
            "support": support,
            "discounted_support": np.log(between + 0.1),
            "homodimers": np.log1p(10 * (self._discounted - between)),
            "independent": np.log(self.total([s.independent for s in screens]).clip(1)),
            "directness": np.log(self.total([s.direct_support for s in screens]) + 0.01) - support,
            "behind": behind_the_best(rank, pairs.first, pairs.second, pairs.domain_count),
            "only_homodimers": between == 0,
            "standing_alone": self._standing_alone,
            "beyond_chance": 1 - self.q_value,
            "screens": np.log(self.total([s.independent > 0 for s in screens]).clip(1)),
            "companions": self._companions,
        }

    def _spread(self, matrix: csr_array) -> Floats:
        values = np.zeros(len(self.pairs))
        values[self.places_of(DomainPairs(matrix.row, matrix.col, matrix.shape[0]))] = matrix.data
        return values
