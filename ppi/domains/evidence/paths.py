"""Paths from protein to protein through sparse matrices, and walking them from one end."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints

# Gathering costs this many times more for each entry than a pass over the whole matrix.
_GATHER_COST = 6


class Step:
    """A matrix, whose transpose is built once and only if it is walked backwards."""

    def __init__(self, forward: csr_array, symmetric: bool = False) -> None:
        self.forward = forward
        self._reversed = self if symmetric else None

    def reversed(self) -> "Step":
        if self._reversed is None:
            self._reversed = Step(self.forward.T.tocsr())
        return self._reversed


@dataclass(frozen=True, eq=False)
class Path:
    """The matrix far₁ ⋯ farₙ · nearᵀ, plus its transpose unless it is symmetric already."""

    far: tuple[Step, ...]
    near: Step
    symmetric: bool = False

    def directions(self) -> list[list[Step]]:
        """The steps of each way through."""
        outward = [*self.far, self.near.reversed()]
        if self.symmetric:
            return [outward]
        return [outward, [self.near, *(step.reversed() for step in reversed(self.far))]]


def row_of(matrix: csr_array, row: int) -> tuple[Ints, Floats]:
    start, stop = matrix.indptr[row : row + 2]
    return matrix.indices[start:stop], matrix.data[start:stop]


def walk(places: Ints, weights: Floats, steps: Sequence[Step]) -> Floats | float:
    """A sparse vector times the steps, dense."""
    if not len(places):
        return 0.0
    for step in steps[:-1]:
        reached = _row_sum(step.forward, places, weights)
        places = np.flatnonzero(reached > 0)
        weights = reached[places]
    return _row_sum(steps[-1].forward, places, weights)


def _row_sum(matrix: csr_array, rows: Ints, weights: Floats) -> Floats:
    """A weighted sum of some rows, dense. For a few, it is far quicker than scipy's indexing."""
    starts = matrix.indptr[rows]
    lengths = matrix.indptr[rows + 1] - starts
    total = lengths.sum()
    if total * _GATHER_COST > matrix.nnz:
        return np.bincount(rows, weights, matrix.shape[0]) @ matrix
    entries = np.repeat(starts + lengths - lengths.cumsum(), lengths) + np.arange(total)
    values = matrix.data[entries] * np.repeat(weights, lengths)
    return np.bincount(matrix.indices[entries], values, matrix.shape[1])
