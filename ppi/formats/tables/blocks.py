"""A stream of UTF-8 text as blocks of whole rows, which know their lines."""

import codecs
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa

from ppi.core.errors import LimitError
from ppi.formats.tables.unpacking import MIB

MAX_LINE_BYTES = 16 * MIB
_MAX_CELL_BYTES = 16 * 1024  # of a quoted cell with line breaks


class Block(NamedTuple):
    first_line: int
    lines: pa.Array  # each with its \n

    def below(self, line: int) -> "Block":
        skipped = max(line - self.first_line + 1, 0)
        return Block(self.first_line + skipped, self.lines[skipped:])


def read_blocks(
    stream: IO[bytes], name: str, size: int, replaced: Callable[[Iterable[tuple[int, str]]], None]
) -> Iterator[Block]:
    """Blocks of about `size` bytes. `replaced` gets the lines of one that may not be UTF-8."""
    line, rest = 1, b""
    # The first is larger, to hold the head of a wide table.
    while data := rest + (more := stream.read(wanted := size * (4 if line == 1 else 1))):
        # A last \r waits for the next read, which may start with its \n.
        end = data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
        end = _outside_quotes(data, end) if len(more) == wanted else len(data)
        data, rest = data[:end].removeprefix(codecs.BOM_UTF8), data[end:]
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        data += b"\n" if data and not data.endswith(b"\n") else b""
        if max(len(rest), data.find(b"\n")) > MAX_LINE_BYTES:
            limit = MAX_LINE_BYTES // MIB
            raise LimitError(f"{name}: A line is longer than the limit of {limit} MiB.")
        # \xcc starts an accent that is stored apart from its letter, as macOS does.
        if b"\xcc" in data or not _is_utf_8(lines := _lines_of(data)):
            lines = _lines_of(unicodedata.normalize("NFC", data.decode(errors="replace")).encode())
            replaced(enumerate(lines.to_pylist(), line))
        if len(lines):
            yield Block(line, lines)
        line += len(lines)


def _lines_of(data: bytes) -> pa.Array:
    """Without a copy of the bytes, which would cost a third as much as splitting them."""
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1
    bounds = pa.py_buffer(np.append(0, ends).astype(np.int32))
    return pa.StringArray.from_buffers(len(ends), bounds, pa.py_buffer(data))


def _is_utf_8(lines: pa.Array) -> bool:
    with suppress(pa.ArrowInvalid):
        return lines.validate(full=True) is None
    return False


def _outside_quotes(data: bytes, end: int) -> int:
    """`end`, which follows a line; or if that is within a quoted cell, where its row starts."""
    tail, start = data[max(end - _MAX_CELL_BYTES, 0) : end], end
    for line in reversed(tail.split(b"\n")[len(tail) < end : -1]) if b'"' in tail else ():
        start -= len(line) + 1
        if line.count(b'"') % 2:
            return start if data.count(b'"', 0, end) % 2 else end
    return end
