"""A table being read, whatever holds it: text, a workbook, Parquet or a DataFrame."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.formats.result import Read
from ppi.formats.tables.batch import Batch, joined
from ppi.formats.tables.reading import Reading
from ppi.formats.tables.unpacking import check_memory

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
        arrays = {
            key: pa.array([row.cell(at) for row in data], pa.string())
            for key, at in columns.items()
        }
        return Batch(self, np.array([row.line for row in data], dtype=np.int64), arrays)

    def skip_comment(self, row: Row, width: int | None = None) -> bool:
        """Whether a row is a comment. Below a header, it may be an id that begins with #."""
        if not row.is_comment:
            return False
        fewest = (width or 2) if self.delimiter == " " else 2
        fits = fewest <= len(row.cells) <= (width or len(row.cells))
        if self.is_headed and fits and _HASHED_ID.fullmatch(row.cells[0]):
            self.note("Ids that begin with # were read as ids. Put a space after a comment's #.")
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
            size += batch.lines.nbytes + sum(column.nbytes for column in batch.columns.values())
            self.check_memory(size)
            kept += [batch] if len(batch) else []
        if not kept:
            raise self.nothing_left()
        return joined(kept)

    def check_memory(self, size: int) -> None:
        check_memory(self.name, size, self.runtime)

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
        used = {at for places in self.columns_read.values() for at in places}
        unused = [at for at in range(len(self.header_names)) if at not in used]
        return Read(
            frame,
            self.account,
            format,
            self.name,
            self.notes,
            columns={k: [*map(self.name_at, ats)] for k, ats in self.columns_read.items() if ats},
            not_read=list(map(self.name_at, unused)),
            unit=unit,
            other_cells={
                self.name_at(at): [row.cell(at) for row in self.sample[1:]]
                for at in unused[:_MOST_OTHER_COLUMNS]
            },
        )
