"""The candidate domain pairs, and sums over all the protein pairs that hold each, unlisted."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Ints, map_batches, pair_keys
from ppi.domains.network.domain_pairs import DomainPairs, combination_batches, combinations


def find_candidates(
    incidence: csr_array, first: Ints, second: Ints, runtime: Runtime
) -> DomainPairs:
    """The domain pairs that these protein pairs hold, sorted, with `first <= second`."""
    domain_count = incidence.shape[1]

    def keys_of(batch: slice) -> Ints:
        _, left, right = combinations(incidence, first[batch], second[batch])
        return _sorted_distinct(pair_keys(left, right, domain_count))

    work = combination_batches(incidence, first, second)
    keys = list(map_batches("Finding candidates", keys_of, work, runtime))
    return pairs_of_keys(keys, domain_count)


def pairs_of_keys(keys: list[Ints], domain_count: int) -> DomainPairs:
    """The distinct domain pairs that these `pair_keys` stand for, sorted."""
    low, high = np.divmod(_sorted_distinct(np.concatenate(keys)), domain_count)
    return DomainPairs(low.astype(np.int32), high.astype(np.int32), domain_count)


def _sorted_distinct(keys: Ints) -> Ints:
    """Several times quicker than np.unique, which hashes before it sorts."""
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=-1) > 0]


@dataclass(frozen=True, eq=False)
class AllPairs:
    """Every unordered pair of some proteins, as a closed form rather than a list."""

    candidates: DomainPairs
    incidence: csr_array
    # `candidates.within(incidence)`
    within: csr_array
    self_pairs: bool

    def twice_sum(self, weights: NDArray[Any]) -> NDArray[Any]:
        """For each candidate, 2 Σ wᵢwⱼ over the protein pairs that hold it.

        It is left doubled so that it is exact in wrapping integers too.
        """
        by_domain = self.incidence.astype(weights.dtype).T @ weights
        within = self.within.astype(weights.dtype).T
        both, squares = within @ weights, within @ weights**2
        ordered = by_domain[self.candidates.first] * by_domain[self.candidates.second]
        # Two proteins that each have both domains were counted in both orders.
        unordered = 2 * ordered - (both**2 - squares)
        return unordered if self.self_pairs else unordered - 2 * squares
