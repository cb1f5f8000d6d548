"""From a file to its plain bytes, through whatever packs them, within stated limits."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, Literal

from ppi.core.errors import InputError, LimitError
from ppi.formats.source import File

MIB = 1 << 20
# Real tables pack 3 to 50 times, and a file built to exhaust a machine about 1,000 times.
FREE_UNPACKED_BYTES = 64 * MIB
MAX_UNPACK_RATIO = 200
# Zip, Excel and Parquet are read from their end, so from a pipe or a gzip they are held whole.
MAX_HELD_BYTES = 1024 * MIB
_MAX_LAYERS = 3

Kind = Literal["text", "excel", "parquet"]
_GZIP, _ZIP, _OLD_EXCEL, _PARQUET = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"
_OTHER_PACKINGS = {
    b"BZh91AY": "bzip2",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"7z\xbc\xaf": "7-Zip",
    b"Rar!\x1a": "RAR",
}
# zipfile also raises RuntimeError for a password, and ValueError for a damaged directory.
DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, ValueError)


def check_unpacked_size(name: str, unpacked: int, packed: int) -> None:
    if unpacked > FREE_UNPACKED_BYTES + MAX_UNPACK_RATIO * packed:
        raise LimitError(
            f"{name}: It unpacks to more than {FREE_UNPACKED_BYTES // MIB} MiB plus "
            f"{MAX_UNPACK_RATIO} times its own size, which is the limit. "
            "If you trust it, give it as plain text."
        )


def damaged(name: str, error: BaseException) -> InputError:
    return InputError(f"The file is damaged or cut short ({str(error)[:200]}).", name)


class _Metered(io.RawIOBase):
    """Counts a stream's bytes, and turns its failures into errors for users."""

    def __init__(self, stream: Any, name: str, packed: Callable[[], int] | None = None) -> None:
        self._stream, self._name, self._packed = stream, name, packed
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._stream.readinto(buffer)
        except InputError:
            raise
        except DAMAGE as error:
            raise damaged(self._name, error) from None
        self.count += size
        if self._packed:
            check_unpacked_size(self._name, self.count, self._packed())
        return size


@contextmanager
def unpacked(file: File) -> Iterator[tuple[Kind, IO[bytes]]]:
    """What a file holds, and a stream of it. Only text may be a stream that cannot seek."""
    with ExitStack() as stack:
        try:
            content = _unwrap(stack.enter_context(_open(file)), file.name, stack)
        except InputError:
            raise
        except DAMAGE as error:
            raise damaged(file.name, error) from None
        yield content


def _open(file: File) -> Any:
    if isinstance(file.content, bytes):
        return io.BufferedReader(io.BytesIO(file.content))
    try:
        return file.content.open("rb")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot open it: {cause}.", file.name) from None


def _unwrap(stream: Any, name: str, stack: ExitStack) -> tuple[Kind, IO[bytes]]:
    # Every layer is held to the outermost size, or packing twice would square the limit.
    packed: Callable[[], int] | None = None
    for _ in range(_MAX_LAYERS):
        start = stream.peek(8)
        if start.startswith(_GZIP):
            outer = _Metered(stream, name)
            packed = packed or (lambda outer=outer: outer.count)  # type: ignore[misc]
            inner: Any = gzip.GzipFile(fileobj=io.BufferedReader(outer))
        elif start.startswith(_ZIP):
            stream = _seekable(stream, name)
            archive = stack.enter_context(zipfile.ZipFile(stream))
            if "xl/workbook.xml" in archive.namelist():
                return "excel", stream
            member = _only_member(archive, name)
            size = stream.seek(0, io.SEEK_END)
            packed = packed or (lambda size=size: size)  # type: ignore[misc]
            check_unpacked_size(name, member.file_size, packed())
            inner = archive.open(member)
        elif start.startswith((_OLD_EXCEL, _PARQUET)):
            return "excel" if start.startswith(_OLD_EXCEL) else "parquet", _seekable(stream, name)
        else:
            for magic, packing in _OTHER_PACKINGS.items():
                if start.startswith(magic):
                    raise InputError(f"It is packed with {packing}. Unpack it, or use gzip.", name)
            return "text", stream
        stream = io.BufferedReader(_Metered(stack.enter_context(inner), name, packed), MIB)
    raise InputError("It is packed over and over. Unpack it first.", name)


def _seekable(stream: Any, name: str) -> Any:
    if stream.seekable():
        return stream
    held = io.BytesIO()
    while block := stream.read(MIB):
        if held.tell() + held.write(block) > MAX_HELD_BYTES:
            limit = MAX_HELD_BYTES // MIB
            raise LimitError(f"{name}: Past {limit} MiB, it cannot be read packed or from a pipe.")
    held.seek(0)
    return held


def _only_member(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    """The archive's one file, not counting what macOS adds."""
    if {"content.xml", "xl/workbook.bin"} & set(archive.namelist()):
        raise InputError("Save this kind of workbook as .xlsx or as CSV.", name)
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not member.filename.rpartition("/")[2].startswith(".")
    ]
    if len(members) != 1:
        listing = ", ".join(member.filename for member in members[:5]) or "none"
        cause = f"The zip archive holds {len(members)} files ({listing}). Give just one."
        raise InputError(cause, name)
    if members[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The zip archive uses an unusual compression. Unpack it first.", name)
    return members[0]
