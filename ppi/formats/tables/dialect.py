"""How a database's or a tool's format is described, and choosing among such formats."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.header import Header, find_header
from ppi.formats.tables.names import ColumnNames
from ppi.formats.tables.table import Row, Table

# For a `pattern`: any cell, and a cell that holds a number.
CELL, NUMERAL = r"(?:[^\t]*\t)", r"(?:[+-]?\d[\d.,eE+-]*(?:\t|$))"


@dataclass(frozen=True)
class Dialect:
    """A format whose columns are fixed. One that needs more is a module with these two methods:
    `recognises` and `read`."""

    name: str
    # Without a header: a pattern for a row's cells between tabs, and each column's place.
    pattern: str = "(?!)"
    places: Mapping[str, int] = field(default_factory=dict)
    # With a header: the names by which it is known, and those of the columns that are read, of
    # which the last is one of the former.
    known_by: Sequence[str] = ()
    names: ColumnNames = field(default_factory=dict)
    # The columns of which a row's first id is taken for a role.
    ids: Mapping[str, Sequence[str]] = field(default_factory=dict)
    tidy: Callable[[Batch], Batch] = lambda batch: batch

    def fits(self, row: Row) -> bool:
        return bool(re.match(self.pattern, "\t".join(row.cells)))

    def recognises(self, table: Table) -> bool:
        """By its header, or because half of the first rows fit, which leaves room for a title."""
        rows = _data(table)[:50]
        return self._is_named(table) or 2 * sum(map(self.fits, rows)) >= len(rows) > 0

    def header(self, table: Table) -> Header:
        if self._is_named(table) and (header := find_header(table, self.names, [*self.names][-1:])):
            return header
        columns, names = dict(self.places), list[str]()
        for row in _data(table):
            if self.fits(row):  # A header that someone has added only lends its names.
                is_named = len(names) > max([len(row.cells) - 1, *columns.values()])
                width = len(row.cells) if self.pattern.endswith("$") else None
                return Header(row.line - 1, columns, names if is_named else (), width)
            if any(map(str.isdigit, (names := row.cells)[0])):  # A title has no id to lose.
                table.leave_out(row, f"not in {self.name} format")
        raise table.error(f"No row is in {self.name} format.")

    def read(self, table: Table, options: ReadOptions) -> Iterator[Batch]:
        """The rows under the tidy table's column names, and any that the filters can use."""
        header = self.header(table)
        if (entry := header.columns.pop("interpro", 0)) and options.domain_database == "interpro":
            header.columns["domain"] = entry
        batches = header.batches(table)
        for role, keys in self.ids.items():
            table.merge_roles(role, keys)
        for batch in map(self.tidy, batches):
            yield batch.with_columns(**{k: batch.first_ids(*keys) for k, keys in self.ids.items()})

    def _is_named(self, table: Table) -> bool:
        return bool(self.known_by) and table.has_columns(*self.known_by)


def recognise(dialects: Mapping[str, Any], table: Table) -> str | None:
    return next((name for name, dialect in dialects.items() if dialect.recognises(table)), None)


def _data(table: Table) -> list[Row]:
    """In the Gene Ontology's files, a comment starts with an exclamation mark."""
    return [row for row in table.sample if not row.cells[0].startswith("!")]
