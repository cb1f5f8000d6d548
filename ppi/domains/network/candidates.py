"""Sums over all the protein pairs that hold each candidate, without listing those pairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ppi.domains.arrays import Ints, Mask, batches, distinct, random_hashes
from ppi.domains.network.domain_pairs import DomainPairs

_ENTRIES_AT_ONCE = 2_000_000


class SumsBetweenGroups:
    """Σ wᵢwⱼ over the proteins i of one group and j of another that share a screen, i = j included.

    `groups` is proteins × groups, and `screens` is proteins × screens. Proteins of the same screens
    are summed first, so that no protein pair is listed. It is exact in wrapping integers too.
    """

    def __init__(self, groups: csr_array, screens: Mask, weights: NDArray[Any]) -> None:
        kind, examples = distinct(screens @ random_hashes(screens.shape[1]))
        of_kind = csr_array((weights, (np.arange(len(kind)), kind)))
        self._by_kind = groups.astype(weights.dtype).T.tocsr() @ of_kind
        self._reached = self._by_kind @ (screens[examples] @ screens[examples].T)

    def __call__(self, first: Ints, second: Ints) -> NDArray[Any]:
        sums = []
        for batch in batches(np.diff(self._by_kind.indptr)[first], _ENTRIES_AT_ONCE):
            terms = self._by_kind[first[batch]]
            terms.data *= self._reached[second[batch].repeat(np.diff(terms.indptr)), terms.indices]
            sums.append(terms @ np.ones(terms.shape[1], terms.dtype))
        return np.concatenate(sums)


@dataclass(frozen=True, eq=False)
class AllPairs:
    """Every unordered pair of proteins that share a screen, as a closed form rather than a list."""

    candidates: DomainPairs
    incidence: csr_array
    # `candidates.within(incidence)`
    within: csr_array
    # Whether a protein pairs with itself: for all of them, or for each.
    self_pairs: bool | Mask
    # Proteins × screens. Without it, all are in one.
    screens: Mask | None = None

    def twice_sum(self, weights: NDArray[Any]) -> NDArray[Any]:
        """For each candidate, 2 Σ wᵢwⱼ over the protein pairs that hold it.

        It is left doubled so that it is exact in wrapping integers too.
        """
        screens = np.ones((len(weights), 1), bool) if self.screens is None else self.screens
        by_domain = SumsBetweenGroups(self.incidence, screens, weights)
        sums = 2 * by_domain(self.candidates.first, self.candidates.second)
        # Two proteins that each have both domains were counted in both orders.
        fused = np.unique(self.within.indices)
        within, each = self.within[:, fused].astype(weights.dtype), np.arange(len(fused))
        sums[fused] -= SumsBetweenGroups(within, screens, weights)(each, each)
        squares = weights**2 * screens.any(axis=1)
        sums[fused] += within.T @ (2 * squares * self.self_pairs - squares)
        return sums
