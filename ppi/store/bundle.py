"""The one stored format: an uncompressed zip of a JSON manifest, Parquet tables and plain files."""

from __future__ import annotations

import functools
import io
import mmap
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal

import msgspec

from ppi.core.errors import InputError, LimitError, PpiError
from ppi.core.runtime import thread_map
from ppi.formats.source import File
from ppi.store.files import StoredFile

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 16 * 2**30
_MAX_MANIFEST_BYTES = 2**30
_PIECE_BYTES = 2**18
# Fewer rows of a wide table would repeat its columns' names in every part.
_LEAST_ROWS = 64
_MANIFEST = "manifest.json"
# What precedes a zip member: it ends in the lengths of the name and the extra field that follow.
_LOCAL_HEADER = struct.Struct("<26x2H")
# What it is, its name and its content.
Piece = tuple[Literal["metadata", "table", "file"], str, Any]


@dataclass(frozen=True)
class Bundle:
    """A model, classifier, gene-set library or job result, as data alone."""

    kind: str
    metadata: Mapping[str, Any]
    tables: Mapping[str, pd.DataFrame]
    files: Mapping[str, bytes] = field(default_factory=dict)
    # That of the file which it was read from. Its kind knows how to upgrade it.
    format_version: int = FORMAT_VERSION

    def pieces(self) -> Iterator[Piece]:
        yield "metadata", "", self.metadata
        yield from (("table", name, table) for name, table in self.tables.items())
        yield from (("file", name, content) for name, content in self.files.items())


class _Versioned(msgspec.Struct):
    """All that a manifest of a later format is sure to have."""

    format_version: int


class _Manifest(_Versioned):
    kind: str = ""
    metadata: dict[str, Any] = {}
    tables: list[str] = []
    files: list[str] = []


def write_bundle(bundle: Bundle, stream: BinaryIO) -> None:
    contents = dict(bundle.metadata), list(bundle.tables), list(bundle.files)
    manifest = _Manifest(bundle.format_version, bundle.kind, *contents)
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
        encode = functools.partial(_parquet_bytes, streamed=bundle.kind == "result")
        encoded = thread_map(encode, bundle.tables.values())
        for name, content in zip(bundle.tables, encoded, strict=True):
            archive.writestr(f"{name}.parquet", content)
        for name, content in bundle.files.items():
            archive.writestr(f"files/{name}", content)


def _parquet_bytes(table: pd.DataFrame, streamed: bool) -> bytes:
    # Dictionaries pay for text, and only slow the writing of measurements.
    repeating = [str(name) for name, dtype in table.dtypes.items() if dtype.kind != "f"]
    # Each reader of a stream holds a page and the dictionary of every column.
    small = {"data_page_size": 2**16, "dictionary_pagesize_limit": 2**18} if streamed else {}
    return table.to_parquet(use_dictionary=repeating, write_statistics=False, **small)


def read_bundle(file: File, with_tables: bool = True) -> Bundle:
    with _reading(file):
        archive = _Archive(file)
        manifest = archive.manifest
        wanted = manifest.tables if with_tables else []
        tables = dict(zip(wanted, thread_map(archive.read_table, wanted), strict=True))
        files = {name: bytes(archive.read(f"files/{name}")) for name in manifest.files}
    return Bundle(manifest.kind, manifest.metadata, tables, files, manifest.format_version)


