"""The two ways to ask about protein pairs: a list of them, and one protein against all.

Both offer the same few operations, each of which gives a value for every pair. A feature is written
once, in these operations, and so is the same by either way.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints, Mask, entries_of, sum_by
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.domain_pairs import DomainPairs, combinations
from ppi.domains.products import paired_dots, scaled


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
