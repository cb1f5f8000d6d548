"""A text table, streamed in blocks of whole lines.

Arrow parses a block that is a clean rectangle. Any other block, with ragged or empty rows, comments
or line breaks in cells, is split line by line, with the same result.
"""

import io
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ppi.core.errors import LimitError
from ppi.core.runtime import Runtime
from ppi.formats.tables.batch import PADDING, Batch
from ppi.formats.tables.delimiters import MAX_CELL_LINES, guess_delimiter, split_rows
from ppi.formats.tables.table import HEAD_ROWS, Row, Table
from ppi.formats.tables.unpacking import MIB

BLOCK_CHARACTERS = 4 * MIB
MAX_LINE_CHARACTERS = 16 * MIB
_HEAD_LINES = 2 * HEAD_ROWS


class _Block(NamedTuple):
    first_line: int
    line_count: int
    data: bytes  # UTF-8, with \n after every line

    def lines(self, limit: int = -1) -> list[str]:
        return self.data.decode().split("\n", limit)[:-1]

    def below(self, line: int) -> "_Block":
        skipped = min(max(line - self.first_line + 1, 0), self.line_count)
        rest = self.data.split(b"\n", skipped)[-1]
        return _Block(self.first_line + skipped, self.line_count - skipped, rest)


class TextTable(Table):
    def __init__(self, stream: IO[bytes], name: str, runtime: Runtime) -> None:
        super().__init__(name, runtime)
        # Bad bytes are let through here so that `_encode` can name their line.
        self._text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
        self._first = self._read_block(1)
        leading = len(self._first.data) - len(self._first.data.lstrip(b"\n"))
        self._first = self._first.below(leading)
        self._head_lines = self._first.lines(_HEAD_LINES)
        self._heads: dict[str, list[Row]] = {}
        self.delimiter = guess_delimiter(self._head_lines)

    @property
    def head(self) -> list[Row]:
        if self.delimiter not in self._heads:
            rows = split_rows(self._head_lines, self._first.first_line, self.delimiter)
            self._heads[self.delimiter] = list(islice(rows, HEAD_ROWS))
        if not self._heads[self.delimiter]:
            raise self.error("The file is empty.")
        return self._heads[self.delimiter]

    def lines(self) -> Iterator[tuple[int, str]]:
        for block in self._blocks(0):
            yield from enumerate(block.lines(), block.first_line)

    def rows(self, after: int = 0) -> Iterator[Row]:
        for block in self._blocks(after):
            yield from split_rows(block.lines(), block.first_line, self.delimiter)

    def batches(
        self, columns: Mapping[str, int], after: int = 0, width: int | None = None
    ) -> Iterator[Batch]:
        for block in self._blocks(after):
            batch = self._rectangle(block, columns, width)
            if batch is None:
                rows = split_rows(block.lines(), block.first_line, self.delimiter)
                batch = self.batch_of(rows, columns, width)
            if len(batch):
                yield batch

    def _blocks(self, after: int) -> Iterator[_Block]:
        block = self._first
        while block.data:
            self.step(block.first_line)
            if (wanted := block.below(after)).data:
                yield wanted
            block = self._read_block(block.first_line + block.line_count)

    def _read_block(self, first_line: int) -> _Block:
        data = self._encode(self._text.read(BLOCK_CHARACTERS) + self._read_line(), first_line)
        if b'"' in data and _count(data, '"') % 2:
            data += self._encode(self._rest_of_quoted_cell(), first_line + _count(data, "\n"))
        if data and not data.endswith(b"\n"):
            data += b"\n"
        return _Block(first_line, _count(data, "\n"), data)

    def _read_line(self) -> str:
        line = self._text.readline(MAX_LINE_CHARACTERS)
        if len(line) == MAX_LINE_CHARACTERS:
            limit = MAX_LINE_CHARACTERS // MIB
            raise LimitError(f"{self.name}: A line is longer than {limit} MiB, which is the limit.")
        return line

    def _rest_of_quoted_cell(self) -> str:
        rest = ""
        for _ in range(MAX_CELL_LINES):
            rest += (line := self._read_line())
            if line.count('"') % 2 or len(rest) > BLOCK_CHARACTERS:
                break
        return rest

    def _encode(self, text: str, first_line: int) -> bytes:
        text = unicodedata.normalize("NFC", text)
        try:
            return text.encode()
        except UnicodeEncodeError as error:
            raise self.error(
                "This is not UTF-8 text. Save it as UTF-8 (in Excel: CSV UTF-8, or .xlsx).",
                first_line + text.count("\n", 0, error.start),
            ) from None

    def _rectangle(
        self, block: _Block, columns: Mapping[str, int], width: int | None
    ) -> Batch | None:
        """The block as Arrow parses it, or None where that could differ from `split_rows`."""
        data = block.data
        if self.delimiter == " " and (b"  " in data or b" \n" in data or b"\t" in data):
            return None
        first = next(split_rows([data[: data.index(b"\n")].decode() + self.delimiter + "."], 0,
                                self.delimiter))  # fmt: skip
        found = len(first.cells) - 1
        surplus = range(found if width is None else width, found)
        positions = sorted({0, *surplus, *(place for place in columns.values() if place < found)})
        parsed = self._parse(data, found, positions)
        if parsed is None or len(parsed[0]) != block.line_count:
            return None
        leading = pc.utf8_slice_codeunits(parsed[0], 0, 1)
        if pc.any(pc.is_in(leading, pa.array(["", "#", "`", *PADDING]))).as_py():
            return None
        if any(pc.max(pc.binary_length(parsed[position])).as_py() for position in surplus):
            return None
        if b'"' in data and not self._quotes_are_plain(data):
            return None
        empty = pa.repeat("", block.line_count)
        lines = np.arange(block.first_line, block.first_line + block.line_count)
        return Batch(self, lines, {key: parsed.get(place, empty) for key, place in columns.items()})

    def _parse(self, data: bytes, width: int, positions: list[int]) -> dict[int, pa.Array] | None:
        names = [str(position) for position in positions]
        try:
            parsed = csv.read_csv(
                pa.BufferReader(data),
                csv.ReadOptions(
                    column_names=[str(position) for position in range(width)],
                    use_threads=False,
                    block_size=len(data) + 1,
                ),
                csv.ParseOptions(delimiter=self.delimiter),
                csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()),
                    include_columns=names,
                    check_utf8=False,
                ),
            )
        except (pa.ArrowInvalid, pa.ArrowKeyError):
            return None
        return {position: parsed[str(position)].combine_chunks() for position in positions}

    def _quotes_are_plain(self, data: bytes) -> bool:
        """Whether no quoted cell is padded, or left open at the block's end: Arrow reads both."""
        last_line = data[data.rfind(b"\n", 0, -1) + 1 :]
        padded = self.delimiter in ",;" and f'{self.delimiter} "'.encode() in data
        return not padded and last_line.count(b'"') % 2 == 0


def _count(data: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))