def stream_bundle(file: StoredFile, cells: int) -> Iterator[Piece]:
    """As `Bundle.pieces`, but about `cells` of a table at a time, in little memory."""
    import pyarrow.parquet as pq

    with _reading(file), file.content.open("rb") as stream, zipfile.ZipFile(stream) as archive:
        manifest = _decode_manifest(archive, file)
        yield "metadata", "", manifest.metadata
        for name in manifest.tables:
            member = _Member(stream, archive.getinfo(f"{name}.parquet"))
            parquet = pq.ParquetFile(member, buffer_size=_PIECE_BYTES // 4, pre_buffer=False)
            if not parquet.metadata.num_rows:
                yield "table", name, parquet.read().to_pandas()
            rows = max(_LEAST_ROWS, cells // max(1, parquet.metadata.num_columns))
            for batch in parquet.iter_batches(rows, use_threads=False):
                yield "table", name, batch.to_pandas(use_threads=False)
        for name in manifest.files:
            with archive.open(f"files/{name}") as content:
                while piece := content.read(_PIECE_BYTES):
                    yield "file", name, piece


def verify_whole(file: StoredFile) -> None:
    """`StoredFile.verify`, and for a bundle the checksums of all its members."""
    file.verify()
    if file.format_version:
        with _reading(file), zipfile.ZipFile(file.content) as archive:
            archive.getinfo(_MANIFEST)
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(damaged)


def looks_like_bundle(path: Path) -> bool:
    """By its first member's name, which a bundle that was cut short still has."""
    with path.open("rb") as stream:
        stream.seek(_LOCAL_HEADER.size)
        return stream.read(len(_MANIFEST)) == _MANIFEST.encode()


@contextmanager
def _reading(file: File) -> Iterator[None]:
    try:
        yield
    except (PpiError, MemoryError):
        raise
    except Exception as error:  # zipfile, Arrow and pandas each have several of their own
        cause = error.strerror if isinstance(error, OSError) else None
        if isinstance(file, StoredFile) and file.format_version:
            raise file.damaged(cause or "its content does not match its checksums") from error
        if cause:
            raise InputError(f"It cannot be read: {cause}.", file.name) from error
        raise InputError("It was not saved by ppi, or it is damaged.", file.name) from error


def _decode_manifest(archive: zipfile.ZipFile, file: File) -> _Manifest:
    _check_size(file, archive.getinfo(_MANIFEST).file_size, _MAX_MANIFEST_BYTES)
    text = archive.read(_MANIFEST)  # by zipfile, since a later format may be compressed
    if (version := msgspec.json.decode(text, type=_Versioned).format_version) > FORMAT_VERSION:
        raise InputError(
            f"It has format version {version}, and this release reads versions up to "
            f"{FORMAT_VERSION}. Upgrade ppi.",
            file.name,
        )
    return msgspec.json.decode(text, type=_Manifest)


def _start_of(entry: zipfile.ZipInfo, stream: BinaryIO) -> int:
    stream.seek(entry.header_offset)
    lengths = _LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size))
    return entry.header_offset + _LOCAL_HEADER.size + sum(lengths)


class _Member(io.RawIOBase):
    """A member as a file. One of zipfile's own reads all that a seek passes over."""

    def __init__(self, stream: BinaryIO, entry: zipfile.ZipInfo) -> None:
        self._stream, self._start, self._size = stream, _start_of(entry, stream), entry.file_size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        left = self._size - self._position
        self._stream.seek(self._start + self._position)
        content = self._stream.read(left if size < 0 else min(size, left))
        self._position += len(content)
        return content


class _Archive:
    """Members are read where they lie: copying them out takes as long as decoding them."""

    def __init__(self, file: File) -> None:
        self._file, content = file, file.content
        with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as stream:
            archive = zipfile.ZipFile(stream)
            self.manifest = _decode_manifest(archive, file)
            self._members = {e.filename: (e, _start_of(e, stream)) for e in archive.infolist()}
            if isinstance(content, Path):
                self._bytes = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
            else:
                self._bytes = memoryview(content)

    def read(self, name: str) -> memoryview:
        entry, start = self._members[name]
        content = self._bytes[start : start + entry.file_size]
        if zlib.crc32(content) != entry.CRC:
            raise zipfile.BadZipFile(name)
        return content

    def read_table(self, name: str) -> pd.DataFrame:
        import pyarrow as pa
        import pyarrow.parquet as pq

        parquet = pq.ParquetFile(pa.BufferReader(self.read(f"{name}.parquet")))
        metadata = parquet.metadata
        groups = (metadata.row_group(number) for number in range(metadata.num_row_groups))
        stated = sum(group.total_byte_size for group in groups)
        _check_size(self._file, max(stated, metadata.num_rows * metadata.num_columns * 8))
        return parquet.read().to_pandas()


def _check_size(file: File, size: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if size > limit:
        raise LimitError(f"{file.name} unpacks to over {limit // 2**30} GiB.")
