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
from ppi.domains.network.domain_pairs import DomainPairs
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

    def entries(self, matrix: csr_array) -> Floats:
        """The pair's entry in a symmetric matrix of proteins × proteins."""
        return matrix[self.first, self.second] if len(self.first) else np.zeros(0)

    def sum_over_shared(self, links: csr_array, weights: Floats) -> Floats:
        """The total weight of the proteins to which both are linked."""
        # A pair costs the links of its second protein, so the hub goes first.
        swap = np.less(*self.ends(np.diff(links.indptr)))
        hub, other = np.where(swap, [self.second, self.first], [self.first, self.second])
        return paired_dots([scaled(links, columns=weights)], links, hub, other)

    def max_over_domains(self, proteins: Annotation, pairs: DomainPairs, values: Floats) -> Floats:
        """The greatest value among the domain pairs that the two proteins hold, or 0."""
        return _row_maxima(pairs.held_by(proteins.incidence, self.first, self.second), values)


@dataclass(frozen=True, eq=False)
class AgainstAll:
    """A protein, or a bare set of domains, with every protein. The operations are `PairList`'s."""

    domains: Ints
    # Marks the protein among all, if there is one.
    itself: Mask

    def ends(self, values: Floats) -> tuple[Floats, Floats]:
        return values[self.itself].sum(keepdims=True), values

    def entries(self, matrix: csr_array) -> Floats:
        entries = entries_of(matrix, np.flatnonzero(self.itself))[1]
        return sum_by(matrix.indices[entries], matrix.data[entries], len(self.itself))

    def sum_over_shared(self, links: csr_array, weights: Floats) -> Floats:
        partners = links.indices[entries_of(links, np.flatnonzero(self.itself))[1]]
        through, entries = entries_of(links, partners)
        return sum_by(links.indices[entries], weights[partners][through], len(self.itself))

    def max_over_domains(self, proteins: Annotation, pairs: DomainPairs, values: Floats) -> Floats:
        by_domain = np.zeros(pairs.domain_count)
        for others, numbers in map(pairs.partners_of, self.domains.tolist()):
            by_domain[others] = np.maximum(by_domain[others], values[numbers])
        paired, maxima = np.flatnonzero(by_domain > 0), np.zeros(len(self.itself))
        domain, entries = entries_of(proteins.by_domain, paired)
        np.maximum.at(maxima, proteins.by_domain.indices[entries], by_domain[paired][domain])
        return maxima


ProteinPairs: TypeAlias = PairList | AgainstAll


def _row_maxima(matrix: csr_array, by_column: Floats) -> Floats:
    values, maxima = by_column.take(matrix.indices), np.zeros(matrix.shape[0])
    entries = np.flatnonzero(values > 0).astype(matrix.indptr.dtype)
    np.maximum.at(maxima, matrix.indptr.searchsorted(entries, "right") - 1, values[entries])
    return maxima
