"""Writing a table for the tool that comes next."""

import gzip
import os
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.errors import InputError
from ppi.core.files import open_output
from ppi.core.results.edges import Edges, edges_of
from ppi.core.results.layout import Summary
from ppi.formats.tables.columnar import as_array, index_as_columns

_CELLS_AT_ONCE = 1_000_000
# What a spreadsheet would run, and what would lose an apostrophe of its own on being read back.
_FORMULA = r"^'*\s*[=+\-@\t\r]|^'+\s*#"
_SIGNED_NUMBER = r"^[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_table(
    frame: pd.DataFrame, path: str | os.PathLike[str] | None = None, summary: Summary | None = None
) -> None:
    """To a file, whole or not at all, in the format of its ending; or as TSV to standard output.

    An index is written too, unless it only numbers the rows. To write a lookup as a network, give
    its `summary`, which names the query.
    """
    if path is None:
        sys.stdout.flush()
        write_stream(frame, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return
    format = output_format(path)
    with ExitStack() as stack:
        stream: Any = stack.enter_context(open_output(Path(path)))
        if Path(path).suffix.lower() == ".gz":
            stream = stack.enter_context(gzip.GzipFile("", "wb", 3, stream, mtime=0))
        write_stream(frame, stream, format, summary)


def write_stream(
    frame: pd.DataFrame, stream: IO[bytes], format: str = "tsv", summary: Summary | None = None
) -> None:
    if format in NETWORK_WRITERS:
        NETWORK_WRITERS[format](edges_of(index_as_columns(frame), summary), stream)
    else:
        _WRITERS[format](index_as_columns(frame), stream)


def output_format(path: str | os.PathLike[str]) -> str:
    """The format that a path asks for. Call it before long work, since it may refuse."""
    name = Path(path).name
    ending = Path(name.lower().removesuffix(".gz")).suffix[1:]
    if ending in _WRITERS or ending in NETWORK_WRITERS:
        return ending
    if ending in ("", "txt", "tab", "out"):
        return "tsv"
    endings = ", ".join(f".{format}" for format in (*_WRITERS, *NETWORK_WRITERS))
    raise InputError(f"Cannot write a .{ending} file. End the name in one of {endings}.", name)


def _write_delimited(frame: pd.DataFrame, stream: IO[bytes], delimiter: str) -> None:
    names = _escaped(pa.array([str(name) for name in frame.columns], pa.string()), delimiter)
    stream.write(delimiter.join(names.to_pylist()).encode() + b"\n")
    columns = [as_array(column) for _, column in frame.items()]
    size = _CELLS_AT_ONCE // max(len(columns), 1) + 1
    for start in range(0, len(frame) if columns else 0, size):
        cells = [_escaped(column.slice(start, size), delimiter) for column in columns]
        cells[0] = _apostrophe_before(cells[0], pc.starts_with(cells[0], "#"))  # No comment.
        cells[-1] = pc.binary_join_element_wise(cells[-1], "", "\n")
        lines = pc.binary_join_element_wise(*cells, delimiter)
        _, offsets, data = lines.buffers()
        stream.write(memoryview(data)[: np.frombuffer(offsets, np.int32)[len(lines)]])


def _escaped(column: pa.Array, delimiter: str) -> pa.Array:
    cells = column.cast(pa.string()).fill_null("")
    if not pa.types.is_string(column.type):
        return cells
    distinct = pc.unique(cells)
    formulas = distinct.filter(pc.match_substring_regex(distinct, _FORMULA))
    formulas = formulas.filter(pc.invert(pc.match_substring_regex(formulas, _SIGNED_NUMBER)))
    if len(formulas):
        cells = _apostrophe_before(cells, pc.is_in(cells, formulas))
    # A spreadsheet that splits at another separator too must not find a formula after one.
    special = '[,;"\t\r\n]' if delimiter == "," else '^ *"|[\t\r\n]|[,;][ "]*[=+@-]'
    if not pc.any(pc.match_substring_regex(distinct, special)).as_py():
        return cells
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(cells, special), quoted, cells)


def _apostrophe_before(cells: pa.Array, wanted: pa.Array) -> pa.Array:
    if not pc.any(wanted).as_py():
        return cells
    return pc.if_else(wanted, pc.binary_join_element_wise("'", cells, ""), cells)


def _write_parquet(frame: pd.DataFrame, stream: IO[bytes]) -> None:
    from pyarrow import parquet

    if frame.columns.has_duplicates:
        raise InputError("Parquet cannot hold two columns of the same name. Write TSV instead.")
    parquet.write_table(pa.Table.from_pandas(frame, preserve_index=False), stream)


def _write_sif(edges: Edges, stream: IO[bytes]) -> None:
    for first, second in edges.ends.itertuples(index=False):
        if re.search("[\t\r\n]", f"{first}{second}"):
            raise InputError(f"SIF cannot hold the tab or line break in {first!r}, {second!r}.")
        stream.write(f"{first}\t{edges.kind}\t{second}\n".encode())


def _write_graphml(edges: Edges, stream: IO[bytes]) -> None:
    import networkx as nx

    graph = nx.MultiGraph()
    columns = {str(name): column.tolist() for name, column in edges.attributes.items()}
    for row, ends in enumerate(edges.ends.itertuples(index=False)):
        attributes = {
            name: values[row] if isinstance(values[row], int | float) else _xml_text(values[row])
            for name, values in columns.items()
            if pd.isna(values[row]) is not True
        }
        for end in ends:
            graph.add_node(_xml_text(end), name=_xml_text(edges.names.get(end, end)))
        graph.add_edges_from(
            [(*map(_xml_text, ends), row, {"interaction": edges.kind} | attributes)]
        )
    nx.write_graphml(graph, stream, named_key_ids=False)


def _xml_text(value: object) -> str:
    return _NOT_XML.sub("\ufffd", str(value))


_WRITERS: dict[str, Callable[[pd.DataFrame, IO[bytes]], None]] = {
    "tsv": lambda frame, stream: _write_delimited(frame, stream, "\t"),
    "csv": lambda frame, stream: _write_delimited(frame, stream, ","),
    "parquet": _write_parquet,
}
NETWORK_WRITERS = {"graphml": _write_graphml, "sif": _write_sif}
