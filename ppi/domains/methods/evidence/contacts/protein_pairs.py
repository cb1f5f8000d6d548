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
    annotation: Annotation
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

    def max_over_domains(self, domain_pairs: DomainPairs, values: Floats) -> Floats:
        """The greatest value among the domain pairs that the two proteins hold, or 0."""
        held = domain_pairs.held_by(self.annotation.incidence, self.first, self.second)
        return _row_maxima(held, values)


@dataclass(frozen=True, eq=False)
class AgainstAll:
    """A protein, or a bare set of domains, with every protein. The operations are `PairList`'s."""

    annotation: Annotation
    domains: Ints
    protein: int | None

    @property
    def itself(self) -> Mask:
        itself = np.zeros(len(self.annotation.proteins), dtype=bool)
        itself[self._rows] = True
        return itself

    def ends(self, values: Floats) -> tuple[Floats, Floats]:
        return values[self._rows].sum(keepdims=True), values

    def entries(self, matrix: csr_array) -> Floats:
        entries = entries_of(matrix, self._rows)[1]
        return sum_by(matrix.indices[entries], matrix.data[entries], matrix.shape[1])

    def sum_over_shared(self, links: csr_array, weights: Floats) -> Floats:
        partners = links.indices[entries_of(links, self._rows)[1]]
        return weights[partners] @ links[partners]

    def max_over_domains(self, domain_pairs: DomainPairs, values: Floats) -> Floats:
        by_domain = np.zeros(domain_pairs.domain_count)
        for domain in self.domains.tolist():
            others, numbers = domain_pairs.partners_of(domain)
            by_domain[others] = np.maximum(by_domain[others], values[numbers])
        return _row_maxima(self.annotation.incidence, by_domain)

    @property
    def _rows(self) -> Ints:
        return np.array([] if self.protein is None else [self.protein], dtype=int)


ProteinPairs: TypeAlias = PairList | AgainstAll


def _row_maxima(matrix: csr_array, by_column: Floats) -> Floats:
    counts, maxima = np.diff(matrix.indptr), np.zeros(matrix.shape[0], by_column.dtype)
    np.maximum.at(maxima, np.arange(len(counts)).repeat(counts), by_column[matrix.indices])
    return maxima.astype(float, copy=False)
