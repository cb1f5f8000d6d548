"""A result as a stream of parts. A large one is read from its file as the caller takes it."""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ppi.core.files import storage_errors
from ppi.formats.source import File
from ppi.operations.framework.result import Result
from ppi.operations.framework.sources import chunks_of
from ppi.service.tables import slices_of
from ppi.store.bundle import FORMAT_VERSION, Piece, stream_bundle, verify_whole, write_bundle
from ppi.store.files import StoredFile

_CELLS_AT_A_TIME = 2**15
Parts = Iterator[dict[str, Any]]


def stored_parts(file: StoredFile, as_bundle: bool) -> Parts:
    """The fields of each ResultPart."""
    verify_whole(file)
    if as_bundle:
        return ({"bundle": chunk} for chunk in chunks_of(file))
    return _parts(stream_bundle(file, _CELLS_AT_A_TIME))


def parts_of(result: Result, as_bundle: bool) -> Parts:
    bundle = result.bundle()
    if sum(table.size for table in bundle.tables.values()) > 4 * _CELLS_AT_A_TIME:
        folder = tempfile.TemporaryDirectory(prefix="ppi-result-")
        with storage_errors("the result"), Path(folder.name, "result").open("wb") as stream:
            write_bundle(bundle, stream)
        return _spooled_parts(folder, as_bundle)
    if as_bundle:
        write_bundle(bundle, packed := io.BytesIO())
        return ({"bundle": chunk} for chunk in chunks_of(File("result", packed.getvalue())))
    return _parts(bundle.pieces())


def _spooled_parts(folder: tempfile.TemporaryDirectory[str], as_bundle: bool) -> Parts:
    with folder:
        path = Path(folder.name, "result")
        file = StoredFile("result", path, path.stat().st_size, format_version=FORMAT_VERSION)
        yield from stored_parts(file, as_bundle)


def _parts(pieces: Iterator[Piece]) -> Parts:
    for kind, name, content in pieces:
        if kind == "metadata":
            yield {"summary": content}
        elif kind == "table":
            yield from ({"table": {"name": name, "rows": rows}} for rows in slices_of(content))
        else:
            yield from ({"file": {"name": name, "data": d}} for d in chunks_of(File(name, content)))
