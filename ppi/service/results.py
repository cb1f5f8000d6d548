"""A result as a stream of parts."""

import io
from collections.abc import Iterator
from typing import Any

import grpc

from ppi.formats.source import File
from ppi.operations.result import MAIN_TABLE, Result
from ppi.operations.sources import chunks_of
from ppi.service.contract import BUNDLE_METADATA
from ppi.service.tables import slices_of
from ppi.store.bundle import write_bundle


def parts_of(result: Result | File, context: grpc.ServicerContext) -> Iterator[dict[str, Any]]:
    """The fields of each ResultPart, for a result in memory or in the store."""
    if BUNDLE_METADATA in context.invocation_metadata():
        for chunk in chunks_of(result if isinstance(result, File) else _packed(result)):
            yield {"bundle": chunk}
        return
    if isinstance(result, File):
        result = Result.read(result)
    yield {"summary": result.summary}
    for name, table in {MAIN_TABLE: result.table, **result.tables}.items():
        for rows in slices_of(table):
            yield {"table": {"name": name, "rows": rows}}
    for name, content in result.files.items():
        for chunk in chunks_of(File(name, content)):
            yield {"file": {"name": name, "data": chunk}}


def _packed(result: Result) -> File:
    stream = io.BytesIO()
    write_bundle(result.bundle(), stream)
    return File("result", stream.getvalue())
