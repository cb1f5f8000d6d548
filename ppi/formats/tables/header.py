"""Finding a table's columns: below any title, in any order, under any of their usual names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pyarrow.compute as pc

from ppi.core.errors import InputError
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.table import Row, Table

# Each column's usual names, the likeliest first, as one regular expression each over `plain_name`s.
ColumnNames = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Header:
    """Where the data starts and which column is where. Without a header line, `names` is empty."""

    line: int
    columns: dict[str, int]
    names: Sequence[str] = ()
    width: int | None = None

    def batches(self, table: Table) -> Iterator[Batch]:
        """The data, without the header's repeats that joining files leaves in it."""
        for row in table.sample if self.names else ():
            if row.line < self.line and len(row.cells) == len(self.names):
                table.leave_out(row, "stands above the header")
        for batch in table.batches(self.columns, self.line, self.width):
            yield self._without_repeats(batch) if self.names else batch

    def _without_repeats(self, batch: Batch) -> Batch:
        keys = list(self.columns)[:2]
        same = [pc.equal(batch.text(key), self.names[self.columns[key]]) for key in keys]
        return batch.drop(pc.and_(same[0], same[-1]), "repeats the header")


def plain_name(name: str) -> str:
    """`Protein 1`, `#protein_1` and `PROTEIN.1` are all `protein1`."""
    return re.sub(r"[\W_]+", "", name.casefold())


def match_columns(names: Sequence[str], wanted: ColumnNames) -> dict[str, int]:
    """The position of each wanted column that is among these names."""
    plain = [plain_name(name[:200]) for name in names]
    found: dict[str, int] = {}
    for key, patterns in wanted.items():
        matches = (
            position
            for pattern in map(re.compile, patterns)
            for position, name in enumerate(plain)
            if pattern.fullmatch(name) and position not in found.values()
        )
        if (position := next(matches, None)) is not None:
            found[key] = position
    return found


def find_header(table: Table, wanted: ColumnNames, required: Sequence[str]) -> Header | None:
    """The row that names the required columns, or None."""
    rows = table.head[:1] if table.has_column_names else table.head[:60]
    leading = {key: wanted[key] for key in required[:1]}  # A quick way to pass over rows of data.
    for index, row in enumerate(rows):
        if leading and not match_columns(_names(table, row), leading):
            continue
        columns = match_columns(_names(table, row), wanted)
        if not all(key in columns for key in required):
            continue
        # A title or a comment may mention the columns; the header is the last row to name them.
        for below in rows[index + 1 : index + 4]:
            again = match_columns(_names(table, below), wanted)
            if all(key in again for key in required) and _fits_better(table, below, row):
                row, columns = below, again
        return header_at(table, row, columns)
    return None


def header_at(table: Table, row: Row, columns: dict[str, int]) -> Header:
    """A row as the header, with these columns."""
    names = _names(table, row)
    below = [other for other in table.sample if other.line > row.line]
    # R writes its row numbers without a name above them.
    numbered = all(len(data.cells) == len(names) + 1 and data.cells[0].isdigit() for data in below)
    if below and numbered and table.delimiter in "\t ":
        names, columns = ["", *names], {key: place + 1 for key, place in columns.items()}
    return Header(row.line, columns, names, len(names) + table.unnamed_columns(row))


def missing_columns(table: Table, expected: str) -> InputError:
    """The error for a table without the columns that `expected` describes."""
    rows = table.sample or table.head
    row = next((row for row in rows if len(row.cells) >= usual_width(rows)), rows[0])
    found = ", ".join(repr(cell[:40]) for cell in row.cells[:8])
    if rows[0].cells[0].lower().startswith(("<!doctype", "<html", "<?xml")):
        return table.error("This is a web page or XML, not a table.")
    return table.error(
        " ".join([f"Expected {expected}, but found {found}.", *table.notes]), row.line
    )


def _names(table: Table, row: Row) -> list[str]:
    return row.cells[1:] if table.delimiter == " " and row.cells[0] == "#" else row.cells


def usual_width(rows: Sequence[Row]) -> int:
    widths = [len(row.cells) for row in rows]
    return max(sorted(set(widths), reverse=True), key=widths.count, default=0)


def _fits_better(table: Table, row: Row, other: Row) -> bool:
    usual = usual_width([data for data in table.sample if data.line > row.line])
    if other.is_comment and not row.is_comment:
        return True
    return abs(len(_names(table, row)) - usual) < abs(len(_names(table, other)) - usual)
