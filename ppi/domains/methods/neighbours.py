"""Each protein's few nearest neighbours, and such matrices as tables."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Ints, batches, map_batches, positions
from ppi.domains.products import scaled

# Sharing a partner of a greater degree says next to nothing, and costs its degree squared.
_LARGEST_SHARED_HUB = 1000
_ENTRIES_AT_ONCE = 1_000_000
_NEGLIGIBLE = 1e-9


def closest(outward: csr_array, onward: csr_array, count: int, runtime: Runtime) -> csr_array:
    """For each protein, its `count` largest sums over the paths of two steps to another. Of equals
    at the cut, none is kept."""
    onward = scaled(onward, np.diff(onward.indptr) <= _LARGEST_SHARED_HUB)

    def of_batch(batch: slice) -> csr_array:
        # In single precision, sums that differ only by their order are equal.
        sums = (outward[batch] @ onward).astype(np.float32)
        lengths = np.diff(sums.indptr)
        sums.data[sums.indices == np.arange(batch.start, batch.stop).repeat(lengths)] = 0
        for row in np.flatnonzero(lengths > count):
            values = sums.data[sums.indptr[row] : sums.indptr[row + 1]]
            values *= values > np.partition(values, -count - 1)[-count - 1]
        sums.eliminate_zeros()
        return sums.sorted_indices()

    work = batches(outward.sign() @ np.diff(onward.indptr), _ENTRIES_AT_ONCE)
    parts = map_batches("Comparing proteins' partners", of_batch, work, runtime)
    return vstack(list(parts), format="csr")


def largest_in_rows(
    stage: str,
    block_of: Callable[[slice], NDArray[Any]],
    rows: Ints,
    columns: Ints,
    count: int,
    size: int,
    runtime: Runtime | None,
) -> csr_array:
    """`size` × `size`, with each row's `count` entries of greatest absolute value. `block_of` gives
    a slice of `rows`, dense over `columns`."""
    count = min(count, len(columns))

    def of_batch(batch: slice) -> tuple[Ints, NDArray[Any]]:
        block = block_of(batch)
        places = np.argpartition(-np.abs(block), count - 1)[:, :count]
        return columns[places], np.take_along_axis(block, places, axis=1)

    work = batches(np.full(len(rows), len(columns)), _ENTRIES_AT_ONCE)
    parts = zip(*map_batches(stage, of_batch, work, runtime), strict=True)
    places, values = (np.concatenate(part).ravel() for part in parts)
    kept = np.abs(values) >= _NEGLIGIBLE
    ends = np.array([rows.repeat(count), places], dtype=np.int32)[:, kept]
    return csr_array((values[kept], ends), shape=(size, size))


def to_table(matrix: csr_array, names: pd.Index) -> pd.DataFrame:
    """The entries of a square matrix, whose rows and columns have these sorted names."""
    entries = matrix.sorted_indices().tocoo()
    return pd.DataFrame(
        {
            "row": pd.Categorical.from_codes(entries.row, names),
            "column": pd.Categorical.from_codes(entries.col, names),
            "value": entries.data.astype(np.float32),
        }
    )


def from_table(table: pd.DataFrame, names: pd.Index) -> csr_array:
    """There may be more names than the table was made with."""
    rows, columns = ids_of(table["row"], names), ids_of(table["column"], names)
    if rows.min(initial=0) < 0 or columns.min(initial=0) < 0 or (rows[1:] < rows[:-1]).any():
        raise ValueError("a stored matrix does not go by the model's names, in order")
    starts = rows.searchsorted(np.arange(len(names) + 1, dtype=np.int32)).astype(np.int32)
    return csr_array((table["value"].to_numpy(float), columns, starts), shape=(len(names),) * 2)


def ids_of(column: pd.Series, names: pd.Index) -> Ints:
    """Where each of a categorical column's names stands among `names`, or -1."""
    values = column.astype("category").array
    return positions(names, values.categories).take(values.codes)
