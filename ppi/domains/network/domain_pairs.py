"""Lists of domain pairs, and which of them a pair of proteins holds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from ppi.core.runtime import Runtime
from ppi.domains.arrays import (
    Ints,
    Mask,
    batches,
    map_batches,
    pair_keys,
    positions,
    symmetric_matrix,
)

# Domain combinations expanded at once: few enough to stay in the processor's cache.
_BATCH = 250_000
_FEW = 5000


def combinations(incidence: csr_array, first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """Each domain of a pair's first protein with each of its second.

    Gives the offsets at which the protein pairs start, and the two domains. Two domains that both
    proteins have come twice, once in each order.
    """
    left = incidence[first]
    right = incidence[np.repeat(second, np.diff(left.indptr))]
    return right.indptr[left.indptr], np.repeat(left.indices, np.diff(right.indptr)), right.indices


def combination_batches(incidence: csr_array, first: Ints, second: Ints) -> list[slice]:
    """Slices of the protein pairs whose combinations are few enough to hold at once."""
    counts = np.diff(incidence.indptr).astype(np.int64)
    return batches(counts[first] * counts[second], _BATCH)


@dataclass(frozen=True, eq=False)
class DomainPairs:
    """Distinct unordered pairs of domains, by id."""

    first: Ints
    second: Ints
    domain_count: int

    @classmethod
    def named(cls, first: pd.Series, second: pd.Series, names: pd.Index) -> "DomainPairs":
        """Sorted, and without the pairs that have a name outside `names`."""
        ends = positions(names, first), positions(names, second)
        keys = np.unique(pair_keys(*ends, len(names))[np.minimum(*ends) >= 0])
        low, high = np.divmod(keys, len(names))
        return cls(low, high, len(names))

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: Ints | Mask) -> "DomainPairs":
        return DomainPairs(self.first[chosen], self.second[chosen], self.domain_count)

    def symmetric(self, values: NDArray[np.generic]) -> csr_array:
        """Domains × domains, with each pair's value on both sides of the diagonal."""
        return symmetric_matrix(self.first, self.second, values, self.domain_count)

    @cached_property
    def _keys(self) -> Ints:
        return pair_keys(self.first, self.second, self.domain_count)

    @cached_property
    def _sorted(self) -> bool:
        return len(self) > 0 and bool((self._keys[1:] > self._keys[:-1]).all())

    @cached_property
    def _index(self) -> pd.Index:
        index = pd.Index(self._keys)
        # pandas fills its hash table on first use, which is not safe once threads share it.
        index.get_indexer([-1])
        return index

    @cached_property
    def _numbers_from_one(self) -> csr_array:
        return self.symmetric(np.arange(1, len(self) + 1, dtype=np.int32))

    def find(self, first: Ints, second: Ints) -> Ints:
        """Where these pairs, in either order, stand in the list, or -1."""
        keys = pair_keys(first, second, self.domain_count)
        # For a lookup's few pairs, to build or even to call the hash table costs more.
        if len(keys) > _FEW or not self._sorted:
            return self._index.get_indexer(keys)
        places = self._keys.searchsorted(keys).clip(max=len(self) - 1)
        return np.where(self._keys[places] == keys, places, -1)

    def partners_of(self, domain: int) -> tuple[Ints, Ints]:
        """The domains that are paired with this one, and where those pairs stand in the list."""
        numbers = self._numbers_from_one
        start, stop = numbers.indptr[domain : domain + 2]
        return numbers.indices[start:stop], numbers.data[start:stop] - 1

    def held_by(
        self, incidence: csr_array, first: Ints, second: Ints, runtime: Runtime | None = None
    ) -> csr_array:
        """Protein pairs × these domain pairs: 1.0 where the protein pair holds the domain pair."""

        def held(batch: slice) -> csr_array:
            offsets, *domains = combinations(incidence, first[batch], second[batch])
            numbers = self.find(*domains).astype(np.int32)
            found = np.flatnonzero(numbers >= 0)
            starts = found.searchsorted(offsets).astype(np.int32)
            entries = np.ones(len(found), dtype=bool), numbers[found], starts
            matrix = csr_array(entries, shape=(len(offsets) - 1, len(self)))
            matrix.sum_duplicates()
            return matrix

        work = combination_batches(incidence, first, second)
        parts = list(map_batches("Finding domain pairs", held, work, runtime))
        return vstack(parts, format="csr").astype(np.float64)

    def within(self, incidence: csr_array) -> csr_array:
        """Proteins × these domain pairs: 1.0 where the protein has both domains itself."""
        proteins = np.arange(incidence.shape[0])
        return self.held_by(incidence, proteins, proteins)
