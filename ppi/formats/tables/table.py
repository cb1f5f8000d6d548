"""A table being read, whatever holds it, and what is decided about it on the way."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ppi.core.account import Account
from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.formats.choices import Choice, choices_in_force
from ppi.formats.result import Read
from ppi.formats.tables.batch import Batch, joined
from ppi.formats.tables.unpacking import check_memory

HEAD_ROWS = 300
_MOST_OTHER_COLUMNS = 60
NOT_UTF_8 = "This is not UTF-8 text. Save it as UTF-8 (in Excel: CSV UTF-8, or .xlsx)."
_UNDECODED, _MOST_UNDECODED_LINES = "\ufffd", 5000
_COMMENT = re.compile(r"#(?!N/A|REF!|NAME\?|VALUE!)|```")
_HASHED_ID = re.compile(r"#[^\s#]\S*")


class Escaped(str):
    """A cell that starts no comment, whatever it holds."""


class Row(NamedTuple):
    """A line's cells, without padding and without empty cells at its end."""

    line: int
    cells: list[str]
    # With those empty cells, as a header has them above a spreadsheet's column of remarks.
    width: int = 0

    @classmethod
    def trimmed(cls, line: int, cells: list[str]) -> "Row":
        width = len(cells)
        while cells and not cells[-1]:
            cells.pop()
        return cls(line, cells, width)

    @property
    def is_comment(self) -> bool:
        return bool(_COMMENT.match(self.cells[0])) and not isinstance(self.cells[0], Escaped)

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


class Table(ABC):
    """Look at `head` as often as needed, then pass once through `batches`, `rows` or `lines`."""

    # A tab, a comma, a semicolon, or " " for any run of white space. A format that knows better
    # than the guess may set it.
    delimiter = "\t"
    # What holds it: text, excel, parquet, hdf5 or frame.
    kind = "text"
    # What the request calls this table, as in `domains.protein=ORF`.
    input = ""
    # A sentence about its header, for the message about a choice that does not fit it.
    columns_seen = ""
    # True where line 1 is known to hold the column names: Parquet and DataFrames.
    has_column_names = False
    # Set once a header is known to stand above the rows that are read.
    is_headed = False

    def __init__(self, name: str, runtime: Runtime) -> None:
        self.name, self.runtime = name, runtime
        self.account = Account()
        self.notes: list[str] = []
        # The header's names, and the positions that were taken for each role.
        self.header_names: Sequence[str] = ()
        self.columns_read: dict[str, list[int]] = {}
        # The user's choices for this table alone, and those that it has followed.
        self.own_choices: dict[str, Choice] = {}
        self.keys_offered: dict[str, None] = {}
        self.honoured: set[Choice] = set()
        self._undecoded: dict[int, str] = {}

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
        return [row for row in self.head if not row.is_comment]

    def sample_below(self, line: int) -> list[Row]:
        return [row for row in self.sample if row.line > line]

    def error(self, cause: str, line: int | None = None) -> InputError:
        garbled = line in self._undecoded and _UNDECODED in cause
        return InputError(NOT_UTF_8 if garbled else cause, self.name, line)

    def choice(self, key: str) -> Choice | None:
        """Which column the user says that `key` is in."""
        return self.own_choices.get(key) or choices_in_force().find(self.input, key)

    def is_told(self, key: str, word: str) -> bool:
        """Whether `columns` says `key=word`, as in `list=header`."""
        if (choice := self.choice(key)) and choice.name.lower() == word:
            self.honoured.add(choice)
            return True
        return False

    def columns_option(self, *entries: str) -> str:
        """The option for a message. Two screens can each need one, so a further one is named."""
        prefix = f"{self.input}." if self.input.startswith("with.") else ""
        return f"`columns='{','.join(prefix + entry for entry in entries)}'`"

    def record_columns(self, names: Sequence[str], used: Mapping[str, int | Sequence[int]]) -> None:
        """Keep the position, or positions, taken for each role, for the line on how it was read.

        `names` are the header's. Without a header, give an empty name for each column.
        """
        self.header_names = names
        self.columns_read = {
            key: [at] if isinstance(at, int) else [*at] for key, at in used.items()
        }

    def merge_roles(self, role: str, keys: Iterable[str]) -> None:
        """Show these columns under one role."""
        self.columns_read[role] = [at for key in keys for at in self.columns_read.pop(key, [])]

    def name_at(self, position: int) -> str:
        return "".join(self.header_names[position : position + 1]) or f"column {position + 1}"

    def name_of(self, role: str) -> str:
        """What the table calls the column of this role, if it has one."""
        return "".join(map(self.name_at, self.columns_read.get(role, [])[:1]))

    def remember_undecoded(self, lines: Iterable[tuple[int, str]]) -> None:
        """Bytes that are not UTF-8 were replaced in some of these, which may not matter."""
        garbled = ((line, text) for line, text in lines if _UNDECODED in text)
        room = max(_MOST_UNDECODED_LINES - len(self._undecoded), 0)
        self._undecoded.update(list(islice(garbled, room)))  # At once, since threads share it.

    def check_decoded(self, frame: pd.DataFrame) -> None:
        """Refuse a result that holds any of those bytes."""
        if not self._undecoded:
            return
        texts = frame.select_dtypes(exclude=["number", "bool"]).items()
        for cells in (frame.columns, frame.index, *(cells for _, cells in texts)):
            for garbled in list(cells[cells.astype(str).str.contains(_UNDECODED)])[:1]:
                word = next(word for word in re.split(r"[|\s]", garbled) if _UNDECODED in word)
                lines = (line for line, text in self._undecoded.items() if word in text)
                raise self.error(NOT_UTF_8, min(lines, default=None))
        self.note(f"Line {min(self._undecoded)} is not UTF-8, but in a part that is not used.")

    def note(self, sentence: str) -> None:
        """Tell the user, once, of something that was decided or that may matter."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    def batch_of(
        self, rows: Iterable[Row], columns: Mapping[str, int], width: int | None = None
    ) -> Batch:
        """Ragged rows as a batch."""
        data, size = [], 0
        for row in rows:
            if self.skip_comment(row, width):
                continue
            if width is not None and len(row.cells) > width:
                cause = f"The row has {len(row.cells)} cells, but the table has {width} columns."
                raise self.error(cause, row.line)
            data.append(row)
            self.check_memory(size := size + 64 * len(row.cells))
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

    def leave_out_above(self, first_line: int) -> None:
        """Without a header to mark where the data starts, what is skipped may have been data."""
        for row in self.sample:
            if row.line < first_line and not row.cells[0].startswith("!"):
                self.leave_out(row, "above the first row of data")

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
