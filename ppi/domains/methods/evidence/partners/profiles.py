"""Features of protein pairs as dot products of the two proteins' profiles.

A feature is declared once, and worked out here for a list of pairs or for rows × columns.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints, batches, entries_of, sum_by
from ppi.domains.products import paired_dots

# Dense or sparse matrices by name, with a row for each of some proteins. One that is absent is 0.
Profiles: TypeAlias = Mapping[str, Any]
# Rows, columns and values of a sparse matrix.
Entries: TypeAlias = tuple[Ints, Ints, Floats]
_CELLS_AT_ONCE = 500_000


class Feature(NamedTuple):
    """F = left · middle · rightᵀ, where the three name profiles, and the middle is symmetric."""

    cause: str
    left: str
    right: str
    symmetric: bool = False
    middle: str | None = None

    @property
    def directions(self) -> tuple[bool, ...]:
        """For each way in which it is taken, whether that is backwards, as F[j, i]."""
        return (False,) if self.symmetric else (False, True)


@dataclass(frozen=True, eq=False)
class PairList:
    profiles: Profiles
    first: Ints
    second: Ints
    _values: dict[tuple[Feature, bool], Floats] = field(default_factory=dict)

    def values(self, feature: Feature, backwards: bool) -> Floats:
        key = feature, backwards and not feature.symmetric
        if key not in self._values:
            self._values[key] = self._dot_products(*key)
        return self._values[key]

    def _dot_products(self, feature: Feature, backwards: bool) -> Floats:
        left, right = self.profiles[feature.left], self.profiles[feature.right]
        first, second = (self.second, self.first) if backwards else (self.first, self.second)
        if isinstance(left, np.ndarray):
            return dense_dots(left, right, first, second)
        if feature.symmetric:
            # A pair costs its row of `left`, so take the shorter.
            lengths = np.diff(left.indptr)
            swap = lengths[first] > lengths[second]
            first, second = np.where(swap, second, first), np.where(swap, first, second)
        middle = [self.profiles[feature.middle]] if feature.middle else []
        return paired_dots([right, *middle], left, second, first)


@dataclass(frozen=True, eq=False)
class Columns:
    """Some proteins, whose profiles are transposed once to be multiplied by many rows."""

    profiles: Profiles
    ids: Ints
    _transposed: dict[str, Any] = field(default_factory=dict)

    def values(
        self, feature: Feature, backwards: bool, ours: Profiles, rows: Ints
    ) -> Floats | Entries | None:
        """These rows of `ours` × the columns. None stands for all 0, and a sparse feature gives
        only its positive entries."""
        near, far = (feature.right, feature.left) if backwards else (feature.left, feature.right)
        if (left := ours.get(near)) is None:
            return None
        if isinstance(left, np.ndarray):
            # One row is a lookup, in which BLAS's threads would compete with a server's.
            if len(rows) == 1:
                return np.einsum("ir,rj", left[rows], self._transpose(far))
            return np.dot(left[rows], self._transpose(far))
        row, entries = entries_of(left, rows)
        if not len(entries):
            return None
        found = row, left.indices[entries], left.data[entries]
        if feature.middle:
            found = _product(found, self.profiles[feature.middle], len(rows))
        return _product(found, self._transpose(far), len(rows))

    def _transpose(self, name: str) -> Any:
        if name not in self._transposed:
            matrix = self.profiles[name][self.ids].T
            dense = isinstance(matrix, np.ndarray)
            self._transposed[name] = matrix.copy() if dense else matrix.tocsr()
        return self._transposed[name]


def dense_dots(left: Floats, right: Floats, first: Ints, second: Ints) -> Floats:
    """left[first[k]] · right[second[k]] for each k."""
    work = batches(np.full(len(first), left.shape[1]), _CELLS_AT_ONCE)
    return np.concatenate([np.einsum("pr,pr->p", left[first[b]], right[second[b]]) for b in work])


def _product(left: Entries, right: csr_array, height: int) -> Entries:
    """The positive entries of left · right. For one row, scipy's checks alone would take several
    times as long."""
    (row, column, values), width = left, right.shape[1]
    term, entries = entries_of(right, column)
    cells = right.indices.take(entries) + (row * width).take(term)
    sums = sum_by(cells, right.data.take(entries) * values.take(term), height * width)
    cells = np.flatnonzero(sums > 0)
    row = cells // width
    return row, cells - row * width, sums[cells]
