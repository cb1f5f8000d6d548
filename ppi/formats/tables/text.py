"""Delimited text, streamed in blocks. Arrow splits the lines, and the csv module quoted cells."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from operator import attrgetter
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.errors import LimitError
from ppi.core.runtime import core_count
from ppi.formats.tables.batch import Batch, joined
from ppi.formats.tables.cells import PADDING, as_mask
from ppi.formats.tables.table import HEAD_ROWS, NOT_UTF_8, UNDECODED, Escaped, Row, Table
from ppi.formats.unpacking import MIB

BLOCK_BYTES, MAX_LINE_BYTES = MIB, 16 * MIB
# Blocks are split side by side, and then joined, since each step on a batch has a fixed cost.
_BLOCKS_A_BATCH = 16
_PIECES, _MOST_LINES_A_ROW = 32, 200
# An apostrophe before these keeps a cell from being run as a formula, or skipped as a comment.
_ESCAPED = r"^'('*\s*[=+\-@#\t\r])"
_NO_ID = f'^[{PADDING}"]*(?:[#`]|$)'
_is_filled = attrgetter("cells")
_NO_TABLES = {
    r"(?is)<(?:\?xml.*?<)?graphml": "GraphML. Export the network as SIF or as a table of edges",
    r"(?s)[<{#].*?interproscan-version": "InterProScan's XML, JSON or GFF3. Give its TSV (-f tsv)",
    r"##gff-version": "GFF, which is not read. Give the TSV of the tool that wrote it",
    r"(?i)<(?:!doctype|html|\?xml)": "a web page or XML, not a table. Give TSV or CSV",
    r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:': "JSON, not a table. Give TSV or CSV",
}


class Block(NamedTuple):
    first_line: int
    lines: pa.Array  # each with its \n
    has_quotes: bool = True  # of either kind

    def below(self, line: int) -> "Block":
        skipped = max(line - self.first_line + 1, 0)
        return Block(self.first_line + skipped, self.lines[skipped:], self.has_quotes)


class TextTable(Table):
    def __init__(self, stream: IO[bytes], *about: Any) -> None:
        super().__init__(*about)
        blocks = self._blocks(stream)
        first = next(blocks, Block(1, pa.array(["\n"])))
        self._unread = chain([first], blocks)
        line, lines, _ = first.below(pc.index(pc.not_equal(first.lines, "\n"), True).as_py())
        self._top = Block(line, lines[: 2 * HEAD_ROWS])
        top = self._top.lines.to_pylist()
        if 4 * top[0].count("\0") > len(top[0]):  # UTF-16, marked or not
            raise self.error(NOT_UTF_8, 1)
        for pattern, format in _NO_TABLES.items():
            if re.match(pattern, "".join(top[:50])[:2000].lstrip()):
                raise self.error(f"This is {format}.")
        self.delimiter = _likeliest_delimiter([line[:-1] for line in top])
        self._heads: dict[str, list[Row]] = {}

    @property
    def head(self) -> list[Row]:
        if self.delimiter not in self._heads:
            rows = self._rows_at(self._top, range(len(self._top.lines)))
            self._heads[self.delimiter] = list(islice(filter(_is_filled, rows), HEAD_ROWS))
        if not self._heads[self.delimiter]:
            raise self.error("The file is empty.")
        return self._heads[self.delimiter]

    def lines(self) -> Iterator[tuple[int, str]]:
        for block in self._unread:
            yield from enumerate(pc.ascii_rtrim(block.lines, "\n").to_pylist(), block.first_line)

    def rows(self, after: int = 0) -> Iterator[Row]:
        for block in (block.below(after) for block in self._unread):
            yield from filter(_is_filled, self._rows_at(block, range(len(block.lines))))

    def batches(
        self, columns: Mapping[str, int], after: int = 0, width: int | None = None
    ) -> Iterator[Batch]:
        blocks = (block.below(after) for block in self._unread)
        split = partial(self._split, columns, width)
        with ThreadPoolExecutor(min(core_count(), 4)) as pool:
            while parts := list(pool.map(split, islice(blocks, _BLOCKS_A_BATCH))):
                plain, odd = zip(*parts, strict=True)
                batch = joined(plain)
                if rows := list(filter(_is_filled, chain(*odd))):
                    batch = joined([batch, self.batch_of(rows, columns, width)])
                    batch = batch.take(np.argsort(batch.lines))
                if len(batch):
                    yield batch

    def _blocks(self, stream: IO[bytes]) -> Iterator[Block]:
        """Whole rows, with the same end to every line."""
        file, line = io.TextIOWrapper(stream, "utf-8-sig", errors="replace"), 1
        # In pieces, since one accent makes all of a string several times as slow to encode.
        pieces = map(str.encode, iter(partial(file.read, BLOCK_BYTES // _PIECES + 1), ""))
        # The first is larger, to hold the head of a wide table.
        while start := list(islice(pieces, _PIECES * (4 if line == 1 else 1))):
            if len(rest := file.readline(MAX_LINE_BYTES)) == MAX_LINE_BYTES:
                raise LimitError(f"{self.name}: A line is longer than {MAX_LINE_BYTES // MIB} MiB.")
            data = b"".join([*start, rest.encode()])
            if b'"' in data and np.count_nonzero(np.frombuffer(data, np.uint8) == ord('"')) % 2:
                data += _until_closing_quote(file).encode()
            if b"\xcc" in data:  # An accent that is stored apart from its letter, as macOS does.
                data = unicodedata.normalize("NFC", data.decode()).encode()
            lines = _lines_of(data if data.endswith(b"\n") else data + b"\n")
            if b"\xef" in data and UNDECODED.encode() in data:
                self.remember_undecoded(enumerate(lines.to_pylist(), line))
            yield Block(line, lines, b'"' in data or b"'" in data)
            line += len(lines)

    def _split(
        self, columns: Mapping[str, int], width: int | None, block: Block
    ) -> tuple[Batch, list[Row]]:
        """The lines that need only be split; and as rows, those that need a closer look."""
        if self.delimiter == " ":
            lists = pc.utf8_split_whitespace(pc.utf8_trim(block.lines, PADDING))
        else:
            lists = pc.split_pattern(block.lines, self.delimiter)
        cells, bounds = lists.values, lists.offsets.to_numpy()
        starts, widths = bounds[:-1], np.diff(bounds)
        is_odd, firsts = widths > (width or np.inf), cells.take(starts)
        # A comment, or a row without an id. The quick test spares most ids the slow one.
        doubtful = np.flatnonzero(~as_mask(pc.ascii_is_alnum(firsts)))
        is_odd[doubtful] |= as_mask(pc.match_substring_regex(firsts.take(doubtful), _NO_ID))
        if block.has_quotes:
            # A quote that is still open at a cell's end hides a delimiter or a line break.
            unpadded = pc.ascii_ltrim(cells, " ") if self.delimiter in ",;" else cells
            quoted = np.flatnonzero(as_mask(pc.starts_with(unpadded, '"')))
            closed = pc.match_substring_regex(cells.take(quoted), r'^ *"[^"]*"[ \n]*$')
            is_odd[np.searchsorted(starts, quoted[~as_mask(closed)], "right") - 1] = True
        odd = list(self._rows_at(block, np.flatnonzero(is_odd).tolist()))
        is_odd[[row.line - block.first_line for row in odd]] = True
        rows, places = np.flatnonzero(~is_odd), np.array(list(columns.values()))[:, None]
        wanted = pa.array((starts[rows] + places).ravel(), mask=(places >= widths[rows]).ravel())
        found = pc.ascii_trim(cells.take(wanted), " \n")
        found = found.fill_null("") if found.null_count else found
        if block.has_quotes and len(quoted):
            found = pc.if_else(pc.starts_with(found, '"'), pc.ascii_trim(found, '"'), found)
        if block.has_quotes and pc.starts_with(found, "'").true_count:
            found = pc.replace_substring_regex(found, _ESCAPED, r"\1")
        arrays = {key: found.slice(at * len(rows), len(rows)) for at, key in enumerate(columns)}
        return Batch(self, block.first_line + rows, arrays), odd

    def _rows_at(self, block: Block, places: Sequence[int]) -> Iterator[Row]:
        """A row for each of these lines. One that a quoted cell runs into gets an empty row."""
        lines, end = block.lines.to_pylist() if places else [], 0
        for at in places:
            if at < end:
                continue
            if '"' in lines[at]:
                cells, count = _quoted_row(lines[at : at + _MOST_LINES_A_ROW], self.delimiter)
            else:
                cells, count = lines[at].split(self.delimiter.strip(" ") or None), 1
            cells = [cell.strip(PADDING) for cell in cells]
            if "'" in lines[at]:
                cells = [Escaped(cell[1:]) if re.match(_ESCAPED, cell) else cell for cell in cells]
            yield Row.trimmed(block.first_line + at, cells)
            end = at + count
            yield from (Row(block.first_line + taken, []) for taken in range(at + 1, end))


def _lines_of(data: bytes) -> pa.Array:
    """Without a copy of the bytes, which would cost a third as much as splitting them."""
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1
    bounds = pa.py_buffer(np.append(0, ends).astype(np.int32))
    return pa.StringArray.from_buffers(len(ends), bounds, pa.py_buffer(data))


def _until_closing_quote(file: IO[str]) -> str:
    """The further lines of a quoted cell that has line breaks."""
    text = ""
    for _ in range(_MOST_LINES_A_ROW):
        if (text := text + file.readline(MAX_LINE_BYTES)).count('"') % 2:
            break
    return text


def _quoted_row(lines: Sequence[str], delimiter: str) -> tuple[list[str], int]:
    """The cells of the row that starts these lines, and how many lines it takes."""
    first = " ".join(lines[0].split()) if delimiter == " " else lines[0]
    is_open = bool(first.count('"') % 2)
    source = [first, *lines[1:]] if is_open else [first]
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=is_open)
    with suppress(csv.Error):
        cells = next(reader)
        # A stray quote must not swallow the whole rows below it.
        widths = {line.count(delimiter) + 1 for line in lines[: reader.line_num] if line != "\n"}
        if reader.line_num == 1 or len(widths) > 1 or min(widths) < len(cells):
            return cells, reader.line_num
    return [re.sub(r'^ *"([^"]*)"\s*$', r"\1", cell) for cell in first.split(delimiter)], 1


def _likeliest_delimiter(lines: Sequence[str]) -> str:
    """The one that parts most of the last lines, below any title, into as many cells."""
    filled = [line[:100_000] for line in lines if line.strip(PADDING + ",;")]
    data = [line for line in filled if not line.startswith(("#", "!", "```"))] or filled
    data = [re.sub('"[^"]*"', "q", line) if '"' in line else line for line in data]
    tabs = ["\t" in line.strip() for line in data]
    if 2 * sum(tabs) > len(tabs):
        return "\t"

    def agreement(delimiter: str) -> tuple[bool, int]:
        widths = [len(line.split(delimiter.strip(" ") or None)) for line in data]
        lower = widths[len(widths) // 2 :]
        usual = Counter(width for width in widths if width > 1).most_common(1)
        return 2 * sum(width > 1 for width in lower) > len(lower), usual[0][1] if usual else 0

    decimal = re.compile(r"(?<!\S)[+-]?\d+,\d+([eE][+-]?\d+)?(?!\S)")
    commas_are_decimal = all("," not in decimal.sub("", line) for line in data if "," in line)
    best = max("\t; ," if commas_are_decimal else "\t;, ", key=agreement)
    return best if agreement(best)[0] and not (best == " " and tabs[-1]) else "\t"
