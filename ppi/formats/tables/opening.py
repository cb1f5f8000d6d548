"""Opening any source as a table. Its content decides how, never its name."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.formats.source import File, Source, as_file
from ppi.formats.tables.columnar import FrameTable, ParquetTable
from ppi.formats.tables.table import Table
from ppi.formats.tables.text import TextTable
from ppi.formats.tables.unpacking import unpacked


@contextmanager
def open_table(
    source: Source, runtime: Runtime | None = None, role: str = "table"
) -> Iterator[Table]:
    """`role` is what messages call a source that has no name, such as a DataFrame."""
    runtime = runtime or Runtime()
    if isinstance(source, pd.DataFrame):
        yield FrameTable(source, role, runtime)
        return
    if not isinstance(source, str | os.PathLike | File):
        raise InputError(f"Give a path or a DataFrame, not a {type(source).__name__}.", role)
    file = as_file(source)
    with unpacked(file) as (kind, stream):
        if kind == "excel":
            from ppi.formats.tables.excel import excel_table

            yield excel_table(stream, file.name, runtime)
        else:
            yield (TextTable if kind == "text" else ParquetTable)(stream, file.name, runtime)
