"""DataFrames from plain columns."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
# Arrays of equal length, by name. Text is a list or an array of objects, with none missing.
Columns: TypeAlias = dict[str, Any]


def frame_of(columns: Columns) -> pd.DataFrame:
    """Text is typed beforehand, which spares pandas a guess and keeps an empty column text."""
    return pd.DataFrame({name: _typed(values) for name, values in columns.items()}, copy=False)


def _typed(values: Any) -> Any:
    if isinstance(values, list) or values.dtype == object:
        return pd.arrays.ArrowStringArray(pa.array(values, pa.large_string()), dtype=TEXT)
    return values
