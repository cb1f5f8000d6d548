"""Lists of domain pairs, and which of them a pair of proteins holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from ppi.core.runtime import Runtime
from ppi.domains.arrays import (
    Ints,
    Mask,
    batches,
    entries_of,
    map_batches,
    pair_keys,
    sorted_once,
    symmetric_matrix,
)

# Domain combinations expanded at once: few enough to stay in the processor's cache.
_BATCH = 250_000


def combinations(incidence: csr_array, first: Ints, second: Ints) -> Iterator[tuple[Ints, ...]]:
    """Each domain of a pair's first protein with each of its second: the pair's place and the two
    domains, in order. They come in parts, since even one pair can have millions.

    Two domains that both proteins have come twice, once in each order.
    """
    left = incidence[first]
    pair = np.arange(len(first), dtype=np.int32).repeat(np.diff(left.indptr))
    partner = second[pair]
    counts = np.diff(incidence.indptr)[partner]
    for part in batches(counts, 2 * _BATCH):
        ours = pair[part].repeat(counts[part]), left.indices[part].repeat(counts[part])
        yield *ours, incidence[partner[part]].indices


def combination_batches(incidence: csr_array, first: Ints, second: Ints) -> list[slice]:
    """Slices of the protein pairs whose combinations are few enough to hold at once."""
    counts = np.diff(incidence.indptr).astype(np.int64)
    return batches(counts[first] * counts[second], _BATCH)


@dataclass(frozen=True, eq=False)
class DomainPairs:
    """Distinct unordered pairs of domains, by id. It serves for pairs of proteins too."""

    first: Ints
    second: Ints
    domain_count: int

    @classmethod
    def of_keys(cls, keys: list[Ints], domain_count: int) -> "DomainPairs":
        """The distinct pairs that these `pair_keys` stand for, sorted, with `first <= second`."""
        low, high = np.divmod(sorted_once(np.concatenate(keys)), domain_count)
        return cls(low.astype(np.int32), high.astype(np.int32), domain_count)

    @classmethod
    def held_by_any(
        cls, incidence: csr_array, first: Ints, second: Ints, runtime: Runtime
    ) -> "DomainPairs":
        """Those that these protein pairs hold, sorted."""
        count = incidence.shape[1]

        def keys_of(batch: slice) -> Ints:
            parts = combinations(incidence, first[batch], second[batch])
            return sorted_once(np.concatenate([pair_keys(a, b, count) for _, a, b in parts]))

        work = combination_batches(incidence, first, second)
        return cls.of_keys(list(map_batches("Finding candidates", keys_of, work, runtime)), count)

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: Ints | Mask) -> "DomainPairs":
        return DomainPairs(self.first[chosen], self.second[chosen], self.domain_count)

    def symmetric(self, values: NDArray[np.generic]) -> csr_array:
        """Domains × domains, with each pair's value on both sides of the diagonal."""
        return symmetric_matrix(self.first, self.second, values, self.domain_count)

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        """The sorted keys and their places. A last key, above all others, has the place -1."""
        keys = pair_keys(self.first, self.second, self.domain_count)
        order = keys.argsort(kind="stable").astype(np.int32)
        return np.append(keys[order], self.domain_count**2), np.append(order, np.int32(-1))

    @cached_property
    def numbers_from_one(self) -> csr_array:
        return self.symmetric(np.arange(1, len(self) + 1, dtype=np.int32))

    def find(self, first: Ints, second: Ints) -> Ints:
        """Where these pairs, in either order, stand in the list, or -1."""
        (keys, places), wanted = self._index, pair_keys(first, second, self.domain_count)
        # Searched in order, the keys stay in the processor's cache: up to seven times as fast.
        order, nearest = wanted.argsort(), np.empty(len(wanted), dtype=int)
        nearest[order] = keys.searchsorted(wanted[order])
        return np.where(keys[nearest] == wanted, places[nearest], -1)

    def partners_of(self, domain: int) -> tuple[Ints, Ints]:
        """The domains that are paired with this one, and where those pairs stand in the list."""
        return self.with_any(np.array([domain]))[1:]

    def with_any(self, domains: Ints) -> tuple[Ints, Ints, Ints]:
        """For each pair that has one of these domains: that one's place among them, the other
        domain, and where the pair stands in the list."""
        numbers = self.numbers_from_one
        place, entries = entries_of(numbers, domains)
        return place, numbers.indices[entries], numbers.data[entries] - 1

    def held_by(
        self, incidence: csr_array, first: Ints, second: Ints, runtime: Runtime | None = None
    ) -> csr_array:
        """Protein pairs × these domain pairs: 1.0 where the protein pair holds the domain pair."""

        def held(batch: slice) -> csr_array:
            rows, columns, height = [], [], batch.stop - batch.start
            for pair, *domains in combinations(incidence, first[batch], second[batch]):
                found = np.flatnonzero((numbers := self.find(*domains)) >= 0)
                rows.append(pair[found])
                columns.append(numbers[found])
            ends = np.concatenate(rows), np.concatenate(columns)
            return csr_array((np.ones(len(ends[0]), dtype=bool), ends), shape=(height, len(self)))

        work = combination_batches(incidence, first, second)
        parts = list(map_batches("Finding domain pairs", held, work, runtime))
        return vstack(parts, format="csr").astype(np.float64)

    def within(self, incidence: csr_array) -> csr_array:
        """Proteins × these domain pairs: 1.0 where the protein has both domains itself."""
        proteins = np.arange(incidence.shape[0])
        return self.held_by(incidence, proteins, proteins)
