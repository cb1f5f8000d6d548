"""Opening any source as a table. Its content decides how, never its name."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from io import BytesIO
from typing import IO

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.formats.choices import SHEET, choices_in_force
from ppi.formats.source import Source, as_file, is_file
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.columnar import FrameTable, read_parquet
from ppi.formats.tables.header import find_header
from ppi.formats.tables.names import ColumnNames
from ppi.formats.tables.table import Table
from ppi.formats.tables.text import TextTable
from ppi.formats.unpacking import unpacked


@contextmanager
def open_table(
    source: Source,
    role: str = "table",
    fits: Callable[[Table], object] = lambda sheet: False,
    hdf5: Callable[[IO[bytes], str, Runtime], pd.DataFrame] | None = None,
) -> Iterator[Table]:
    """`role` is what the reader calls the source, which a request may know by another name.

    `fits` says whether a sheet of a workbook has the columns that are needed. Only a caller
    that can make a table of an HDF5 file gives `hdf5`.
    """
    choices = choices_in_force()
    runtime, input = choices.runtime, choices.input_of(source, role)
    runtime.step(f"Reading the {role}")
    table: Table
    with ExitStack() as stack:
        if isinstance(source, pd.DataFrame):
            table = FrameTable(source, input, runtime, input, "frame")
        elif is_file(source):
            kind, stream = stack.enter_context(unpacked(file := as_file(source), runtime))
            about = file.name, runtime, input, kind
            if kind == "excel":
                from ppi.formats.workbooks import sheets_as_text

                texts = sheets_as_text(stream, file.name, runtime) or {"": b""}
                sheets = {title: TextTable(BytesIO(text), *about) for title, text in texts.items()}
                table = _sheet(sheets, file.name, input, fits)
            elif kind == "text":
                table = TextTable(stream, *about)
            elif as_frame := read_parquet if kind == "parquet" else hdf5:
                table = FrameTable(as_frame(stream, file.name, runtime), *about)
            else:
                raise InputError("This is HDF5, not a table. Give TSV or CSV.", file.name)
        else:
            raise InputError(f"Give a path or a DataFrame, not a {type(source).__name__}.", role)
        yield table
    if table.columns_seen:
        keys = ", ".join(table.keys_offered)
        choices.columns_seen[input] = f"{table.columns_seen} It can be told its {keys}."
    choices.used |= table.honoured
    choices.done_with(input)


def read_named(source: Source, role: str, wanted: ColumnNames, required: int) -> Batch:
    """The rows of a table whose header names the first `required` of `wanted`, and two in all.

    A row needs an id in the first of them. The table of the rows gives the result.
    """
    keys = list(wanted)[: max(required, 2)]
    header_of = partial(find_header, wanted=wanted, required=keys[:required], fewest=2)
    with open_table(source, role, header_of) as table:
        if (header := header_of(table)) is None:
            raise table.missing_columns(f"{role}, with columns such as {', '.join(keys)}", *keys)
        return header.gather(table, keys[0])


def _sheet(sheets: Mapping[str, Table], name: str, input: str, fits: Callable) -> Table:
    """The sheet that the user named, or the only one that `fits`, or the only one at all."""
    fitting = []
    for title, table in sheets.items():
        table.delimiter = "\t"
        with suppress(InputError):
            fitting += [title] if len(sheets) > 1 and fits(table) else []
    able = fitting or list(sheets)
    choices, titles = choices_in_force(), ", ".join(map(repr, sheets))
    choices.sheets_seen[input] = f"{name} has the sheets {titles}."
    if choice := table.choices.get(SHEET):
        named = [t for t in sheets if t.strip().casefold() == choice.name.strip().casefold()]
        if not named and (choice.input or len(able) > 1):
            raise InputError(f"No sheet is called {choice.name!r}. It has {titles}.", name)
        # Of one workbook that is two inputs, a sheet is meant for the input that it fits.
        meant = choice.input or not (choices.is_repeated(name) and fitting) or {*named} & {*able}
        if named and meant:
            able = named[:1]
            choices.used.add(choice)
    if len(able) > 1:
        example = f"{input}={able[0]}" if len(choices.sources) > 1 else able[0]
        cause = f"Several sheets could hold the {input}: {', '.join(map(repr, able))}."
        raise InputError(f"{cause} Choose one, as in `sheet={example!r}`.", name)
    if len(sheets) > 1:
        sheets[able[0]].note(f"Of its sheets ({titles}), {able[0]!r} was read.")
    return sheets[able[0]]
