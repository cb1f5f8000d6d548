"""Chosen or random entries of sparse products that are too large to form."""

from collections.abc import Sequence
from functools import reduce
from operator import matmul

import numpy as np
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints, Mask, batches

# Entries of the dense rows that are held at once.
_SCRATCH = 2_000_000


def scaled(
    matrix: csr_array, rows: Floats | Mask | None = None, columns: Floats | Mask | None = None
) -> csr_array:
    """A copy with each row and each column multiplied by its factor, and no stored zeros."""
    result = matrix.copy()
    if rows is not None:
        result.data *= np.repeat(rows, np.diff(matrix.indptr))
    if columns is not None:
        result.data *= columns[matrix.indices]
    result.eliminate_zeros()
    return result


def one_row(columns: Ints, width: int) -> csr_array:
    """With a 1 in each of these columns."""
    return csr_array((np.ones(len(columns)), columns, [0, len(columns)]), shape=(1, width))


def paired_dots(far: Sequence[csr_array], near: csr_array, left: Ints, right: Ints) -> Floats:
    """Row `left[k]` of the product of `far`, times row `right[k]` of `near`, for each k.

    A row of the product is formed once for all its pairs, so a pair costs its row of `near`.
    """
    lengths = np.diff(near.indptr)[right]
    wanted = np.flatnonzero((lengths > 0) & (np.diff(far[0].indptr) > 0)[left])
    wanted = wanted[np.argsort(left[wanted], kind="stable")]
    dots, width = np.zeros(len(left), np.result_type(far[0].dtype, float)), near.shape[1]
    if not len(wanted):
        return dots
    costs = lengths[wanted] + width * (np.diff(left[wanted], prepend=-1) > 0)
    scratch = np.zeros(min(costs.sum(), _SCRATCH) + 2 * width, dots.dtype)
    for batch in batches(costs, _SCRATCH):
        pairs = wanted[batch]
        is_new = np.diff(left[pairs], prepend=-1) > 0
        formed = reduce(matmul, far[1:], far[0][left[pairs[is_new]]])
        filled = _flat_indices(formed, np.arange(formed.shape[0]))
        scratch[filled] = formed.data
        rows = near[right[pairs]]
        lookups = rows.data, _flat_indices(rows, np.cumsum(is_new) - 1), rows.indptr
        dots[pairs] = csr_array(lookups, shape=(len(pairs), len(scratch))) @ scratch
        scratch[filled] = 0
    return dots


def draw_entries(
    start: Mask,
    matrices: Sequence[csr_array],
    end: Mask,
    count: int,
    random: np.random.Generator,
) -> tuple[Ints, Ints, float]:
    """Rows and columns of diag(start) · Π matrices · diag(end), drawn in proportion to its entries,
    and the sum of those entries. Nothing is drawn if that is 0."""
    ahead = [end.astype(float)]
    for matrix in reversed(matrices):
        ahead.insert(0, matrix @ ahead[0])
    mass = start * ahead[0]
    if not mass.any():
        return np.zeros(0, dtype=int), np.zeros(0, dtype=int), 0.0
    rows = places = random.choice(len(mass), count, p=mass / mass.sum())
    for matrix, onward in zip(matrices, ahead[1:], strict=True):
        passed = np.append(0, np.cumsum(matrix.data * onward[matrix.indices]))
        low, high = passed[matrix.indptr[places]], passed[matrix.indptr[places + 1]]
        entries = np.searchsorted(passed, random.uniform(low, high), side="right") - 1
        places = matrix.indices[entries.clip(max=matrix.nnz - 1)]
    return rows, places, float(mass.sum())


def _flat_indices(matrix: csr_array, scratch_rows: Ints) -> Ints:
    offsets = (scratch_rows * matrix.shape[1]).astype(matrix.indices.dtype)
    return matrix.indices + np.repeat(offsets, np.diff(matrix.indptr))
