"""From a file to its plain bytes, through gzip or zip, within stated limits."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, Literal

from ppi.core.errors import InputError, LimitError, PpiError
from ppi.core.runtime import Runtime
from ppi.formats.source import File

MIB = 1 << 20
# Real tables pack 3 to 50 times, and a file built to exhaust a machine about 1,000 times.
FREE_UNPACKED_BYTES = 64 * MIB
MAX_UNPACK_RATIO = 200
# All but text are read out of order, so from a pipe or a gzip they are held whole.
MAX_HELD_BYTES = 1024 * MIB
_MAX_LAYERS = 3

Kind = Literal["text", "excel", "parquet", "hdf5"]
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_KINDS: dict[bytes, Kind] = {
    b"\xd0\xcf\x11\xe0\xa1": "excel",
    b"PAR1\x15": "parquet",
    b"\x89HDF\r": "hdf5",
}
_OTHER_PACKINGS = (b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a")
_SIDE_FILE = re.compile(r"(?i)([_-]negative([_-]?\d+)?|(^|/)(read_?me|licen[cs]e))(\.\w+)?$")


def unpacked_limit(packed: int) -> int:
    return FREE_UNPACKED_BYTES + MAX_UNPACK_RATIO * packed


def check_unpacked_size(name: str, unpacked: int, packed: int) -> None:
    if unpacked > unpacked_limit(packed):
        raise LimitError(
            f"{name}: It unpacks to more than {FREE_UNPACKED_BYTES // MIB} MiB plus "
            f"{MAX_UNPACK_RATIO} times its own size, which is the limit. "
            "If you trust it, give it as plain text."
        )


def check_memory(name: str, size: int, runtime: Runtime) -> None:
    """Refuse to hold `size` bytes of rows, if work on them would not fit beside them."""
    if size > (limit := runtime.memory_limit // 4):
        raise LimitError(
            f"{name}: Its rows take more than {limit // MIB:,} MiB, a quarter of the memory "
            "limit. Filter it first."
        )


def damaged(name: str, cause: object) -> InputError:
    return InputError(f"The file is damaged or cut short ({str(cause)[:200]}).", name)


@contextmanager
def failing_as_damaged(name: str, *others: type[Exception]) -> Iterator[None]:
    """Turns a library's failure on a file into an error for users."""
    # zipfile raises RuntimeError for a password, and ValueError for a damaged directory.
    packing = zipfile.BadZipFile, zlib.error, RuntimeError, ValueError
    failures: tuple[type[Exception], ...] = (OSError, EOFError, LookupError, *packing, *others)
    try:
        yield
    except PpiError:
        raise
    except failures as error:
        raise damaged(name, error) from None


class _Metered(io.RawIOBase):
    """A stream that counts its bytes, and gives the count to `watch` after each read."""

    def __init__(self, stream: Any, name: str, watch: Callable[[int], None] | None = None) -> None:
        self._stream, self._name, self._watch, self._count = stream, name, watch, 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._count

    def readinto(self, buffer: Any) -> int:
        with failing_as_damaged(self._name):
            size = self._stream.readinto(buffer)
        self._count += size
        if self._watch:
            self._watch(self._count)
        return size


@contextmanager
def unpacked(file: File, runtime: Runtime | None = None) -> Iterator[tuple[Kind, IO[bytes]]]:
    """What a file holds, and a stream of it. Text cannot seek, and reading it reports progress."""
    name, runtime = file.name, runtime or Runtime()
    with ExitStack() as stack:
        stream = stack.enter_context(_open(file))
        size = stream.seek(0, io.SEEK_END) - stream.seek(0) if stream.seekable() else 0
        stream = outermost = io.BufferedReader(stream if size else _Metered(stream, name))

        def watch(count: int) -> None:
            # Every layer is held to the outermost size, or packing twice would square the limit.
            check_unpacked_size(name, count, size or outermost.tell())
            runtime.step(f"Reading {name}", outermost.tell(), size)

        with failing_as_damaged(name):
            kind, stream = _unwrap(stream, name, stack, watch)
        if kind == "text" and stream is outermost:
            stream = io.BufferedReader(_Metered(stream, name, watch))
        yield kind, stream


def _open(file: File) -> Any:
    if isinstance(file.content, bytes):
        return io.BytesIO(file.content)
    try:
        if file.content.as_posix() == "/dev/stdin":  # which Windows lacks
            return open(0, "rb", closefd=False)
        return file.content.open("rb")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot open it: {cause}.", file.name) from None


def _unwrap(
    stream: Any, name: str, stack: ExitStack, watch: Callable[[int], None]
) -> tuple[Kind, IO[bytes]]:
    for _ in range(_MAX_LAYERS):
        start = stream.peek(8)
        if start.startswith(_GZIP):
            inner: Any = gzip.GzipFile(fileobj=stream)
        elif start.startswith(_ZIP):
            archive = stack.enter_context(zipfile.ZipFile(stream := _seekable(stream, name)))
            stated = sum(member.file_size for member in archive.infolist())
            check_unpacked_size(name, stated, stream.seek(0, io.SEEK_END))
            if "xl/workbook.xml" in archive.namelist():
                return "excel", stream
            inner = archive.open(_only_member(archive, name))
        elif start[:5] in _KINDS:
            return _KINDS[start[:5]], _seekable(stream, name)
        elif start.startswith(_OTHER_PACKINGS):
            raise InputError("It is packed, but with neither gzip nor zip. Unpack it first.", name)
        else:
            return "text", stream
        stream = io.BufferedReader(_Metered(stack.enter_context(inner), name, watch))
    raise InputError("It is packed over and over. Unpack it first.", name)


def _seekable(stream: Any, name: str) -> Any:
    if stream.seekable():
        return stream
    held = io.BytesIO()
    while held.write(stream.read(MIB)):
        if held.tell() > MAX_HELD_BYTES:
            limit = MAX_HELD_BYTES // MIB
            raise LimitError(f"{name}: Past {limit} MiB, it cannot be read packed or from a pipe.")
    return held


def _only_member(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    """The archive's one file, not counting what macOS adds, or what IntAct puts beside it."""
    if {"content.xml", "xl/workbook.bin"} & set(archive.namelist()):
        raise InputError("Save this kind of workbook as .xlsx or as CSV.", name)
    members = [m for m in archive.infolist() if not re.search(r"/$|(^|/)\.[^/]*$", m.filename)]
    members = [each for each in members if not _SIDE_FILE.search(each.filename)] or members
    if len(members) != 1:
        listing = ", ".join(member.filename for member in members[:5]) or "none"
        cause = f"The zip archive holds {len(members)} files ({listing}). Give just one."
        raise InputError(cause, name)
    if members[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The zip archive uses an unusual compression. Unpack it first.", name)
    return members[0]
