"""Between DataFrames and plain arrays, which is what a lookup has time for."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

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
    """Lists and arrays of objects become text columns, also when they are empty."""
    return pd.DataFrame({name: _column(values) for name, values in columns.items()}, copy=False)


def _column(values: Any) -> Any:
    if isinstance(values, list) or values.dtype == object:
        return pd.arrays.ArrowStringArray(pa.array(values, pa.large_string()), dtype=_TEXT)
    return values
