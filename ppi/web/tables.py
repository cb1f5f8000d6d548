"""A table as a view shows it, and as the same view's download holds it."""

import re
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from ppi.core.errors import InputError

Row: TypeAlias = dict[str, Any]
# Where the first is empty, the page shows the second in its place.
_STAND_INS = {"name": ("protein", "domain"), "partner_name": ("partner",)}
_STAND_INS |= {"name_a": ("protein_a",), "prey_name": ("prey",)}


def rows_of(table: pd.DataFrame) -> list[Row]:
    """With None for whatever is missing."""
    return pa.Table.from_pandas(table, preserve_index=False).to_pylist()


def in_order(table: pd.DataFrame, sort: str | None) -> pd.DataFrame:
    """By a column, falling if a minus sign leads it. What is unknown comes last either way."""
    if not sort:
        return table
    if (column := sort.removeprefix("-")) not in table:
        raise InputError("This list has no such column to sort by.")
    keys = table[column]
    if pd.api.types.is_string_dtype(keys):
        for stand_in in table.columns.intersection(_STAND_INS.get(column, ())):
            keys = keys.where(keys != "", table[stand_in])
        keys = keys.map(_alphabetical).where(keys != "")
    return table.loc[keys.sort_values(ascending=column == sort, kind="stable").index]


def _alphabetical(text: str) -> str:
    """CDC5 comes before CDC28."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), text.casefold())
