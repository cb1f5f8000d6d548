"""A table being read, whatever holds it: text, a workbook, Parquet or a DataFrame."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ppi.core.account import Account
from ppi.core.errors import InputError, LimitError
from ppi.core.runtime import Runtime
from ppi.formats.result import Read
from ppi.formats.tables.batch import Batch, joined
from ppi.formats.tables.numbers import NumberParser

HEAD_ROWS = 300
_COMMENT = re.compile(r"#(?!N/A|REF!|NAME\?|VALUE!)|```")


class Row(NamedTuple):
    """A line's cells, without padding and without empty cells at its end."""

    line: int
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        return bool(_COMMENT.match(self.cells[0]))

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


class Table(ABC):
    """Look at `head` as often as needed, then pass once through `batches`, `rows` or `lines`."""

    # A tab, a comma, a semicolon, or " " for any run of white space. A format that knows better
    # than the guess may set it.
    delimiter = "\t"
    # True where line 1 is known to hold the column names: Parquet and DataFrames.
    has_column_names = False

    def __init__(self, name: str, runtime: Runtime) -> None:
        self.name, self.runtime = name, runtime
        self.account = Account()
        self.notes: list[str] = []
        self.number_parser = NumberParser()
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

    def unnamed_columns(self, header: Row) -> int:
        """How many empty cells end a row of `head`, as above a spreadsheet's column of remarks."""
        return 0

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)

    def note(self, sentence: str) -> None:
        """Tell the user, once, of something that was decided or that may matter."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    def step(self, line: int) -> None:
        self.runtime.step(f"Reading {self.name}", line)

    def batch_of(
        self, rows: Iterable[Row], columns: Mapping[str, int], width: int | None = None
    ) -> Batch:
        """Ragged rows as a batch."""
        data = []
        for row in rows:
            if row.is_comment:
                self.skip_comment(row)
            elif width is not None and len(row.cells) > width:
                cause = f"The row has {len(row.cells)} cells, but the table has {width} columns."
                raise self.error(cause, row.line)
            else:
                data.append(row)
        length = max(columns.values(), default=0) + 1
        padded = [row.cells + [""] * (length - len(row.cells)) for row in data]
        arrays = {
            key: pa.array([cells[position] for cells in padded], pa.string())
            for key, position in columns.items()
        }
        return Batch(self, np.array([row.line for row in data], dtype=np.int64), arrays)

    def skip_comment(self, row: Row) -> None:
        """A comment that has cells may be a row that the user did not mean to hide."""
        if len(row.cells) > 1 and (self.delimiter != " " or row.cells[0].strip("#-")):
            self.leave_out(row, "commented out with #")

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

    def result(self, rows: Batch | pd.DataFrame, format: str) -> Read:
        """The finished read, with these rows counted as taken."""
        if not len(rows):
            raise self.nothing_left()
        frame = pa.table(rows.columns).to_pandas() if isinstance(rows, Batch) else rows
        self.account.taken = len(frame)
        return Read(frame, self.account, format, self.name, self.notes)
