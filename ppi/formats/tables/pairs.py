"""Finding the two id columns of a table that may have no header."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ppi.formats.tables.header import (
    ColumnNames,
    Header,
    find_header,
    header_at,
    match_columns,
    missing_columns,
    plain_name,
    usual_width,
)
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.table import Row, Table

_TERSE_PAIR = re.compile(r"a b|([pvd])1 \1[2]", re.IGNORECASE)
_HEADER_WORDS = re.compile(
    "protein|gene|domain|interact|partner|node|name|symbol|accession|entry|identifier|uniprot"
    "|pfam|score|first|second|left|right|column|source|target|^id|id$"
)


def find_id_columns(table: Table, wanted: ColumnNames, unnamed: Sequence[str] = ()) -> Header:
    """The first two of `wanted` must be there.

    Without a header they are the first two columns, and numbers after them are the `unnamed` ones.
    """
    ids = list(wanted)[:2]
    header = find_header(table, wanted, ids) or _terse_header(table, wanted)
    if header and (table.has_column_names or not _names_are_ids(table, header)):
        return header
    expected = f"the columns {ids[0]} and {ids[1]}"
    rows = table.head if table.has_column_names else _rows_below_title(table)
    if not rows or len(rows[0].cells) < 2:
        raise missing_columns(table, expected)
    first, below = rows[0], rows[1:]
    extra = first.cells[2:]
    if extra and not (len(extra) == len(unnamed) and all(map(is_number, extra))):
        raise missing_columns(table, f"a header with {expected}")
    if _any_named(first, wanted) and not _in_rows(first.cells[:2], below):
        raise missing_columns(table, expected)
    keys = [*ids, *unnamed] if extra else ids
    columns = {key: position for position, key in enumerate(keys)}
    if table.has_column_names:
        return Header(first.line, columns)
    if not _looks_like_data(first, below):
        raise table.error(
            f"Cannot tell whether {first.cells[0][:40]!r} and {first.cells[1][:40]!r} are ids or "
            f"column names. Start the table with a header that has {expected}.",
            first.line,
        )
    for row in table.sample:
        if row.line < first.line:
            table.leave_out(row, "stands above the table")
    return Header(first.line - 1, columns, width=len(keys))


def _terse_header(table: Table, wanted: ColumnNames) -> Header | None:
    """Names such as a and b, say, could be ids, so they count only at the very top."""
    for row in table.sample[:1]:
        if _TERSE_PAIR.fullmatch(" ".join(row.cells[:2])):
            ids = dict(zip(list(wanted)[:2], range(2), strict=True))
            return header_at(
                table, row, ids | match_columns(row.cells, dict(list(wanted.items())[2:]))
            )
    return None


def _rows_below_title(table: Table) -> list[Row]:
    width = max(usual_width(table.sample), 2)
    if table.delimiter == " ":  # A title has as many cells as words.
        return [row for row in table.sample if len(row.cells) == width]
    return [row for row in table.sample if len(row.cells) >= width]


def _any_named(row: Row, wanted: ColumnNames) -> bool:
    return bool(match_columns([cell for cell in row.cells if len(cell) > 2], wanted))


def _names_are_ids(table: Table, header: Header) -> bool:
    """Whether the supposed names are ids after all, as in a network of A, B and C."""
    names = [header.names[position] for position in list(header.columns.values())[:2]]
    below = [row for row in table.sample if row.line > header.line and row.cells != header.names]
    if len(header.names) > 2 and not is_number(header.names[2]):
        return False
    if all(re.fullmatch("[A-Z][0-9]?", name) for name in names):
        shapes = {_shape(cell) for row in below for cell in row.cells[:2] if len(cell) <= 3}
        return not below or _shape(names[0]) in shapes
    return _in_rows(names, below)


def _in_rows(cells: Sequence[str], rows: Sequence[Row]) -> bool:
    return any(cell in row.cells[:2] for row in rows for cell in cells)


def _looks_like_data(first: Row, below: Sequence[Row]) -> bool:
    cells = first.cells[:2]
    if len(first.cells) > 2 or _in_rows(cells, below):
        return True
    if all(_HEADER_WORDS.search(plain_name(cell)) for cell in cells):
        return False
    shapes = {_shape(cell) for row in below for cell in row.cells[:2]}
    if below and any(" " in cell for cell in cells) and not any(shape.spaced for shape in shapes):
        return False
    worded = [cell for cell in cells if not cell.isupper() and not any(map(str.isdigit, cell))]
    if len(worded) == 2:
        return not below or any(_shape(cell) in shapes for cell in cells)
    # col1 and col2, say, above ids that look nothing like them.
    numbered = cells[0].endswith(("0", "1")) and cells[0][:-1] == cells[1][:-1]
    alike = any(abs(len(row.cells[0]) - len(cells[0])) < 2 for row in below)
    return not (numbered and below and not alike)


class _Shape(NamedTuple):
    has_digit: bool
    has_lower_case: bool
    spaced: bool


def _shape(cell: str) -> _Shape:
    return _Shape(any(map(str.isdigit, cell)), any(map(str.islower, cell)), " " in cell)
