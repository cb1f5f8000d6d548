"""The two ways to ask about protein pairs: a list of them, and one protein against all.

Both offer the same few operations, each of which gives a value for every pair. A feature is written
once, in these operations, and so is the same by either way.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints, Mask, entries_of, sum_by
from ppi.domains.methods.evidence.contacts.weights import Features
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.domain_pairs import DomainPairs, combinations
from ppi.domains.network.screen import ListedPairs
from ppi.domains.products import paired_dots, scaled

# What a pair that shares no partner gets, so that the logarithm is finite.
_LEAST_ALLOCATION = 0.02


@dataclass(frozen=True, eq=False)
class PairList:
    first: Ints
    second: Ints

    @property
    def itself(self) -> Mask:
        return self.first == self.second

    def ends(self, values: Floats) -> tuple[Floats, Floats]:
        """From a value for each protein, those of the pair's two."""
        return values[self.first], values[self.second]

    def places(self, numbers: csr_array) -> Ints:
        """Its place in a list of pairs, or -1, from the proteins × proteins that number those."""
        return numbers[self.first, self.second] - 1 if len(self.first) else self.first

    def sum_over_shared(self, links: csr_array, weights: Floats) -> Floats:
        """The total weight of the proteins to which both are linked."""
        # A pair costs the links of its second protein, so the hub goes first.
        swap = np.less(*self.ends(np.diff(links.indptr)))
        hub, other = np.where(swap, [self.second, self.first], [self.first, self.second])
        return paired_dots([scaled(links, columns=weights)], links, hub, other)

    def max_over_domains(self, proteins: Annotation, pairs: DomainPairs, values: Floats) -> Floats:
        """For each row of `values`, the greatest among the domain pairs that the two proteins
        hold, or 0. Its last column, of zeros, is for those that are not among `pairs`."""
        maxima = np.zeros((len(values), len(self.first)))
        for pair, *domains in combinations(proteins.incidence, self.first, self.second):
            numbers = pairs.find(*domains)
            for greatest, own in zip(maxima, values, strict=True):
                np.maximum.at(greatest, pair, own[numbers])
        return maxima


@dataclass(frozen=True, eq=False)
class AgainstAll:
    """A protein, or a bare set of domains, with every protein. The operations are `PairList`'s."""

    domains: Ints
    # Marks the protein among all, if there is one.
    itself: Mask

    def ends(self, values: Floats) -> tuple[Floats, Floats]:
        return values[self.itself].sum(keepdims=True), values

    def places(self, numbers: csr_array) -> Ints:
        entries = entries_of(numbers, np.flatnonzero(self.itself))[1]
        return (
            sum_by(numbers.indices[entries], numbers.data[entries], len(self.itself)).astype(int)
            - 1
        )

    def sum_over_shared(self, links: csr_array, weights: Floats) -> Floats:
        partners = links.indices[entries_of(links, np.flatnonzero(self.itself))[1]]
        through, entries = entries_of(links, partners)
        return sum_by(links.indices[entries], weights[partners][through], len(self.itself))

    def max_over_domains(self, proteins: Annotation, pairs: DomainPairs, values: Floats) -> Floats:
        others, numbers = pairs.with_any(self.domains)[1:]
        maxima = np.zeros((len(values), len(self.itself)))
        for greatest, own in zip(maxima, values, strict=True):
            by_domain = np.zeros(pairs.domain_count)
            np.maximum.at(by_domain, others, own[numbers])
            paired = np.flatnonzero(by_domain > 0)
            domain, entries = entries_of(proteins.by_domain, paired)
            np.maximum.at(greatest, proteins.by_domain.indices[entries], by_domain[paired][domain])
        return maxima


ProteinPairs: TypeAlias = PairList | AgainstAll


class Closeness:
    """How close two proteins stand in a network: direct partners share others, and are no hubs."""

    def __init__(self, listed: ListedPairs, size: int) -> None:
        self._links = listed[listed.positive].links(size)
        degree = np.diff(self._links.indptr)
        self._log_degree, self._inverse_degree = np.log1p(degree), 1 / degree.clip(1)

    def features(self, pairs: ProteinPairs) -> Features:
        """The resource allocation index is Σ 1/degree over the shared partners."""
        shared = pairs.sum_over_shared(self._links, np.ones(len(self._log_degree)))
        allocation = pairs.sum_over_shared(self._links, self._inverse_degree)
        shared[pairs.itself] = allocation[pairs.itself] = 0
        return {
            "shared_partners": np.log(shared + 1),
            "resource_allocation": np.log(allocation + _LEAST_ALLOCATION),
            "degrees": np.add(*pairs.ends(self._log_degree)),
            "greater_degree": np.maximum(*pairs.ends(self._log_degree)),
            "homodimer": pairs.itself,
        }


def interaction_features(listed: ListedPairs, size: int, use_strengths: bool) -> Features:
    """For all the interactions of one screen. A homodimer's other features are 0."""
    pairs = PairList(listed.first, listed.second)
    features = Closeness(listed, size).features(pairs)
    ends, shared = np.array([pairs.first, pairs.second]), np.expm1(features["shared_partners"])
    degree = sum_by(ends.ravel(), np.tile(~pairs.itself, 2), size)
    features["overlap"] = shared / degree[ends].min(axis=0).clip(1)
    # The two proteins' clustering coefficients: in a dense complex, fewer of the pairs touch.
    triangles = sum_by(ends.ravel(), np.tile(shared, 2), size)
    features["clustering"] = (triangles / (degree * (degree - 1)).clip(1))[ends].sum(axis=0)
    # By rank, since one database's 0.4 is not another's; the few best count most.
    strength = pd.Series(listed.strength if use_strengths else np.full(len(listed), np.nan))
    surprise = -np.log1p(-(strength.rank() - 0.5) / max(strength.count(), 1))
    features["strength"] = (surprise - surprise.mean()).fillna(0).to_numpy()
    features = {name: values * ~pairs.itself for name, values in features.items()}
    return features | {"homodimer": pairs.itself, "expanded": listed.expanded}
