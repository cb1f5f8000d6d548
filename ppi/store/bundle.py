"""The one stored format: an uncompressed zip of a JSON manifest, Parquet tables and plain files."""

from __future__ import annotations

import functools
import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import msgspec

from ppi.core.errors import InputError, LimitError, PpiError
from ppi.core.runtime import thread_map
from ppi.formats.source import File
from ppi.store.files import StoredFile

if TYPE_CHECKING:
    import pandas as pd

# Of models, classifiers and gene-set libraries.
FORMAT_VERSION = 3
# Of results. They travel to clients, and a client refuses a version that is later than its own.
RESULT_VERSION = 1
MAX_UNPACKED_BYTES = 16 * 2**30
_MAX_MANIFEST_BYTES = 2**30
_MANIFEST = "manifest.json"
# Where a zip's first member has its name.
_NAME_OFFSET = 30
# Each caller that streams a result holds one row group of it in the server's memory.
_RESULT_GROUP_ROWS = 2**15
_PIECE_CELLS, _PIECE_BYTES = 2**15, 2**18
# Fewer rows of a wide table would repeat its columns' names in every piece.
_LEAST_PIECE_ROWS = 64


@dataclass(frozen=True)
class Bundle:
    """A model, classifier, gene-set library or result, as data alone."""

    kind: str
    metadata: Mapping[str, Any]
    tables: Mapping[str, pd.DataFrame]
    files: Mapping[str, bytes] = field(default_factory=dict)
    # That of the file which it was read from. Its kind knows how to upgrade it.
    format_version: int = FORMAT_VERSION


class _Versioned(msgspec.Struct):
    """All that a manifest of a later format is sure to have."""

    format_version: int


class Manifest(_Versioned):
    kind: str = ""
    metadata: dict[str, Any] = {}
    tables: list[str] = []
    files: list[str] = []


def write_bundle(bundle: Bundle, stream: BinaryIO) -> None:
    is_result = bundle.kind == "result"
    contents = dict(bundle.metadata), list(bundle.tables), list(bundle.files)
    manifest = Manifest(RESULT_VERSION if is_result else FORMAT_VERSION, bundle.kind, *contents)
    encode = functools.partial(_to_parquet, group_rows=_RESULT_GROUP_ROWS if is_result else None)
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
        encoded = thread_map(encode, bundle.tables.values())
        for name, content in zip(bundle.tables, encoded, strict=True):
            archive.writestr(f"{name}.parquet", content)
        for name, content in bundle.files.items():
            archive.writestr(f"files/{name}", content)


def bundle_bytes(bundle: Bundle) -> bytes:
    write_bundle(bundle, stream := io.BytesIO())
    return stream.getvalue()


def read_manifest(file: File) -> Manifest:
    with _opened(file) as (_, manifest):
        return manifest


def read_bundle(file: File) -> Bundle:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def read_table(name: str) -> pd.DataFrame:
        parquet = pq.ParquetFile(pa.BufferReader(archive.read(f"{name}.parquet")))
        metadata = parquet.metadata
        groups = (metadata.row_group(number) for number in range(metadata.num_row_groups))
        stated = sum(group.total_byte_size for group in groups)
        _check_size(file, max(stated, metadata.num_rows * metadata.num_columns * 8))
        return parquet.read().to_pandas()

    with _opened(file) as (archive, manifest):
        _check_size(file, sum(member.file_size for member in archive.infolist()))
        tables = dict(zip(manifest.tables, thread_map(read_table, manifest.tables), strict=True))
        files = {name: archive.read(f"files/{name}") for name in manifest.files}
    return Bundle(manifest.kind, manifest.metadata, tables, files, manifest.format_version)


def stream_bundle(file: File) -> Iterator[tuple[str, pd.DataFrame | bytes]]:
    """Each table and file with its name, a piece at a time, in little memory."""
    import pyarrow.parquet as pq

    with _opened(file) as (archive, manifest):
        for name in manifest.tables:
            with archive.open(f"{name}.parquet") as member:
                parquet = pq.ParquetFile(member, pre_buffer=False)
                if not parquet.metadata.num_rows:
                    yield name, parquet.read().to_pandas()
                rows = max(_LEAST_PIECE_ROWS, _PIECE_CELLS // max(1, parquet.metadata.num_columns))
                for batch in parquet.iter_batches(rows, use_threads=False):
                    yield name, batch.to_pandas(use_threads=False)
        for name in manifest.files:
            with archive.open(f"files/{name}") as member:
                while piece := member.read(_PIECE_BYTES):
                    yield name, piece


def verify_whole(file: StoredFile) -> None:
    """`StoredFile.verify`, and for a bundle the checksums of all its members."""
    file.verify()
    if file.format_version:
        with _opened(file) as (archive, _):
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(damaged)


def looks_like_bundle(path: Path) -> bool:
    """By its first member's name, which a bundle that was cut short still has."""
    with path.open("rb") as stream:
        stream.seek(_NAME_OFFSET)
        return stream.read(len(_MANIFEST)) == _MANIFEST.encode()


def _to_parquet(table: pd.DataFrame, group_rows: int | None) -> bytes:
    # Dictionaries pay for text, and only slow the writing of measurements.
    texts = [str(name) for name, dtype in table.dtypes.items() if dtype.kind != "f"]
    return table.to_parquet(use_dictionary=texts, write_statistics=False, row_group_size=group_rows)


@contextmanager
def _opened(file: File) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    """Any failure in the block is taken for damage to the file."""
    content = file.content
    try:
        with zipfile.ZipFile(content if isinstance(content, Path) else io.BytesIO(content)) as zip:
            yield zip, _manifest_in(zip, file)
    except (PpiError, MemoryError):
        raise
    except Exception as error:  # zipfile, Arrow and pandas each have several of their own
        cause = error.strerror if isinstance(error, OSError) else None
        if isinstance(file, StoredFile) and file.format_version:
            raise file.damaged(cause or "its content does not match its checksums") from error
        if cause:
            raise InputError(f"It cannot be read: {cause}.", file.name) from error
        raise InputError("It was not saved by ppi, or it is damaged.", file.name) from error


def _manifest_in(archive: zipfile.ZipFile, file: File) -> Manifest:
    _check_size(file, archive.getinfo(_MANIFEST).file_size, _MAX_MANIFEST_BYTES)
    text = archive.read(_MANIFEST)
    if (version := msgspec.json.decode(text, type=_Versioned).format_version) > FORMAT_VERSION:
        raise InputError(
            f"It has format version {version}, and this release reads versions up to "
            f"{FORMAT_VERSION}. Upgrade ppi.",
            file.name,
        )
    return msgspec.json.decode(text, type=Manifest)


def _check_size(file: File, size: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if size > limit:
        raise LimitError(f"{file.name} unpacks to over {limit // 2**30} GiB.")
