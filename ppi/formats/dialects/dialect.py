"""What every format provides, and choosing among them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.header import Header
from ppi.formats.tables.table import Row, Table

# For the patterns of `Headless`: any cell, and a cell that holds a number.
CELL, NUMBER = r"(?:[^\t]*\t)", r"(?:[+-]?\d[\d.,eE+-]*(?:\t|$))"


class Dialect(Protocol):
    def recognises(self, table: Table) -> bool:
        """Whether the table's head is in this format."""

    def read(self, table: Table, options: ReadOptions) -> Iterator[Batch]:
        """The rows under the tidy table's column names, and any that the filters can use."""


@dataclass(frozen=True)
class Headless:
    """A format that has no header, and is known by a pattern for its rows' cells between tabs."""

    name: str
    pattern: str

    def fits(self, row: Row) -> bool:
        return bool(re.match(self.pattern, "\t".join(row.cells)))

    def recognises(self, table: Table) -> bool:
        """Whether at least half of the first rows fit, which leaves room for a title."""
        rows = table.sample[:50]
        return bool(rows) and 2 * sum(map(self.fits, rows)) >= len(rows)

    def header(self, table: Table, width: int | None = None, **columns: int) -> Header:
        names: list[str] = []
        for row in table.sample:
            if self.fits(row):  # A header that someone has added only lends its names.
                is_named = len(names) > max([len(row.cells) - 1, *columns.values()])
                return Header(row.line - 1, columns, names if is_named else (), width)
            if any(map(str.isdigit, (names := row.cells)[0])):  # A title has no id to lose.
                table.leave_out(row, f"not in {self.name} format")
        raise table.error(f"No row is in {self.name} format.")

    def batches(self, table: Table, width: int | None = None, **columns: int) -> Iterator[Batch]:
        return self.header(table, width, **columns).batches(table)


def recognise(table: Table, dialects: Mapping[str, Dialect]) -> str | None:
    return next((name for name, dialect in dialects.items() if dialect.recognises(table)), None)
