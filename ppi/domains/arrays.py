"""Array types, and the few array idioms that this package repeats."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ppi.core.runtime import Runtime, thread_map

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Item = TypeVar("Item")
Output = TypeVar("Output")
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Hashes: TypeAlias = NDArray[np.uint64]
Texts: TypeAlias = NDArray[np.object_]


class Aligned:
    """For a dataclass of equally long arrays, which are indexed and joined together."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, chosen: Ints | Mask) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))


def positions(names: pd.Index, wanted: Any) -> Ints:
    """Where each wanted name stands among `names`, or -1. Unlike pandas, it boxes no string."""
    found = pc.index_in(pa.array(wanted, pa.large_string()), pa.array(names, pa.large_string()))
    return found.fill_null(-1).to_numpy().astype(np.int32)


def aligned_texts(table: pd.DataFrame | None, key: str, column: str, ids: pd.Index) -> Texts:
    """A column of an optional table in the order of the ids, with "" for what it lacks."""
    if table is None or column not in table:
        return np.full(len(ids), "", dtype=object)
    texts = np.append(table[column].fillna("").to_numpy(object), "")
    return texts[positions(pd.Index(table[key]), ids)]


def residues(places: Ints) -> pd.arrays.IntegerArray:
    """A column of positions counted from 1, in which 0 becomes a missing value."""
    return pd.arrays.IntegerArray(places, places == 0)


def rows(*columns: np.ndarray) -> zip[tuple[Any, ...]]:
    """Plain values, which a loop reads several times as fast as NumPy's scalars."""
    return zip(*[column.tolist() for column in columns], strict=True)


def distinct(keys: NDArray[Any]) -> tuple[Ints, Ints]:
    """Each key's number, counted in order of first appearance, and where each first appears."""
    numbers = pd.factorize(keys)[0]
    return numbers, np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))


def sorted_once(keys: Ints) -> Ints:
    """`np.unique`, which hashes integers and is several times as slow. It sorts `keys` in place."""
    keys.sort()
    return np.append(keys[:1], keys[1:][keys[1:] != keys[:-1]])


def entries_of(matrix: csr_array, rows: Ints) -> tuple[Ints, Ints]:
    """For each entry of these rows: its row's place among them, and its place in the matrix."""
    return ranges(matrix.indptr[rows], matrix.indptr[rows + 1])


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """For each number in these ranges: its range's place among them, and the number."""
    counts = stops - starts
    place = np.arange(len(starts)).repeat(counts)
    return place, np.arange(len(place)) + (stops - counts.cumsum())[place]


def symmetric_matrix(first: Ints, second: Ints, values: NDArray[Any], size: int) -> csr_array:
    """Each distinct pair's value on both sides of the diagonal. A row's entries are in order only
    if the pairs are: to sort them would take longer than all the rest."""
    from scipy.sparse import coo_array

    mixed = first != second
    rows = np.concatenate([second[mixed], first], dtype=np.int32)
    columns = np.concatenate([first[mixed], second], dtype=np.int32)
    entries = coo_array((np.concatenate([values[mixed], values]), (rows, columns)), (size, size))
    entries.has_canonical_format = True
    return entries.tocsr()


def sum_by(groups: Ints, values: NDArray[Any], count: int = 0) -> Floats:
    """The total of the values in each of at least `count` groups."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def pair_keys(first: Ints, second: Ints, count: int) -> Ints:
    """One sortable integer for each unordered pair of `count` things; `divmod` undoes it."""
    return np.minimum(first, second).astype(np.int64) * count + np.maximum(first, second)


def random_hashes(count: int, seed: int = 0) -> Hashes:
    """A random word for each of `count` things. Their wrapping sum fingerprints a set."""
    return np.random.PCG64(seed).random_raw(count)


def batches(costs: NDArray[Any], budget: float) -> list[slice]:
    """Consecutive slices that cover the items and cost about `budget` each; at least one."""
    spent = np.cumsum(costs) - costs
    cuts = np.flatnonzero(np.diff(spent // budget)) + 1
    return [slice(start, stop) for start, stop in pairwise([0, *cuts.tolist(), len(costs)])]


def map_on_cores(function: Callable[[Item], Output], items: Sequence[Item]) -> Iterator[Output]:
    """`thread_map`, without the cost of starting threads for a single item."""
    return thread_map(function, items) if len(items) > 1 else map(function, items)


def map_batches(
    stage: str, function: Callable[[slice], Output], work: list[slice], runtime: Runtime | None
) -> Iterator[Output]:
    """In order, on this machine's cores, with a progress step for each batch."""
    for batch, output in zip(work, map_on_cores(function, work), strict=True):
        if runtime:
            runtime.step(stage, batch.stop, work[-1].stop)
        yield output
