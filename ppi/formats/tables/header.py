"""Finding a table's header below any title, or finding that it has none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow.compute as pc

from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import are_words, is_decimal, is_number
from ppi.formats.tables.names import ROW_NAMES, ColumnNames, match_columns, plain_name
from ppi.formats.tables.table import Row, Table, usual_width


@dataclass(frozen=True)
class Header:
    """Where the data starts and which column is where. Without a header line, `names` is empty."""

    line: int
    columns: dict[str, int]
    names: Sequence[str] = ()
    width: int | None = None

    def batches(self, table: Table) -> Iterator[Batch]:
        """The data, without the header's repeats that joining files leaves in it."""
        table.is_headed = bool(self.names)
        if not table.columns_read:
            width = max((len(row.cells) for row in table.sample_below(self.line)), default=0)
            table.record_columns(self.names or [""] * width, self.columns)
        for row in table.sample:
            if row.line < self.line and len(row.cells) == len(self.names):
                table.leave_out(row, "stands above the header")
        batches = table.batches(self.columns, self.line, self.width)
        return map(self.without_repeats, batches) if self.names else batches

    def gather(self, table: Table, *ids: str) -> Batch:
        """All the rows that have these ids."""
        return table.gather(batch.with_ids(*ids) for batch in self.batches(table))

    def without_repeats(self, batch: Batch) -> Batch:
        keys = list(self.columns)[:2]
        same = [pc.equal(batch.text(key), self.names[self.columns[key]]) for key in keys]
        return batch.drop(pc.and_(same[0], same[-1]), "repeats the header")


def find_header(
    table: Table, wanted: ColumnNames, required: Sequence[str], fewest: int = 1
) -> Header | None:
    """The row that names the required columns, and the `fewest` in all; or None."""
    needed = {key: wanted[key] for key in required}

    def is_header(row: Row) -> bool:
        names = _names(table, row)
        # A column's number fits any row, so a name must fit too.
        numbered = len(table.chosen([""] * len(names), needed)) == len(needed)
        found = table.matched(names, needed)
        return len(found) == len(needed) and (table.has_column_names or not numbered)

    def misfit(row: Row) -> tuple[bool, int]:
        return row.is_comment, abs(len(_names(table, row)) - usual_width(table.sample[-50:]))

    rows = table.top
    for index in (index for index, row in enumerate(rows) if is_header(row)):
        # A title or a comment just above the header may mention the columns too.
        header = _header_at(table, min(filter(is_header, rows[index:][:4]), key=misfit), wanted)
        found = header.columns.keys()
        return header if needed.keys() <= found and len(found) >= fewest else None
    return None


def _header_at(table: Table, row: Row, wanted: ColumnNames) -> Header:
    names, below = _names(table, row), table.sample_below(row.line)
    if table.delimiter in "\t " and all(data.cells[0].isdigit() for data in below):
        names = with_row_names(names, below)
    width = len(names) + row.width - len(row.cells)
    return Header(row.line, table.columns_of(names, wanted), names, width)


def first_row(table: Table, wanted: ColumnNames, rows: Sequence[Row]) -> Header:
    """For a table whose columns may have any names. Its first row that is too wide for a title is
    a header if it has a word above numbers, or R's and pandas' empty corner."""
    if not rows:
        raise table.nothing_left()
    width = usual_width(rows[1:] or rows)
    wide = (row for row in rows if len(row.cells) >= max(width - 1, min(width, 2)))
    top = table.head[0] if table.has_column_names else next(wide)
    data = [row for row in rows if row.line > top.line]
    names = with_row_names(top.cells, data)
    if len(names) > len(top.cells) and is_decimal(data[0].cell(0)):
        names = [*top.cells, ""]  # The row names were moved to the end.
    cells = (pair for row in data[:50] for pair in enumerate(row.cells[:40]))
    numeric = {at for at, cell in cells if is_number(cell) or cell.startswith("[")}
    numeric -= set() if any(is_decimal(row.cells[0]) for row in data) else {0}  # They may be ids.
    has_word = any(are_words([name]) for at, name in enumerate(names) if at in numeric)
    numbers = [*map(str, range(len(names)))]  # as pandas calls its columns
    counts = len(names) > 3 and names[1:] in (numbers[1:], numbers[:-1])
    if not (table.has_column_names or has_word or counts or plain_name(names[0]) in ROW_NAMES):
        names = []
    table.leave_out_above(top.line)
    return Header(top.line - (not names), table.columns_of(names or [""] * width, wanted), names)


def with_row_names(names: Sequence[str], rows: Sequence[Row]) -> list[str]:
    """R writes no name above its row names, so that its header is a cell short of the rows."""
    return ["", *names] if usual_width(rows) == len(names) + 1 else list(names)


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
        header = _header_at(table, table.sample[0], {**wanted, **terse})
        if header.columns.keys() >= set(ids) and not _names_are_ids(table, header):
            return header
    return None


def find_id_columns(table: Table, wanted: ColumnNames, unnamed: Sequence[str] = ()) -> Header:
    """The first two of `wanted` must be there.

    Without a header they are the first two columns, and numbers after them are the `unnamed` ones.
    """
    if header := named_id_columns(table, wanted):
        return header
    ids, width = list(wanted)[:2], max(table.width, 2)
    expected = f"a header with the columns {ids[0]} and {ids[1]}"
    # A title is shorter than the rows, or between spaces has as many cells as words.
    widest = width if table.delimiter == " " else float("inf")
    rows = [row for row in table.sample if width <= len(row.cells) <= widest]
    if not rows:
        raise table.missing_columns(expected, *ids)
    first, further = rows[0], rows[0].cells[2:]
    columns, keys = table.columns_of([""] * len(first.cells), wanted), []
    if not columns.keys() >= set(ids):
        if further and not (len(further) == len(unnamed) and all(map(is_number, further))):
            raise table.missing_columns(expected, *ids)
        keys = [*ids, *unnamed][: len(first.cells)]
        columns = {k: at for at, k in enumerate(keys) if at < 2 or k not in table.choices} | columns
    if table.has_column_names:
        return Header(first.line, columns)
    if not _is_data(first, rows[1:], [columns[key] for key in ids]):
        if match_columns(first.cells, wanted):
            raise table.missing_columns(expected, *ids)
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
    if table.has_column_names or has_more_names or any(map(table.choices.get, keys)):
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


def _names(table: Table, row: Row) -> list[str]:
    return row.cells[1:] if table.delimiter == " " and row.cells[0] == "#" else row.cells
