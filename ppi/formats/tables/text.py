"""A text table, streamed in blocks of whole lines."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.formats.tables.batch import PADDING, Batch, as_mask, joined
from ppi.formats.tables.blocks import Block, BlockReader, a_step_ahead, end_outside_quotes
from ppi.formats.tables.cells import matches
from ppi.formats.tables.parsing import Records, any_starts, may_hold_no_data, plain_columns, records
from ppi.formats.tables.table import HEAD_ROWS, Escaped, Row, Table
from ppi.formats.tables.unpacking import MIB

BLOCK_BYTES = 4 * MIB
# Small batches are joined up to this size, since each step on a batch has a fixed cost.
_BATCH_CELLS, _BATCH_BLOCKS = 500_000, 16
# Past this many columns, Arrow's cost for each makes the way for ragged rows the quicker.
_FEW_COLUMNS = 512
# An apostrophe before these keeps a cell from being run as a formula, or skipped as a comment.
_ESCAPED = r"^'('*\s*[=+\-@#\t\r])"
_NO_TABLES = {
    r"(?is)<(?:\?xml.*?<)?graphml": "GraphML. Export the network as SIF or as a table of edges",
    r"(?s)<.*?interproscan-version": "InterProScan's XML. Give its TSV (-f tsv)",
    r'(?s)\{.*?"interproscan-version"': "InterProScan's JSON. Give its TSV (-f tsv)",
    r"(?s)##gff-version.*?##interproscan": "InterProScan's GFF3. Give its TSV (-f tsv)",
    r"##gff-version": "GFF, which is not read. Give the TSV of the tool that wrote it",
    r"(?i)<(?:!doctype|html|\?xml)": "a web page or XML, not a table. Give TSV or CSV",
    r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:': "JSON, not a table. Give TSV or CSV",
}


class TextTable(Table):
    def __init__(self, stream: IO[bytes], name: str, runtime: Runtime) -> None:
        super().__init__(name, runtime)
        self._reader = BlockReader(stream, name, BLOCK_BYTES)
        self._unread = iter(self._reader)
        first = self._as_utf_8(next(self._unread, Block(1, 1, b"\n")))
        self._first = first.below(len(first.data) - len(first.data.lstrip(b"\n")))
        top = self._first.data[: -len(self._first.data.split(b"\n", 2 * HEAD_ROWS)[-1]) or None]
        self._top = top[: end_outside_quotes(top, len(top)) or None] or b"\n"
        self._heads: dict[str, tuple[list[Row], dict[int, int]]] = {}
        for pattern, format in _NO_TABLES.items():
            if re.match(pattern, top[:2000].decode(errors="replace").lstrip()):
                raise self.error(f"This is {format}.")
        self.delimiter = _likeliest_delimiter(self._top.decode().split("\n"))

    @property
    def head(self) -> list[Row]:
        if self.delimiter not in self._heads:
            found, first = records(self._top, self.delimiter), self._first.first_line
            widths = dict(zip((first + found.lines).tolist(), found.widths.tolist(), strict=True))
            self._heads[self.delimiter] = list(islice(_as_rows(found, first), HEAD_ROWS)), widths
        if not self._heads[self.delimiter][0]:
            raise self.error("The file is empty.")
        return self._heads[self.delimiter][0]

    def unnamed_columns(self, header: Row) -> int:
        width = self._heads[self.delimiter][1].get(header.line, 0)
        return 0 if self.delimiter == " " else max(width - len(header.cells), 0)

    def lines(self) -> Iterator[tuple[int, str]]:
        for block in map(self._as_utf_8, self._blocks(0)):
            yield from enumerate(block.data.decode().split("\n")[:-1], block.first_line)

    def rows(self, after: int = 0) -> Iterator[Row]:
        for block in map(self._as_utf_8, self._blocks(after)):
            yield from _as_rows(records(block.data, self.delimiter), block.first_line)

    def batches(
        self, columns: Mapping[str, int], after: int = 0, width: int | None = None
    ) -> Iterator[Batch]:
        self._reader.size = max(self._reader.size, min(len(columns) * 8192, 8 * MIB))
        pending: list[Batch] = []
        parse = partial(self._parse, columns, width)
        for batch, odd_rows in a_step_ahead(parse, self._blocks(after)):
            if odd_rows and len(odd := self.batch_of(odd_rows, columns, width)):
                batch = joined([batch, odd])
                batch = batch.take(np.argsort(batch.lines))
            pending += [batch] if len(batch) else []
            cells = sum(map(len, pending)) * len(columns)
            if cells >= _BATCH_CELLS or len(pending) == _BATCH_BLOCKS:
                yield joined(pending)
                pending = []
        if pending:
            yield joined(pending)

    def _parse(
        self, columns: Mapping[str, int], width: int | None, block: Block
    ) -> tuple[Batch, list[Row]]:
        """The rows of data; and apart from them, those that start with # or are too wide."""
        positions, odd_rows = list(columns.values()), []
        few = len(positions) <= _FEW_COLUMNS
        cells = plain_columns(block.data, self.delimiter, positions, width) if few else None
        # Where the cells that are used are ASCII, the rest of the block may hold anything.
        is_ascii = cells is not None and cells.buffers()[2].to_pybytes().isascii()
        if not is_ascii and (decoded := self._as_utf_8(block)) != block:
            return self._parse(columns, width, decoded)
        if cells is not None and len(cells) == block.line_count * len(positions):
            lines = np.arange(block.line_count)
        else:
            found = records(block.data, self.delimiter)
            rows = np.arange(len(found.lines))
            limit = np.inf if width is None else width
            if may_hold_no_data(found.columns(rows, [0])) or found.widths.max() > limit:
                found = found.trimmed()
                odd = (found.widths > limit) | matches(found.columns(rows, [0]), "^[#`]")
                odd_rows = [_row(found, int(row), block.first_line) for row in np.flatnonzero(odd)]
                rows = np.flatnonzero(~odd & (found.widths > 0))
            lines, cells = found.lines[rows], found.columns(rows, positions)
        if any_starts(cells, b"'"):
            cells = pc.replace_substring_regex(cells, _ESCAPED, r"\1")
        arrays = {key: cells.slice(at * len(lines), len(lines)) for at, key in enumerate(columns)}
        return Batch(self, block.first_line + lines, arrays), odd_rows

    def _blocks(self, after: int) -> Iterator[Block]:
        for block in chain([self._first], self._unread):
            self.step(block.first_line)
            if (wanted := block.below(after)).data:
                yield wanted

    def _as_utf_8(self, block: Block) -> Block:
        data = block.data
        try:
            ends = pa.py_buffer(np.array([0, len(data)], np.int32))
            pa.StringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
        except pa.ArrowInvalid:
            text = data.decode(errors="replace")
            self.remember_undecoded(enumerate(text.split("\n"), block.first_line))
            data = text.encode()
        # That byte starts the accents that macOS stores apart from their letters.
        if b"\xcc" in data:
            data = unicodedata.normalize("NFC", data.decode()).encode()
        return block._replace(data=data)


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


def _as_rows(found: Records, first_line: int) -> Iterator[Row]:
    found = found.trimmed()
    cells = found.cells.to_numpy(zero_copy_only=False).tolist()
    for index in np.flatnonzero(as_mask(pc.starts_with(found.cells, "'"))):
        cells[index] = _as_typed(cells[index])
    spans = (first_line + found.lines, found.starts, found.starts + found.widths)
    for line, start, end in zip(*(numbers.tolist() for numbers in spans), strict=True):
        if end > start:
            yield Row(line, cells[start:end])


def _row(found: Records, row: int, first_line: int) -> Row:
    cells = found.cells.slice(found.starts[row], found.widths[row]).to_pylist()
    return Row(first_line + int(found.lines[row]), list(map(_as_typed, cells)))


def _as_typed(cell: str) -> str:
    return Escaped(cell[1:]) if re.match(_ESCAPED, cell) else cell
