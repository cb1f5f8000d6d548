"""A text table, streamed in blocks of whole lines."""

import codecs
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import IO, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from ppi.core.errors import LimitError
from ppi.core.runtime import Runtime
from ppi.formats.tables.batch import Batch, joined
from ppi.formats.tables.delimiters import guess_delimiter, split_rows
from ppi.formats.tables.grid import cut
from ppi.formats.tables.table import HEAD_ROWS, Row, Table
from ppi.formats.tables.unpacking import MIB

# The first block is the head. The later ones stay in the cache, unless the table is very wide.
HEAD_BYTES = 4 * MIB
BLOCK_BYTES = 2 * MIB
MAX_LINE_BYTES = 16 * MIB
# Small batches are joined up to this size, since each step on a batch has a fixed cost.
_BATCH_CELLS, _BATCH_BLOCKS = 500_000, 32
_HEAD_LINES = 2 * HEAD_ROWS
_BLOCKS_AHEAD = 8

_Output = TypeVar("_Output")


class _Block(NamedTuple):
    first_line: int
    data: bytes  # UTF-8, with \n after every line

    def lines(self, limit: int = -1) -> list[str]:
        return [line.decode() for line in self.data.split(b"\n", limit)[:-1]]

    def below(self, line: int) -> "_Block":
        if line < self.first_line:
            return self
        *skipped, rest = self.data.split(b"\n", line - self.first_line + 1)
        return _Block(self.first_line + len(skipped), rest)


class TextTable(Table):
    def __init__(self, stream: IO[bytes], name: str, runtime: Runtime) -> None:
        super().__init__(name, runtime)
        self._block_bytes = HEAD_BYTES
        self._unread = self._read_blocks(stream)
        first = next(self._unread, _Block(1, b""))
        self._block_bytes = BLOCK_BYTES
        self._first = first.below(len(first.data) - len(first.data.lstrip(b"\n")))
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

    def unnamed_columns(self, header: Row) -> int:
        if self.delimiter == " ":
            return 0
        line = self._head_lines[header.line - self._first.first_line]
        return line[len(line.rstrip(f' "{self.delimiter}')) :].count(self.delimiter)

    def lines(self) -> Iterator[tuple[int, str]]:
        for block in self._blocks(0):
            yield from enumerate(block.lines(), block.first_line)

    def rows(self, after: int = 0) -> Iterator[Row]:
        blocks = self._blocks(after)
        for block in blocks:
            yield from self._split_carefully(block, blocks)

    def batches(
        self, columns: Mapping[str, int], after: int = 0, width: int | None = None
    ) -> Iterator[Batch]:
        self._block_bytes = max(self._block_bytes, min(len(columns) * 8192, 8 * MIB))
        pending: list[Batch] = []
        for batch in filter(len, self._batch_a_block(columns, after, width)):
            pending.append(batch)
            cells = sum(map(len, pending)) * len(columns)
            if cells >= _BATCH_CELLS or len(pending) == _BATCH_BLOCKS:
                yield joined(pending)
                pending = []
        if pending:
            yield joined(pending)

    def _batch_a_block(
        self, columns: Mapping[str, int], after: int, width: int | None
    ) -> Iterator[Batch]:
        cuts = _a_step_ahead(partial(self._cut, columns, width), self._blocks(after))
        for block, quick in cuts:
            if quick is None:
                following = (block for block, _ in cuts)
                yield self.batch_of(self._split_carefully(block, following), columns, width)
            else:
                batch, comments = quick
                for comment in comments:
                    self.skip_comment(comment)
                yield batch

    def _cut(
        self, columns: Mapping[str, int], width: int | None, block: _Block
    ) -> tuple[Batch, list[Row]] | None:
        """The data and the comments that `split_rows` would give; None if it takes that to tell."""
        grid = cut(block.data, self.delimiter)
        if grid is None:
            return None
        is_data = np.ones(len(grid.widths), bool)
        comments = []
        if len(doubtful := grid.doubtful_rows()):
            is_data = ~grid.empty_rows()
            lines = block.data.split(b"\n")
            for index in doubtful[is_data[doubtful]].tolist():
                line = lines[index].decode()
                row = next(split_rows([line], block.first_line + index, self.delimiter), None)
                is_data[index] = row is not None and not row.is_comment
                comments += [row] if row and row.is_comment else []
        rows = np.flatnonzero(is_data)
        if width is not None and grid.overflows(rows, width):
            return None
        arrays = dict(zip(columns, grid.columns(rows, list(columns.values())), strict=True))
        return Batch(self, block.first_line + rows, arrays), comments

    def _split_carefully(self, block: _Block, following: Iterator[_Block]) -> Iterator[Row]:
        """With as many of the following blocks as it takes to close a quoted cell."""
        data, quotes = block.data, _count(block.data, '"')
        while quotes % 2 and len(data) < MAX_LINE_BYTES and (more := next(following, None)):
            data, quotes = data + more.data, quotes + _count(more.data, '"')
        lines = data.decode().split("\n")[:-1]
        return split_rows(lines, block.first_line, self.delimiter)

    def _blocks(self, after: int) -> Iterator[_Block]:
        for block in chain([self._first], self._unread):
            self.step(block.first_line)
            if (wanted := block.below(after)).data:
                yield wanted

    def _read_blocks(self, stream: IO[bytes]) -> Iterator[_Block]:
        line = 1
        for data in self._whole_lines(stream):
            if line == 1:
                data = data.removeprefix(codecs.BOM_UTF8)
            if b"\r" in data:
                data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            yield _Block(line, self._checked(data, line))
            line += _count(data, "\n")

    def _whole_lines(self, stream: IO[bytes]) -> Iterator[bytes]:
        rest = b""
        while read := stream.read(self._block_bytes):
            # A last \r waits for the next read, which may start with its \n.
            end = read.rfind(b"\n") + 1 or read.rfind(b"\r", 0, -1) + 1
            if end:
                yield b"".join([rest, memoryview(read)[:end]])
            rest = read[end:] if end else rest + read
            if len(rest) > MAX_LINE_BYTES:
                limit = MAX_LINE_BYTES // MIB
                raise LimitError(f"{self.name}: A line is longer than the limit of {limit} MiB.")
        if rest:
            yield rest + b"\n"

    def _checked(self, data: bytes, first_line: int) -> bytes:
        try:
            ends = pa.py_buffer(np.array([0, len(data)], np.int32))
            pa.StringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
        except pa.ArrowInvalid:
            readable = data.decode(errors="replace").partition("\ufffd")[0]
            raise self.error(
                "This is not UTF-8 text. Save it as UTF-8 (in Excel: CSV UTF-8, or .xlsx).",
                first_line + readable.count("\n"),
            ) from None
        # That byte starts the accents that macOS stores apart from their letters.
        return unicodedata.normalize("NFC", data.decode()).encode() if b"\xcc" in data else data


def _a_step_ahead(
    work: Callable[[_Block], _Output], blocks: Iterator[_Block]
) -> Iterator[tuple[_Block, _Output]]:
    """Each block with its output, made on a second thread while the next blocks are read."""
    with ThreadPoolExecutor(1) as worker:
        started = ((block, worker.submit(work, block)) for block in blocks)
        waiting = deque(islice(started, _BLOCKS_AHEAD))
        while waiting:
            block, output = waiting.popleft()
            waiting.extend(islice(started, 1))
            yield block, output.result()


def _count(data: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))
