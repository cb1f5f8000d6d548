"""A table being read, whatever holds it, and what is decided about it on the way."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice
from statistics import multimode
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
from ppi.formats.tables.names import ColumnNames, listing, match_columns, plain_name
from ppi.formats.unpacking import check_memory

HEAD_ROWS = 300
_MOST_ROWS_ABOVE, _MOST_OTHER_COLUMNS = 60, 60
NOT_UTF_8 = "This is not UTF-8 text. Save it as UTF-8 (in Excel: CSV UTF-8, or .xlsx)."
UNDECODED, _MOST_UNDECODED_LINES = "\ufffd", 5000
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
    # A sentence about its header, for the message about a choice that does not fit it.
    columns_seen = ""
    # True where line 1 is known to hold the column names: Parquet and DataFrames.
    has_column_names = False
    # Set once a header is known to stand above the rows that are read.
    is_headed = False

    def __init__(self, name: str, runtime: Runtime, input: str, kind: str) -> None:
        """`input` is the request's name for it. `kind` is text, excel, parquet, hdf5 or frame."""
        self.name, self.runtime, self.input, self.kind = name, runtime, input, kind
        self.account = Account()
        self.notes: list[str] = []
        # The header's names, and the positions that were taken for each role.
        self.header_names: Sequence[str] = ()
        self.columns_read: dict[str, list[int]] = {}
        # Which column the user says that each role is in, and the choices that were followed.
        self.choices = choices_in_force().for_input(input)
        self.keys_offered: dict[str, None] = {}
        self.honoured: set[Choice] = set()
        self._reads = choices_in_force().reads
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

    @property
    def top(self) -> list[Row]:
        """The rows of which one may be the header."""
        return self.head[: 1 if self.has_column_names else _MOST_ROWS_ABOVE]

    @property
    def width(self) -> int:
        return usual_width(self.sample)

    def sample_below(self, line: int) -> list[Row]:
        return [row for row in self.sample if row.line > line]

    def error(self, cause: str, line: int | None = None) -> InputError:
        garbled = line in self._undecoded and UNDECODED in cause
        return InputError(NOT_UTF_8 if garbled else cause, self.name, line)

    def has_columns(self, *patterns: str) -> bool:
        """Whether a header has all these names, by which a format is known."""
        wanted = {pattern: [pattern] for pattern in patterns}
        return any(len(match_columns(row.cells, wanted)) == len(wanted) for row in self.top)

    def chosen(self, names: Sequence[str], wanted: ColumnNames) -> dict[str, int | None]:
        """Where the user's choices are among these names. None is the choice of no column."""
        found: dict[str, int | None] = {}
        for key in filter(self.choices.__contains__, wanted):
            plain = plain_name(name := self.choices[key].name)
            alike = [at for at, each in enumerate(names) if plain and plain_name(each) == plain]
            if name in names or alike:
                found[key] = names.index(name) if name in names else alike[0]
            elif plain == "none":
                found[key] = None
            elif name.isdecimal() and 0 < int(name[:9]) <= len(names):
                found[key] = int(name) - 1
        return found

    def matched(self, names: Sequence[str], wanted: ColumnNames) -> dict[str, int]:
        """As `match_columns`, but with what the user has chosen first."""
        chosen = self.chosen(names, wanted)
        free = ["" if at in chosen.values() else name for at, name in enumerate(names)]
        found = match_columns(free, {k: v for k, v in wanted.items() if k not in chosen}) | chosen
        return {key: at for key in wanted if (at := found.get(key)) is not None}

    def columns_of(self, names: Sequence[str], wanted: ColumnNames) -> dict[str, int]:
        """As `matched`, for the names of the header, so that the choices count as followed."""
        if any(names):
            self.columns_seen = f"{self.name} has the columns {listing(names)}."
            self.keys_offered.update(dict.fromkeys(wanted))
        chosen = self.chosen(names, wanted)
        for one, other in combinations(chosen, 2):
            if chosen[one] == chosen[other] is not None:
                raise self.error(f"`columns` gives {one} and {other} the same column.")
        self.honoured.update(self.choices[key] for key in chosen)
        return self.matched(names, wanted)

    def missing_columns(self, expected: str, *keys: str) -> InputError:
        """The error for a table without the columns that `expected` describes and `keys` name."""
        row = next(row for row in self.sample or self.head if len(row.cells) >= self.width)
        sentences = [f"Expected {expected}, but found {listing(row.cells)}.", *self.notes]
        if keys and len(row.cells) >= len(keys):
            example = self.columns_option(*(f"{key}=NAME" for key in keys))
            sentences.append(f"Say which is which, by name or number, as in {example}.")
        return self.error(" ".join(sentences), row.line)

    def is_told(self, key: str, word: str) -> bool:
        """Whether `columns` says `key=word`, as in `list=header`."""
        if (choice := self.choices.get(key)) and choice.name.lower() == word:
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
        self.columns_read = {key: np.ravel(at).tolist() for key, at in used.items()}

    def merge_roles(self, role: str, keys: Sequence[str]) -> None:
        """Show these columns under one role."""
        merged = [at for key in keys for at in self.columns_read.get(key, [])]
        self.unread(*set(keys) - {role})
        self.columns_read[role] = merged

    def unread(self, *roles: str) -> None:
        """These turned out to be of no use."""
        self.columns_read = {k: at for k, at in self.columns_read.items() if k not in roles}

    def name_at(self, position: int) -> str:
        return "".join(self.header_names[position : position + 1]) or f"column {position + 1}"

    def name_of(self, role: str) -> str:
        """What the table calls the column of this role, if it has one."""
        return "".join(map(self.name_at, self.columns_read.get(role, [])[:1]))

    def remember_undecoded(self, lines: Iterable[tuple[int, str]]) -> None:
        """Bytes that are not UTF-8 were replaced in some of these, which may not matter."""
        garbled = ((line, text) for line, text in lines if UNDECODED in text)
        room = max(_MOST_UNDECODED_LINES - len(self._undecoded), 0)
        self._undecoded.update(list(islice(garbled, room)))  # At once, since threads share it.

    def check_decoded(self, frame: pd.DataFrame) -> None:
        """Refuse a result that holds any of those bytes."""
        if not self._undecoded:
            return
        texts = frame.select_dtypes(exclude=["number", "bool"]).items()
        for cells in (frame.columns, frame.index, *(cells for _, cells in texts)):
            for garbled in list(cells[cells.astype(str).str.contains(UNDECODED)])[:1]:
                word = next(word for word in re.split(r"[|\s]", garbled) if UNDECODED in word)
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
        cells = {key: [row.cell(at) for row in data] for key, at in columns.items()}
        arrays = {key: pa.array(column, pa.string()) for key, column in cells.items()}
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
        reasons = "; ".join(f"{why} ({out.count:,})" for why, out in self.account.left_out.items())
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
        rows_seen = self.sample[1:]
        read = Read(pd.DataFrame(), self.account, format, self.name, self.notes, unit=unit)
        read.columns.update({k: [*map(self.name_at, v)] for k, v in self.columns_read.items() if v})
        read.not_read.extend(map(self.name_at, unused))
        for name, at in zip(read.not_read, unused[:_MOST_OTHER_COLUMNS], strict=False):
            read.other_cells[name] = [row.cell(at) for row in rows_seen]
        self._reads[self.input] = read
        return replace(read, table=frame, side_tables={})


def usual_width(rows: Sequence[Row]) -> int:
    return max(multimode(len(row.cells) for row in rows), default=0)
