"""Protein pairs taken together: sums over all that hold a candidate, and weighted rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from ppi.core.runtime import Runtime
from ppi.domains.arrays import (
    Floats,
    Hashes,
    Ints,
    Mask,
    batches,
    distinct,
    map_batches,
    random_hashes,
    sum_by,
)
from ppi.domains.network.domain_pairs import DomainPairs

_ENTRIES_AT_ONCE = 2_000_000
# Pairs of architectures fingerprinted at once.
_BATCH = 1_000_000
_WORTH_MERGING = 4_000_000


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


@dataclass(frozen=True, eq=False)
class Rows:
    """The protein pairs in use. A column is a group of candidates that cannot be told apart."""

    # Rows × columns, of ones. No row or column is empty.
    matrix: csr_array
    # How many interacting and other protein pairs each row stands for.
    positive: Floats
    negative: Floats
    # How many candidates each column stands for.
    multiplicity: Ints
    # For a numerical method, the strength of all of a row's pairs; otherwise NaN.
    strength: Floats

    def merged(self) -> Self:
        """With the rows that have the same columns and strength taken together."""
        row_of, examples = distinct(fingerprints(self.matrix) + self.strength.view(np.uint64))
        totals = sum_by(row_of, self.positive), sum_by(row_of, self.negative)
        return type(self)(
            self.matrix[examples], *totals, self.multiplicity, self.strength[examples]
        )

    @property
    def weight(self) -> Floats:
        return self.positive + self.negative

    @cached_property
    def first_columns(self) -> Ints:
        return self.matrix.indices.take(self.matrix.indptr[:-1])

    @cached_property
    def shortest_first(self) -> Ints:
        """The order in which sparse products are quickest, their loops being predictable."""
        # Bytes are sorted in linear time.
        return np.argsort(np.diff(self.matrix.indptr).clip(max=255).astype(np.uint8), kind="stable")

    def take(self, rows: Ints | Mask, columns: Ints | Mask | slice = slice(None)) -> Self:
        """Some rows, and optionally only some columns, in the order given."""
        matrix, counts = self.matrix[rows][:, columns], (self.positive[rows], self.negative[rows])
        return type(self)(matrix, *counts, self.multiplicity[columns], self.strength[rows])


def fingerprints(matrix: csr_array) -> Hashes:
    """A word for each row that depends only on which columns it has."""
    ones = type(matrix)(
        (np.ones(matrix.nnz, np.uint64), matrix.indices, matrix.indptr), matrix.shape
    )
    return ones @ random_hashes(matrix.shape[1])


def find_architectures(incidence: csr_array) -> tuple[csr_array, Ints]:
    """The distinct sets of domains, and each protein's number among them."""
    architecture_of, examples = distinct(fingerprints(incidence))
    return incidence[examples], architecture_of


def all_pair_rows(
    incidence: csr_array, screens: Mask, self_pairs: Mask, columns: DomainPairs, runtime: Runtime
) -> tuple[csr_array, Floats]:
    """The distinct rows of the pairs of proteins that share a screen, and how many pairs have each.

    Pairs of architectures are fingerprinted by a sparse product, and only one pair for each
    fingerprint is ever expanded into its columns.
    """
    architectures, number = find_architectures(incidence)
    ones = np.ones(len(number), dtype=np.int64)
    of_proteins = csr_array((ones, (np.arange(len(number)), number)))
    ordered_pairs = SumsBetweenGroups(of_proteins, screens, ones)
    diagonal = (2 * self_pairs - 1) @ of_proteins
    left, right = _fingerprint_factors(architectures, columns)

    def tally(batch: slice) -> pd.DataFrame:
        product = (left[batch] @ right[batch.start :].T).tocoo()
        upper = product.col >= product.row
        first, second = product.row[upper] + batch.start, product.col[upper] + batch.start
        pairs, alike = ordered_pairs(first, second), first == second
        pairs[alike] = (pairs[alike] + diagonal[first[alike]]) // 2
        found = {"fingerprint": product.data[upper], "first": first, "second": second}
        return _by_fingerprint([pd.DataFrame(found | {"pairs": pairs}, copy=False)[pairs > 0]])

    work = batches(left.sign() @ np.bincount(right.indices, minlength=right.shape[1]), _BATCH)
    waiting: list[pd.DataFrame] = []
    for part in map_batches("Building rows", tally, work, runtime):
        waiting.append(part)
        # Merged as it goes, so that memory follows the distinct rows and not the pairs.
        if sum(map(len, waiting[1:])) > max(2 * len(waiting[0]), _WORTH_MERGING):
            waiting = [_by_fingerprint(waiting)]
    total = _by_fingerprint(waiting)
    ends = total["first"].to_numpy(), total["second"].to_numpy()
    return columns.held_by(architectures, *ends, runtime), total["pairs"].to_numpy(float)


def _by_fingerprint(tallies: list[pd.DataFrame]) -> pd.DataFrame:
    """The first pair of architectures with each fingerprint, and the protein pairs of all."""
    every = pd.concat(tallies, ignore_index=True)
    row_of, examples = distinct(every["fingerprint"].to_numpy())
    return every.take(examples).assign(pairs=sum_by(row_of, every["pairs"].to_numpy()))


def _fingerprint_factors(incidence: csr_array, columns: DomainPairs) -> tuple[csr_array, csr_array]:
    """L and R such that (L Rᵀ)[i, j] is the fingerprint of the row of proteins i and j."""
    hashes = random_hashes(len(columns))
    has_domain = incidence.astype(np.uint64)
    # Two different domains that both proteins have are summed twice, so once is taken off.
    mixed = columns.first != columns.second
    has_both = columns[mixed].within(incidence).astype(np.uint64)
    excess = has_both.copy()
    excess.data = -hashes[mixed][has_both.indices]
    left = hstack([has_domain @ columns.symmetric(hashes), excess], format="csr")
    return left, hstack([has_domain, has_both], format="csr")
