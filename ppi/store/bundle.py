"""The one stored format: a zip of a JSON manifest, Parquet tables and plain files."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import msgspec

from ppi.core.errors import InputError, LimitError, PpiError
from ppi.core.runtime import thread_map
from ppi.formats.source import File

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 16 * 2**30
_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Bundle:
    """A model, classifier, gene-set library or job result, as data alone."""

    kind: str
    metadata: Mapping[str, Any]
    tables: Mapping[str, pd.DataFrame]
    files: Mapping[str, bytes] = field(default_factory=dict)


class _Manifest(msgspec.Struct):
    format_version: int
    kind: str = ""
    metadata: dict[str, Any] = {}
    tables: list[str] = []
    files: list[str] = []


def write_bundle(bundle: Bundle, stream: BinaryIO) -> None:
    manifest = _Manifest(
        FORMAT_VERSION, bundle.kind, dict(bundle.metadata), list(bundle.tables), list(bundle.files)
    )
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
        encoded = thread_map(_parquet_bytes, bundle.tables.values())
        for name, content in zip(bundle.tables, encoded, strict=True):
            archive.writestr(f"{name}.parquet", content)
        for name, content in bundle.files.items():
            archive.writestr(f"files/{name}", content)


def _parquet_bytes(table: pd.DataFrame) -> bytes:
    # Dictionaries pay for text, and only slow the writing of measurements.
    repeating = [str(name) for name, dtype in table.dtypes.items() if dtype.kind != "f"]
    return table.to_parquet(use_dictionary=repeating, write_statistics=False)


def read_bundle(file: File, with_tables: bool = True) -> Bundle:
    content = file.content if isinstance(file.content, Path) else io.BytesIO(file.content)
    try:
        with zipfile.ZipFile(content) as archive:
            _check_size(file, sum(entry.file_size for entry in archive.infolist()))
            manifest = msgspec.json.decode(archive.read(_MANIFEST), type=_Manifest)
            if manifest.format_version != FORMAT_VERSION:
                raise InputError(
                    f"It has format version {manifest.format_version}, and this release reads "
                    f"version {FORMAT_VERSION}. Upgrade ppi.",
                    file.name,
                )
            wanted = manifest.tables if with_tables else []
            read = thread_map(lambda n: _read_table(file, archive.read(f"{n}.parquet")), wanted)
            tables = dict(zip(wanted, read, strict=True))
            files = {name: archive.read(f"files/{name}") for name in manifest.files}
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror or error}.", file.name) from error
    except PpiError:
        raise
    except Exception as error:  # zipfile, zlib, Arrow and pandas each have several of their own
        raise InputError("It was not saved by ppi, or it is damaged.", file.name) from error
    return Bundle(manifest.kind, manifest.metadata, tables, files)


def _read_table(file: File, content: bytes) -> pd.DataFrame:
    import pyarrow as pa
    import pyarrow.parquet as pq

    parquet = pq.ParquetFile(pa.BufferReader(content))
    _check_size(file, parquet.metadata.num_rows * parquet.metadata.num_columns * 8)
    return parquet.read().to_pandas()


def _check_size(file: File, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise LimitError(f"{file.name} unpacks to over {MAX_UNPACKED_BYTES // 2**30} GiB.")
