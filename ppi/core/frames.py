"""Small DataFrames, built quickly enough for a call that has a millisecond."""

import functools
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.internals import create_dataframe_from_blocks

TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
# Arrays of equal length, by name. Text is a list or an array of objects, with none missing.
Columns: TypeAlias = dict[str, Any]


def frame_of(columns: Columns) -> pd.DataFrame:
    """Without the checks that would take pandas as long as a lookup."""
    blocks = [(_block(values), np.array([place])) for place, values in enumerate(columns.values())]
    rows = pd.RangeIndex(len(next(iter(columns.values()), ())))
    return create_dataframe_from_blocks(blocks, rows, _header(tuple(columns)).view())


def _block(values: Any) -> Any:
    if isinstance(values, list) or values.dtype == object:
        return pd.arrays.ArrowStringArray(pa.array(values, pa.large_string()), dtype=TEXT)
    return values[None] if isinstance(values, np.ndarray) else values


@functools.lru_cache(maxsize=64)
def _header(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names, dtype=TEXT)
