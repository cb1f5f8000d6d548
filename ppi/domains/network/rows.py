"""Weighted rows: protein pairs that hold the same candidates, taken together."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack, vstack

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

# Pairs of architectures fingerprinted at once.
_BATCH = 1_000_000
_WORTH_MERGING = 4_000_000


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

    @classmethod
    def summed(cls, parts: Sequence[Self]) -> Self:
        """The rows of several screens over the same columns, with those that are alike merged."""
        if len(parts) == 1:
            return parts[0]
        positive, negative, strength = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("positive", "negative", "strength")
        )
        matrix = vstack([part.matrix for part in parts], format="csr")
        return cls(matrix, positive, negative, parts[0].multiplicity, strength).merged()

    def merged(self) -> Self:
        levels = np.unique(self.strength, return_inverse=True)[1]
        keys = fingerprints(self.matrix) + random_hashes(len(levels), seed=1)[levels]
        row_of, examples = distinct(keys)
        totals = sum_by(row_of, self.positive), sum_by(row_of, self.negative)
        return type(self)(
            self.matrix[examples], *totals, self.multiplicity, self.strength[examples]
        )

    @property
    def weight(self) -> Floats:
        return self.positive + self.negative

    @cached_property
    def shortest_first(self) -> Ints:
        """The order in which sparse products are quickest, their loops being predictable."""
        return np.argsort(np.diff(self.matrix.indptr), kind="stable")

    def take(self, rows: Ints | Mask, columns: Ints | Mask | None = None) -> Self:
        """Some rows, and optionally only some columns, in the order given."""
        taken = dataclasses.replace(
            self,
            matrix=self.matrix[rows],
            positive=self.positive[rows],
            negative=self.negative[rows],
            strength=self.strength[rows],
        )
        if columns is None:
            return taken
        return dataclasses.replace(
            taken, matrix=taken.matrix[:, columns], multiplicity=self.multiplicity[columns]
        )


def fingerprints(matrix: csr_array, seed: int = 0) -> Hashes:
    """A word for each row that depends only on which columns it has."""
    return matrix.astype(np.uint64) @ random_hashes(matrix.shape[1], seed)


def listed_rows(held: csr_array, positive: Mask, strength: Floats, multiplicity: Ints) -> Rows:
    """Rows for listed protein pairs, given the columns that each holds."""
    every = Rows(held, positive.astype(float), (~positive).astype(float), multiplicity, strength)
    return every.take(np.diff(held.indptr) > 0).merged()


def find_architectures(incidence: csr_array) -> tuple[csr_array, Ints]:
    """The distinct sets of domains, and how many proteins have each."""
    architecture_of, examples = distinct(fingerprints(incidence))
    return incidence[examples], np.bincount(architecture_of)


def all_pair_rows(
    architectures: csr_array,
    sizes: Ints,
    self_pairs: bool,
    columns: DomainPairs,
    multiplicity: Ints,
    interactions: csr_array,
    runtime: Runtime,
) -> Rows:
    """Rows for every pair of some proteins. `interactions` × columns are the positive pairs.

    Pairs of architectures are fingerprinted by a sparse product, and only one pair for each
    fingerprint is ever expanded into its columns.
    """
    left, right = _fingerprint_factors(architectures, columns)

    def tally(batch: slice) -> _Tally:
        product = (left[batch] @ right[batch.start :].T).tocoo()
        upper = product.col >= product.row
        first, second = product.row[upper] + batch.start, product.col[upper] + batch.start
        pairs = sizes[first] * sizes[second]
        alike = first == second
        pairs[alike] = (pairs[alike] + sizes[first[alike]] * (1 if self_pairs else -1)) // 2
        found = _Tally(product.data[upper], first, second, pairs.astype(np.float64))
        return found[pairs > 0].merged()

    holders = np.bincount(right.indices, minlength=right.shape[1]).astype(np.float64)
    products = csr_array((holders[left.indices], left.indices, left.indptr)).sum(axis=1)
    total = _merge_all(map_batches("Building rows", tally, batches(products, _BATCH), runtime))
    counts = pd.Series(fingerprints(interactions)).value_counts(sort=False)
    positive = counts.reindex(total.fingerprint, fill_value=0).to_numpy(float)
    return Rows(
        columns.held_by(architectures, total.first, total.second, runtime),
        positive,
        total.pairs - positive,
        multiplicity,
        np.broadcast_to(np.nan, len(positive)),
    )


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


@dataclass(frozen=True, eq=False)
class _Tally:
    """Rows by fingerprint, each with one pair of architectures that has it."""

    fingerprint: Hashes
    first: Ints
    second: Ints
    pairs: Floats

    def __getitem__(self, chosen: Ints | Mask) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))

    def merged(self) -> Self:
        """In order of first appearance. Each must stand for some pair."""
        order = _stable_order(self.fingerprint)
        ordered = self.fingerprint[order]
        starts = np.flatnonzero(np.diff(ordered, prepend=~ordered[:1]))
        totals = np.zeros(len(order))
        totals[order[starts]] = np.add.reduceat(self.pairs[order], starts)
        return dataclasses.replace(self, pairs=totals)[np.flatnonzero(totals > 0)]


def _stable_order(hashes: Hashes) -> Ints:
    """A plain sort is several times quicker than an argsort or a hash table, so the places ride in
    the hashes' low bits. That leaves only a few out of order."""
    low = np.uint64(2 ** len(hashes).bit_length() - 1)
    packed = np.sort(hashes & ~low | np.arange(len(hashes), dtype=np.uint64))
    nearly = (packed & low).view(np.int64)
    return nearly[np.argsort(hashes[nearly], kind="stable")]


def _merge_all(tallies: Iterable[_Tally]) -> _Tally:
    """Merges as it goes, so that memory follows the distinct rows and not the pairs."""
    waiting: list[_Tally] = []
    for tally in tallies:
        sizes = [len(part.pairs) for part in waiting]
        if sizes and sum(sizes[1:]) > max(2 * sizes[0], _WORTH_MERGING):
            waiting = [_Tally.joined(waiting).merged()]
        waiting.append(tally)
    return _Tally.joined(waiting).merged() if len(waiting) > 1 else waiting[0]
