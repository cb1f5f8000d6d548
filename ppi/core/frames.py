"""Small DataFrames, built quickly enough for a call that has a millisecond."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.internals import create_dataframe_from_blocks

TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
# The same to a user. It spares encoding strings that a server would at once decode again.
_BOXED_TEXT = pd.StringDtype("python", na_value=np.nan)


def frame_of(columns: Mapping[str, Any]) -> pd.DataFrame:
    """From columns of equal length, without the checks that take pandas as long as a lookup.

    Lists and arrays of objects become text columns, also when they are empty.
    """
    blocks = [(_block(values), np.array([place])) for place, values in enumerate(columns.values())]
    rows = pd.RangeIndex(len(next(iter(columns.values()), ())))
    return create_dataframe_from_blocks(blocks, rows, _header(tuple(columns)).view())


def _block(values: Any) -> Any:
    if isinstance(values, list):
        return pd.arrays.ArrowStringArray(pa.array(values, pa.large_string()), dtype=TEXT)
    if values.dtype == object:
        return pd.arrays.StringArray(values, dtype=_BOXED_TEXT)
    return values[None] if isinstance(values, np.ndarray) else values


@functools.lru_cache(maxsize=64)
def _header(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names, dtype=TEXT)
