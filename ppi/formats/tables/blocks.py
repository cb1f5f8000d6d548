"""A stream of text as blocks of whole rows, which know their lines."""

import codecs
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import IO, Any, NamedTuple, TypeVar

import numpy as np

from ppi.core.errors import InputError, LimitError
from ppi.formats.tables.reading import NOT_UTF_8
from ppi.formats.tables.unpacking import MIB

MAX_LINE_BYTES = 16 * MIB
_BLOCKS_AHEAD = 4
_MAX_CELL_BYTES = 64 * 1024  # of a quoted cell with line breaks

_Output = TypeVar("_Output")


class Block(NamedTuple):
    first_line: int
    line_count: int
    data: bytes  # with \n after every line

    def below(self, line: int) -> "Block":
        if line < self.first_line:
            return self
        *skipped, rest = self.data.split(b"\n", line - self.first_line + 1)
        return Block(self.first_line + len(skipped), self.line_count - len(skipped), rest)


class BlockReader:
    """`size` is that of a block in bytes, and may be raised between blocks."""

    def __init__(self, stream: IO[bytes], name: str, size: int) -> None:
        self._stream: Any = stream
        self._name, self.size = name, size

    def __iter__(self) -> Iterator[Block]:
        line = 1
        for data in self._whole_rows():
            if line == 1:
                data = bytes(data).removeprefix(codecs.BOM_UTF8)
                if 4 * data.count(0, 0, 100) > len(data[:100]):  # UTF-16, marked or not
                    raise InputError(NOT_UTF_8, self._name, 1)
            if b"\r" in data:
                data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            yield Block(line, count := _line_count(data), data)
            line += count

    def _whole_rows(self) -> Iterator[bytes]:
        """Each block is read straight into its place, since copies cost as much as parsing."""
        rest: Any = b""
        # Freed one at a time, each block's memory serves the next, which saves page faults.
        recent: deque[bytes] = deque(maxlen=_BLOCKS_AHEAD + 3)
        while True:
            block: Any = bytearray(size := self.size * (1 + len(rest) // self.size))
            block[: len(rest)] = rest
            read = self._stream.readinto(memoryview(block)[len(rest) :])
            if not read:
                break
            del block[len(rest) + read :]
            # A last \r waits for the next read, which may start with its \n.
            end = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
            end = end_outside_quotes(block, end) if len(block) == size else end
            rest = block[end:]
            del block[end:]
            if block:
                recent.append(block)
                yield block
            if len(rest) > MAX_LINE_BYTES:
                limit = MAX_LINE_BYTES // MIB
                raise LimitError(f"{self._name}: A line is longer than the limit of {limit} MiB.")
        if rest:
            yield rest.removesuffix(b"\n") + b"\n"


def end_outside_quotes(data: bytes, end: int) -> int:
    """`end`, which follows a line; or if that is within a quoted cell, where its row starts."""
    tail, start = data[max(end - _MAX_CELL_BYTES, 0) : end], end
    for line in reversed(tail.split(b"\n")[len(tail) < end : -1]) if b'"' in tail else ():
        start -= len(line) + 1
        if line.count(b'"') % 2:
            return start if data.count(b'"', 0, end) % 2 else end
    return end


def a_step_ahead(work: Callable[[Block], _Output], blocks: Iterator[Block]) -> Iterator[_Output]:
    """Each block's output, made on other threads while the next blocks are read."""
    first = list(islice(blocks, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    with ThreadPoolExecutor(2) as workers:
        started = (workers.submit(work, block) for block in chain(first, blocks))
        waiting = deque(islice(started, _BLOCKS_AHEAD))
        while waiting:
            waiting.extend(islice(started, 1))
            yield waiting.popleft().result()


def _line_count(data: bytes) -> int:
    """Several times as fast as `bytes.count`, in pieces that stay in the processor's cache."""
    text, piece = np.frombuffer(data, np.uint8), MIB // 2
    pieces = (text[start : start + piece] for start in range(0, len(text), piece))
    return sum(int(np.count_nonzero(each == ord("\n"))) for each in pieces)
