"""Between DataFrames and plain arrays, which is what a lookup has time for."""

import functools
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.api.internals import create_dataframe_from_blocks

from ppi.domains.arrays import positions

Texts: TypeAlias = NDArray[np.object_]

_TEXT = pd.StringDtype("pyarrow", na_value=np.nan)


def aligned_texts(table: pd.DataFrame | None, key: str, column: str, ids: pd.Index) -> Texts:
    """A column of an optional table in the order of the ids, with "" for what it lacks."""
    if table is None or column not in table:
        return np.full(len(ids), "", dtype=object)
    texts = np.append(table[column].fillna("").to_numpy(object), "")
    return texts[positions(pd.Index(table[key]), ids)]


def frame_of(columns: Mapping[str, Any]) -> pd.DataFrame:
    """From columns of equal length, without the checks that take pandas as long as a lookup.

    Lists and arrays of objects become text columns, also when they are empty.
    """
    blocks = [(_block(values), np.array([place])) for place, values in enumerate(columns.values())]
    rows = pd.RangeIndex(len(next(iter(columns.values()), ())))
    return create_dataframe_from_blocks(blocks, rows, _header(tuple(columns)).view())


def _block(values: Any) -> Any:
    if isinstance(values, list) or values.dtype == object:
        return pd.arrays.ArrowStringArray(pa.array(values, pa.large_string()), dtype=_TEXT)
    return values[None] if isinstance(values, np.ndarray) else values


@functools.lru_cache(maxsize=64)
def _header(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names, dtype=_TEXT)
