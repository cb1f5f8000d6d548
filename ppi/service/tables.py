"""DataFrames to and from the Table message, and to typed rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.frames import TEXT, frame_of
from ppi.operations.framework.sources import CHUNK_BYTES
from ppi.v1.common_pb2 import Column, Table

_LISTS = {"f": "numbers", "i": "integers", "u": "integers", "b": "flags"}
_FILLERS = {"texts": "", "numbers": np.nan, "integers": 0, "flags": False}


def to_message(table: pd.DataFrame) -> Table:
    # All columns at once: making a Series of each takes longer than sending a lookup's rows.
    message, cells = Table(), table.to_numpy(object).T
    for name, dtype, values in zip(table.columns, table.dtypes, cells.tolist(), strict=True):
        column, kind = message.columns.add(name=str(name)), _LISTS.get(dtype.kind, "texts")
        try:
            getattr(column, kind).extend(values)
        except TypeError:  # missing values, or objects that are not text yet
            column.ClearField(kind)
            series = pd.Series(values, dtype=TEXT if kind == "texts" else dtype)
            column.missing.extend(np.flatnonzero(series.isna()).tolist())
            getattr(column, kind).extend(series.to_numpy(object, na_value=_FILLERS[kind]).tolist())
    return message


def fill_rows(rows: Any, table: pd.DataFrame) -> None:
    """A missing value is not set. A column `from_network` goes in the map `from`."""
    names = table.columns.tolist()
    for cells in table.to_numpy(object, na_value=None).tolist():
        row = rows.add()
        for name, cell in zip(names, cells, strict=True):
            if cell is not None and hasattr(row, name):
                setattr(row, name, cell)
            elif cell is not None:
                family, _, key = name.partition("_")
                getattr(row, family)[key] = cell


def to_frame(message: Table) -> pd.DataFrame:
    given = message.columns[:]
    names, columns = [column.name for column in given], [_values(column) for column in given]
    if len(set(map(len, columns))) > 1:
        raise InputError("The columns of a table must have the same length.")
    if len(set(names)) == len(names):
        return frame_of(dict(zip(names, columns, strict=True)))
    return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis="columns")


def slices_of(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Consecutive rows that fit in a message; one slice even if there are no rows."""
    sizes = np.full(len(frame), 9 * frame.shape[1])
    for _, series in frame.items():
        if series.dtype.kind not in _LISTS:
            sizes += series.astype(TEXT).str.len().fillna(0).to_numpy(int)
    breaks = np.flatnonzero(np.diff(np.cumsum(sizes) // CHUNK_BYTES)) + 1
    for start, end in zip([0, *breaks], [*breaks, len(frame)], strict=True):
        yield frame.iloc[start:end]


def _values(column: Column) -> Any:
    filled = [kind for kind in _FILLERS if len(getattr(column, kind))]
    if len(filled) > 1:
        raise InputError(f"The column {column.name!r} has both {filled[0]} and {filled[1]}.")
    if filled in ([], ["texts"]):
        values: Any = column.texts[:]
    else:
        values = np.array(getattr(column, filled[0])[:])
    if len(column.missing):
        if max(column.missing) >= len(values):
            raise InputError(f"The column {column.name!r} lists a missing row that it lacks.")
        values = pd.array(values, TEXT if isinstance(values, list) else None)
        values[np.array(column.missing)] = None
    return values
