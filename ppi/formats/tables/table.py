"""A table being read, whatever holds it: text, a workbook, Parquet or a DataFrame."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ppi.core.errors import InputError, LimitError
from ppi.core.runtime import Runtime
from ppi.formats.result import Read
from ppi.formats.tables.batch import Batch, joined
from ppi.formats.tables.reading import Reading

HEAD_ROWS = 300
_MOST_OTHER_COLUMNS = 60
_COMMENT = re.compile(r"#(?!N/A|REF!|NAME\?|VALUE!)|```")
_HASHED_ID = re.compile(r"#[^\s#]\S*")


class Escaped(str):
    """A cell that starts no comment, whatever it holds."""


class Row(NamedTuple):
    """A line's cells, without padding and without empty cells at its end."""

    line: int
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        return bool(_COMMENT.match(self.cells[0])) and not isinstance(self.cells[0], Escaped)

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


class Table(Reading, ABC):
    """Look at `head` as often as needed, then pass once through `batches`, `rows` or `lines`."""

    # True where line 1 is known to hold the column names: Parquet and DataFrames.
    has_column_names = False
    # Set once a header is known to stand above the rows that are read.
    is_headed = False

    def __init__(self, name: str, runtime: Runtime) -> None:
        super().__init__(name, runtime)
        self.columns_read: dict[str, list[str]] = {}
        self._not_read: dict[int, str] = {}
        self._samples: dict[str, list[Row]] = {}

    @property
    @abstractmethod
    def head(self) -> list[Row]:
        """The first few hundred rows that are not empty, comments included. Never none."""

    @abstractmethod
    def rows(self, after: int = 0) -> Iterator[Row]:
        """Every row below line `after` that is not empty, comments included, ragged or not."""

    @abstractmethod
    def batches(
        self, columns: Mapping[str, int], after: int = 0, width: int | None = None
    ) -> Iterator[Batch]:
        """The rows below line `after`, without comments, as the columns at these positions.

        A short row gets empty cells. A row of more than `width` cells is an error.
        """

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, for formats that have no columns."""
        return ((row.line, "\t".join(row.cells)) for row in self.rows())

    @property
    def sample(self) -> list[Row]:
        """`head` without its comments."""
        if self.delimiter not in self._samples:
            self._samples[self.delimiter] = [row for row in self.head if not row.is_comment]
        return self._samples[self.delimiter]

    def sample_below(self, line: int) -> list[Row]:
        return [row for row in self.sample if row.line > line]

    def record_columns(self, names: Sequence[str], used: Mapping[str, int | Sequence[int]]) -> None:
        """Keep the position, or positions, taken for each role, for the line on how it was read.

        `names` are the header's. Without a header, give an empty name for each column.
        """

        def name(at: int) -> str:
            return (names[at] if at < len(names) else "") or f"column {at + 1}"

        places = {role: [at] if isinstance(at, int) else at for role, at in used.items()}
        taken = {at for each in places.values() for at in each}
        self.columns_read = {role: list(map(name, each)) for role, each in places.items() if each}
        self._not_read = {at: name(at) for at in range(len(names)) if at not in taken}

    def unnamed_columns(self, header: Row) -> int:
        """How many empty cells end a row of `head`, as above a spreadsheet's column of remarks."""
        return 0

    def batch_of(
        self, rows: Iterable[Row], columns: Mapping[str, int], width: int | None = None
    ) -> Batch:
        """Ragged rows as a batch."""
        data = []
        for row in rows:
            if self.skip_comment(row, width):
                continue
            if width is not None and len(row.cells) > width:
                cause = f"The row has {len(row.cells)} cells, but the table has {width} columns."
                raise self.error(cause, row.line)
            data.append(row)
        length = max(columns.values(), default=0) + 1
        padded = [row.cells + [""] * (length - len(row.cells)) for row in data]
        arrays = {
            key: pa.array([cells[position] for cells in padded], pa.string())
            for key, position in columns.items()
        }
        return Batch(self, np.array([row.line for row in data], dtype=np.int64), arrays)

    def skip_comment(self, row: Row, width: int | None = None) -> bool:
        """Whether a row is a comment. Below a header, it may be an id that begins with #."""
        if not row.is_comment:
            return False
        fewest = (width or 2) if self.delimiter == " " else 2
        fits = fewest <= len(row.cells) <= (width or len(row.cells))
        if self.is_headed and fits and _HASHED_ID.fullmatch(row.cells[0]):
            self.note(
                "Ids that begin with # were read as ids. A comment starts with # and a space."
            )
            return False
        # A comment that has cells may be a row that the user did not mean to hide.
        if len(row.cells) > 1 and (self.delimiter != " " or row.cells[0].strip("#-")):
            self.leave_out(row, "commented out with #")
        return True

    def leave_out(self, row: Row, reason: str) -> None:
        self.account.leave_out(reason, 1, [f"line {row.line}: {' '.join(row.cells[:4])}"])

    def gather(self, batches: Iterable[Batch]) -> Batch:
        """All batches as one, if they fit in memory and hold a row at all."""
        kept, size = [], 0
        for batch in batches:
            size += batch.size
            self.check_memory(size)
            if len(batch):
                kept.append(batch)
        if not kept:
            raise self.nothing_left()
        return joined(kept)

    def check_memory(self, size: int) -> None:
        """Refuse to hold `size` bytes of rows, if work on them would not fit beside them."""
        limit = self.runtime.memory_limit // 4
        if size > limit:
            raise LimitError(
                f"{self.name}: Its rows take more than {limit >> 20:,} MiB, a quarter of the "
                "memory limit. Filter it first."
            )

    def nothing_left(self) -> InputError:
        reasons = "; ".join(
            f"{reason} ({omission.count:,})" for reason, omission in self.account.left_out.items()
        )
        return self.error(f"Every row was left out: {reasons}." if reasons else "It has no rows.")

    def result(self, rows: Batch | pd.DataFrame, format: str, unit: str = "row") -> Read:
        """The finished read, with these rows counted as taken. `unit` says what one is."""
        if not len(rows):
            raise self.nothing_left()
        frame = rows.frame() if isinstance(rows, Batch) else rows
        self.check_decoded(frame)
        self.account.taken = len(frame)
        others = {
            name: [row.cell(at) for row in self.sample if row.cell(at) not in ("", name)]
            for at, name in islice(self._not_read.items(), _MOST_OTHER_COLUMNS)
        }
        columns = self.columns_read, list(self._not_read.values())
        return Read(frame, self.account, format, self.name, self.notes, *columns, unit, others)
