"""Where a block's cells begin and end, found with whole-array operations.

This is the fast counterpart of `delimiters.split_rows`. The CSV parsers of Arrow and pandas copy
every cell and refuse ragged rows; this copies only the columns that are wanted.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_NEWLINE, _SPACE, _QUOTE = b'\n "'
# A row that starts with any other byte may be empty or a comment.
_STARTS_DATA = np.array([_SPACE < byte < 128 and byte not in b"#`" for byte in range(256)])


@dataclass(frozen=True)
class Grid:
    data: bytes
    # Each cell's span in `data`, without its quotes.
    starts: np.ndarray
    ends: np.ndarray
    # Each line's first cell and number of cells.
    first: np.ndarray
    widths: np.ndarray
    has_quotes: bool

    def empty_rows(self) -> np.ndarray:
        """A mask of the lines that hold nothing but separators."""
        filled = np.concatenate([[0], np.cumsum(self.ends > self.starts)])
        return filled[self.first + self.widths] == filled[self.first]

    def doubtful_rows(self) -> np.ndarray:
        """The lines whose first cell does not show that they hold data."""
        cell = np.minimum(self.first, len(self.starts) - 1)
        start = self.starts[cell]
        leading = np.frombuffer(self.data, np.uint8)[start]
        return np.flatnonzero(
            (self.widths == 0) | (self.ends[cell] == start) | ~_STARTS_DATA[leading]
        )

    def overflows(self, rows: np.ndarray, width: int) -> bool:
        """Whether any of these lines holds anything past its first `width` cells."""
        wide = rows[self.widths[rows] > width]
        last = self.first[wide] + self.widths[wide] - 1
        span = self.ends[last] - self.starts[self.first[wide] + width]
        return bool((span != self.widths[wide] - width - 1).any())

    def columns(self, rows: np.ndarray, positions: Sequence[int]) -> list[pa.Array]:
        """These lines' cells at each position; empty where a line is too short."""
        places = np.array(positions)[:, None]
        spans = np.empty(2 * len(self.starts) + 2, np.int32)
        spans[0:-2:2], spans[1:-2:2], spans[-2:] = self.starts, self.ends, len(self.data)
        # Cells and the gaps between them alternate, and an empty cell comes last.
        pieces = pa.StringArray.from_buffers(len(spans) - 1, *map(pa.py_buffer, (spans, self.data)))
        wanted = np.where(places < self.widths[rows], self.first[rows] + places, len(self.starts))
        cells = pieces.take(2 * wanted.ravel())
        if self.has_quotes and b'""' in self.data:
            cells = pc.replace_substring(cells, '""', '"')
        return [cells.slice(index * len(rows), len(rows)) for index in range(len(positions))]


def cut(data: bytes, delimiter: str) -> Grid | None:
    """For whole lines. None if quotes are padded, stray or span lines, which takes more care."""
    text = np.frombuffer(data, np.uint8)
    ends = _separators(text, delimiter)
    starts = _after(ends)
    quoted = False
    if b'"' in data:
        leading = text[starts]
        after_padding = text[starts[leading == _SPACE] + 1]
        if delimiter != " " and np.isin(after_padding, (_SPACE, _QUOTE)).any():
            return None
        if quoted := bool((leading == _QUOTE).any()):
            if (outside := _outside_quotes(text, ends)) is None:
                return None
            ends, starts = outside, _after(outside)
    last = np.flatnonzero(text[ends] == _NEWLINE)
    if delimiter == " ":
        filled = ends > starts
        if not (data.isascii() and filled.any()):
            return None
        starts, ends, last = starts[filled], ends[filled], np.cumsum(filled)[last] - 1
    if quoted:
        wrapped = text[starts] == _QUOTE
        starts, ends = starts + wrapped, ends - wrapped
    first = _after(last)
    return Grid(data, starts, ends, first, last + 1 - first, quoted)


def _separators(text: np.ndarray, delimiter: str) -> np.ndarray:
    if delimiter == "\t":  # One pass finds tabs and line ends, and the few other control bytes.
        found = np.flatnonzero(text <= _NEWLINE)
        return found[text[found] >= ord("\t")]
    marks = text == _NEWLINE
    for byte in b" \t" if delimiter == " " else delimiter.encode():
        marks |= text == byte
    return np.flatnonzero(marks)


def _after(ends: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], ends[:-1] + 1])


def _outside_quotes(text: np.ndarray, separators: np.ndarray) -> np.ndarray | None:
    """The separators that part cells, if every quote opens a cell, closes it or is doubled."""
    quotes = np.flatnonzero(text == _QUOTE)
    if len(quotes) % 2:
        return None
    borders = text == _QUOTE
    borders[separators] = True
    if not (borders[quotes[0::2] - 1].all() and borders[quotes[1::2] + 1].all()):
        return None
    inside = np.searchsorted(quotes, separators) % 2 == 1
    return None if (text[separators[inside]] == _NEWLINE).any() else separators[~inside]
