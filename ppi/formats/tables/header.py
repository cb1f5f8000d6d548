"""Finding a table's columns: below any title, in any order, by a usual name or by the user's."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import multimode

import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.errors import InputError
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import are_words
from ppi.formats.tables.numbers import is_decimal, is_number
from ppi.formats.tables.table import Row, Table

# Each column's usual names, the likeliest first, as one regular expression each over `plain_name`s.
ColumnNames = Mapping[str, Sequence[str]]
# R and pandas write these above their row names or numbers.
ROW_NAMES = ("", "unnamed0", "index", "indexlevel0", "rn")
_MOST_ROWS_ABOVE = 60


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


@functools.lru_cache(4096)
def plain_name(name: str) -> str:
    """`Protein 1`, `#protein_1` and `PROTEIN.1` are all `protein1`."""
    return re.sub(r"[\W_]+", "", name.casefold())


def match_columns(names: Sequence[str], wanted: ColumnNames) -> dict[str, int]:
    """The position of each wanted column that is among these names."""
    plain = [plain_name(name[:200]) for name in names]
    found: dict[str, int] = {}
    for key, patterns in wanted.items():
        for pattern in map(re.compile, patterns):
            for at, name in enumerate(plain):
                if pattern.fullmatch(name) and at not in found.values():
                    found.setdefault(key, at)
    return found


def columns_of(table: Table, names: Sequence[str], wanted: ColumnNames) -> dict[str, int]:
    """As `match_columns`, but with what the user has chosen first. `names` are the header's."""
    if any(names):
        table.columns_seen = f"{table.name} has the columns {listing(names)}."
        table.keys_offered.update(dict.fromkeys(wanted))
    chosen = _chosen(table, names, wanted)
    for one, other in combinations(chosen, 2):
        if chosen[one] == chosen[other] is not None:
            raise table.error(f"`columns` gives {one} and {other} the same column.")
    table.honoured.update(filter(None, map(table.choice, chosen)))
    return _matched(table, names, wanted)


def has_columns(table: Table, *patterns: str) -> bool:
    """Whether a header has all these names, by which a format is known."""
    wanted = {pattern: [pattern] for pattern in patterns}
    return any(len(match_columns(row.cells, wanted)) == len(wanted) for row in _top(table))


def find_header(
    table: Table, wanted: ColumnNames, required: Sequence[str], fewest: int = 1
) -> Header | None:
    """The row that names the required columns, and the `fewest` in all; or None."""
    needed = {key: wanted[key] for key in required}

    def is_header(row: Row) -> bool:
        names = _names(table, row)
        # A column's number fits any row, so a name must fit too.
        numbered = len(_chosen(table, [""] * len(names), needed)) == len(needed)
        found = _matched(table, names, needed)
        return len(found) == len(needed) and (table.has_column_names or not numbered)

    def misfit(row: Row) -> tuple[bool, int]:
        return row.is_comment, abs(len(_names(table, row)) - usual_width(table.sample[-50:]))

    rows = _top(table)
    for index in (index for index, row in enumerate(rows) if is_header(row)):
        # A title or a comment just above the header may mention the columns too.
        header = header_at(table, min(filter(is_header, rows[index:][:4]), key=misfit), wanted)
        found = header.columns.keys()
        return header if needed.keys() <= found and len(found) >= fewest else None
    return None


def header_at(table: Table, row: Row, wanted: ColumnNames) -> Header:
    names, below = _names(table, row), table.sample_below(row.line)
    if table.delimiter in "\t " and all(data.cells[0].isdigit() for data in below):
        names = with_row_names(names, below)
    width = len(names) + row.width - len(row.cells)
    return Header(row.line, columns_of(table, names, wanted), names, width)


def first_row(table: Table, wanted: ColumnNames, rows: Sequence[Row]) -> Header:
    """For a table whose columns may have any names: the first of these rows that is no title.

    It is a header if it has a word above numbers, or the empty corner that R and pandas leave.
    """
    if not rows:
        raise table.nothing_left()
    width = usual_width(rows[1:] or rows)
    top, *data = [row for row in rows if len(row.cells) >= max(width - 1, min(width, 2))] or rows
    top = table.head[0] if table.has_column_names else top
    names = with_row_names(top.cells, data)
    if len(names) > len(top.cells) and is_decimal(data[0].cell(0)):
        names = [*top.cells, ""]  # The row names were moved to the end.
    cells = (pair for row in data[:50] for pair in enumerate(row.cells[:40]))
    numeric = {at for at, cell in cells if is_number(cell) or cell.startswith("[")}
    numeric -= set() if any(is_decimal(row.cells[0]) for row in data) else {0}  # They may be ids.
    has_word = any(are_words(pa.array([name])) for at, name in enumerate(names) if at in numeric)
    numbers = [*map(str, range(len(names)))]  # as pandas calls its columns
    counts = len(names) > 3 and names[1:] in (numbers[1:], numbers[:-1])
    if not (table.has_column_names or has_word or counts or plain_name(names[0]) in ROW_NAMES):
        names = []
    table.leave_out_above(top.line)
    return Header(top.line - (not names), columns_of(table, names or [""] * width, wanted), names)


def with_row_names(names: Sequence[str], rows: Sequence[Row]) -> list[str]:
    """R writes no name above its row names, so that its header is a cell short of the rows."""
    return ["", *names] if usual_width(rows) == len(names) + 1 else list(names)


def missing_columns(table: Table, expected: str, *keys: str) -> InputError:
    """The error for a table without the columns that `expected` describes and `keys` name."""
    rows = table.sample or table.head
    row = next(row for row in rows if len(row.cells) >= usual_width(rows))
    sentences = [f"Expected {expected}, but found {listing(row.cells)}.", *table.notes]
    if keys and len(row.cells) >= len(keys):
        example = table.columns_option(*(f"{key}=NAME" for key in keys))
        sentences.append(f"Say which is which, by name or number, as in {example}.")
    return table.error(" ".join(sentences), row.line)


def usual_width(rows: Sequence[Row]) -> int:
    return max(multimode(len(row.cells) for row in rows), default=0)


def _chosen(table: Table, names: Sequence[str], wanted: ColumnNames) -> dict[str, int | None]:
    """Where the user's choices are among these names. None is the choice of no column."""
    found: dict[str, int | None] = {}
    for key, name in ((key, choice.name) for key in wanted if (choice := table.choice(key))):
        plain = plain_name(name)
        alike = [at for at, each in enumerate(names) if plain and plain_name(each) == plain]
        if name in names or alike:
            found[key] = names.index(name) if name in names else alike[0]
        elif plain == "none":
            found[key] = None
        elif name.isdecimal() and 0 < int(name[:9]) <= len(names):
            found[key] = int(name) - 1
    return found


def _matched(table: Table, names: Sequence[str], wanted: ColumnNames) -> dict[str, int]:
    chosen = _chosen(table, names, wanted)
    free = ["" if at in chosen.values() else name for at, name in enumerate(names)]
    found = {**match_columns(free, {k: v for k, v in wanted.items() if k not in chosen}), **chosen}
    return {key: at for key in wanted if (at := found.get(key)) is not None}


def _top(table: Table) -> list[Row]:
    return table.head[: 1 if table.has_column_names else _MOST_ROWS_ABOVE]


def listing(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:40]) + ", ..." * (len(names) > 40)


def _names(table: Table, row: Row) -> list[str]:
    return row.cells[1:] if table.delimiter == " " and row.cells[0] == "#" else row.cells
