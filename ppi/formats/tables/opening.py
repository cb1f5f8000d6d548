"""Opening any source as a table. Its content decides how, never its name."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.formats.choices import choices_in_force
from ppi.formats.source import File, Source, as_file
from ppi.formats.tables.columnar import FrameTable, read_parquet
from ppi.formats.tables.table import Table
from ppi.formats.tables.text import TextTable
from ppi.formats.tables.unpacking import unpacked


@contextmanager
def open_table(
    source: Source,
    runtime: Runtime | None = None,
    role: str = "table",
    fits: Callable[[Table], object] = lambda sheet: False,
    hdf5: Callable[[IO[bytes], str, Runtime], pd.DataFrame] | None = None,
) -> Iterator[Table]:
    """`role` is what messages call a source that has no name, such as a DataFrame.

    `fits` says whether a sheet of a workbook has the columns that are needed. Only a caller
    that can make a table of an HDF5 file gives `hdf5`.
    """
    runtime, choices = runtime or Runtime(), choices_in_force()
    input = choices.input_of(source, role)
    runtime.step(f"Reading the {role}")
    table: Table
    with ExitStack() as stack:
        if isinstance(source, pd.DataFrame):
            kind, table = "frame", FrameTable(source, role, runtime)
        elif isinstance(source, str | os.PathLike | File):
            file = as_file(source)
            kind, stream = stack.enter_context(unpacked(file, runtime))
            if kind == "excel":
                from ppi.formats.tables.excel import excel_table

                table = excel_table(stream, file.name, runtime, input, fits)
            elif kind == "text":
                table = TextTable(stream, file.name, runtime)
            elif as_frame := read_parquet if kind == "parquet" else hdf5:
                table = FrameTable(as_frame(stream, file.name, runtime), file.name, runtime)
            else:
                raise InputError("This is HDF5, not a table. Give TSV or CSV.", file.name)
        else:
            raise InputError(f"Give a path or a DataFrame, not a {type(source).__name__}.", role)
        table.input, table.kind = input, kind
        yield table
    if table.columns_seen:
        keys = ", ".join(table.keys_offered)
        choices.columns_seen[input] = f"{table.columns_seen} It can be told its {keys}."
    choices.used |= table.honoured
    choices.done_with(input)
