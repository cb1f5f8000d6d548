"""DataFrames to and from the Table message."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.operations.sources import CHUNK_BYTES
from ppi.v1.common_pb2 import Column, Table

_LISTS = {"f": "numbers", "i": "integers", "u": "integers", "b": "flags"}
_FILLERS = {"texts": "", "numbers": np.nan, "integers": 0, "flags": False}
_TEXT = pd.StringDtype(na_value=np.nan)


def fill_table(message: Table, frame: pd.DataFrame) -> None:
    message.SetInParent()
    for name, series in frame.items():
        column = message.columns.add(name=str(name))
        kind = _LISTS.get(series.dtype.kind, "texts")
        values = series.array.astype(_TEXT) if series.dtype == object else series.array
        if kind != "numbers" or not isinstance(series.dtype, np.dtype):
            missing = np.flatnonzero(values.isna())
            if len(missing):
                column.missing.extend(missing.tolist())
                values = pd.array(values.to_numpy(object, na_value=_FILLERS[kind]), object)
        items = values.to_numpy().tolist()
        is_text = kind != "texts" or isinstance(series.dtype, pd.StringDtype)
        getattr(column, kind).extend(items if is_text else map(str, items))


def to_frame(message: Table) -> pd.DataFrame:
    columns = {place: _values(column) for place, column in enumerate(message.columns)}
    if len({len(values) for values in columns.values()}) > 1:
        raise InputError("The columns of a table must have the same length.")
    frame = pd.DataFrame(columns, copy=False)
    frame.columns = [column.name for column in message.columns]
    return frame


def slices_of(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Consecutive rows that fit in a message; one slice even if there are no rows."""
    sizes = np.full(len(frame), 9 * frame.shape[1])
    for _, series in frame.items():
        if series.dtype.kind not in _LISTS:
            sizes += series.astype(_TEXT).str.len().fillna(0).to_numpy(int)
    breaks = np.flatnonzero(np.diff(np.cumsum(sizes) // CHUNK_BYTES)) + 1
    for start, end in zip([0, *breaks], [*breaks, len(frame)], strict=True):
        yield frame.iloc[start:end]


def _values(column: Column) -> Any:
    filled = [kind for kind in _FILLERS if len(getattr(column, kind))]
    if len(filled) > 1:
        raise InputError(f"The column {column.name!r} has both {filled[0]} and {filled[1]}.")
    if filled in ([], ["texts"]):
        values = pd.array(column.texts[:], _TEXT)
    else:
        values = np.array(getattr(column, filled[0]))
    if len(column.missing):
        if max(column.missing) >= len(values):
            raise InputError(f"The column {column.name!r} lists a missing row that it lacks.")
        values = pd.array(values)
        values[np.array(column.missing)] = None
    return values
