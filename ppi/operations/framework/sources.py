"""Turning whatever was given as a source into bytes that can be stored or sent."""

import io
import os
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from ppi.core.errors import InputError
from ppi.core.files import check_writable, open_output
from ppi.core.runtime import Runtime
from ppi.formats.source import File, as_file, is_file

# Well under gRPC's default limit of 4 MiB a message.
CHUNK_BYTES = 2**20


def to_file(source: Any, role: str) -> File:
    """A path as it is, and a DataFrame or graph as Parquet, called after its role."""
    if is_file(source):
        return as_file(source)
    import pandas as pd
    import pyarrow as pa
    from pyarrow import parquet

    from ppi.formats.interactions import edges_if_graph
    from ppi.formats.tables.columnar import as_array, index_as_columns
    from ppi.formats.writing import write_stream

    if not isinstance(frame := edges_if_graph(source), pd.DataFrame):
        raise InputError(f"Give a path or a DataFrame, not a {type(source).__name__}.", role)
    frame = index_as_columns(frame)
    names = [str(name) for name in frame.columns]
    stream = io.BytesIO()
    if len(set(names)) < len(names):  # which Parquet cannot hold
        write_stream(frame, stream)
        return File(role, stream.getvalue())
    table = pa.table([as_array(column) for _, column in frame.items()], names)
    parquet.write_table(table, stream, use_dictionary=False, write_statistics=False)
    return File(role, stream.getvalue())


def chunks_of(file: File, runtime: Runtime | None = None, verb: str = "Storing") -> Iterator[bytes]:
    """With a step of progress in bytes before each. A folder travels as a zip."""
    content, size, done = file.content, size_of(file) or 0, 0
    try:
        with _opened(content) if isinstance(content, Path) else io.BytesIO(content) as stream:
            while chunk := stream.read(CHUNK_BYTES):
                if runtime:
                    runtime.step(f"{verb} {file.name}", done, size)
                done += len(chunk)
                yield chunk
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.", file.name) from error


def size_of(file: File) -> int | None:
    """None for a pipe, or for a file that is not there."""
    if isinstance(file.content, bytes):
        return len(file.content)
    return file.content.stat().st_size if file.content.is_file() else None


def _opened(path: Path) -> IO[bytes]:
    if not path.is_dir():
        return path.open("rb")
    stream = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(
        stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        for member in sorted(path.rglob("*")):
            archive.write(member, member.relative_to(path))
    stream.seek(0)
    return stream


def copy_out(chunks: Iterable[bytes], path: str | os.PathLike[str], overwrite: bool) -> None:
    check_writable(Path(path), overwrite)
    with open_output(Path(path)) as stream:
        stream.writelines(chunks)
