"""Finding the two id columns of a table that may have no header."""

from collections.abc import Sequence

from ppi.formats.tables.header import (
    ColumnNames,
    Header,
    columns_of,
    find_header,
    header_at,
    match_columns,
    missing_columns,
    usual_width,
)
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.table import Row, Table


def named_id_columns(table: Table, wanted: ColumnNames) -> Header | None:
    """The header that names the first two of `wanted`. It also settles a doubtful delimiter."""
    ids, likeliest = list(wanted)[:2], table.delimiter
    for table.delimiter in dict.fromkeys(likeliest + "\t;,"):
        if (header := find_header(table, wanted, ids)) and not _names_are_ids(table, header):
            return header
    table.delimiter = likeliest
    # Such names could be ids, so they count only at the very top.
    terse = dict(zip(ids, (["a|[vd]1"], ["b|[vd]2"]), strict=True))
    if table.sample and len(match_columns(table.sample[0].cells[:2], terse)) == 2:
        header = header_at(table, table.sample[0], {**wanted, **terse})
        if header.columns.keys() >= set(ids) and not _names_are_ids(table, header):
            return header
    return None


def find_id_columns(table: Table, wanted: ColumnNames, unnamed: Sequence[str] = ()) -> Header:
    """The first two of `wanted` must be there.

    Without a header they are the first two columns, and numbers after them are the `unnamed` ones.
    """
    if header := named_id_columns(table, wanted):
        return header
    ids, width = list(wanted)[:2], max(usual_width(table.sample), 2)
    expected = f"a header with the columns {ids[0]} and {ids[1]}"
    # A title is shorter than the rows, or between spaces has as many cells as words.
    widest = width if table.delimiter == " " else float("inf")
    rows = [row for row in table.sample if width <= len(row.cells) <= widest]
    if not rows:
        raise missing_columns(table, expected, *ids)
    first, further = rows[0], rows[0].cells[2:]
    columns, keys = columns_of(table, [""] * len(first.cells), wanted), []
    if not columns.keys() >= set(ids):
        if further and not (len(further) == len(unnamed) and all(map(is_number, further))):
            raise missing_columns(table, expected, *ids)
        keys = [*ids, *unnamed][: len(first.cells)]
        columns = {k: at for at, k in enumerate(keys) if at < 2 or not table.choice(k)} | columns
    if table.has_column_names:
        return Header(first.line, columns)
    if not _is_data(first, rows[1:], [columns[key] for key in ids]):
        if match_columns(first.cells, wanted):
            raise missing_columns(table, expected, *ids)
        cells = [first.cell(columns[key])[:40] for key in ids]
        example = table.columns_option(*map("{}={}".format, ids, cells))
        raise table.error(
            f"Cannot tell whether {cells[0]!r} and {cells[1]!r} are ids or column names. If they "
            f"are names, give {example}; if not, start the table with {expected}.",
            first.line,
        )
    table.leave_out_above(first.line)
    return Header(first.line - 1, columns, width=len(keys) or None)


def _names_are_ids(table: Table, header: Header) -> bool:
    """Whether the supposed names are ids after all, as in a network of A, B and C."""
    keys = list(header.columns)[:2]
    has_more_names = not all(map(is_number, header.names[2:]))
    if table.has_column_names or has_more_names or any(map(table.choice, keys)):
        return False
    names = {header.names[header.columns[key]] for key in keys}
    below = [row.cells for row in table.sample if row.cells != header.names]
    ids = {cell for cells in below for cell in cells[:2]}
    is_terse = all(len(name) <= 2 and name.isupper() for name in names)
    return bool(names & ids) or (is_terse and (not ids or min(map(len, ids)) <= len(min(names))))


def _is_data(first: Row, below: Sequence[Row], positions: Sequence[int]) -> bool:
    """Whether the first row has numbers where the next has, and ids spelt like those below."""

    def spelling(cell: str) -> tuple[bool, bool]:
        return any(map(str.islower, cell)), " " in cell

    numbers = [any(map(is_number, row.cells[2:])) for row in (first, *below[:1])]
    if any(numbers):
        return numbers[0]
    cells = [first.cell(at) for at in positions]
    ids = {row.cell(at) for row in below for at in positions}
    # Among many ids that all have a digit, as accessions do, one without is a name.
    if len(ids) > 20 and not any(map(str.isalpha, ids)) and all(map(str.isalpha, cells)):
        return False
    return not ids or not set(map(spelling, ids)).isdisjoint(map(spelling, cells))
