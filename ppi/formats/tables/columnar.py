"""Tables that come with typed columns: DataFrames and Parquet. Their names count as line 1."""

import io
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import PADDING
from ppi.formats.tables.table import HEAD_ROWS, Escaped, Row, Table
from ppi.formats.unpacking import check_memory, check_unpacked_size, failing_as_damaged


class FrameTable(Table):
    has_column_names = True

    def __init__(self, frame: pd.DataFrame, *about: Any) -> None:
        super().__init__(*about)
        self._frame = index_as_columns(frame)

    @cached_property
    def head(self) -> list[Row]:
        if rows := list(islice(self.rows(), HEAD_ROWS)):
            return rows
        raise self.error("The table is empty.")

    def rows(self, after: int = 0) -> Iterator[Row]:
        for line, cells in enumerate(self._records(), 1):
            row = Row.trimmed(line, [cell.strip(PADDING) for cell in cells])
            if line > 1:  # A DataFrame has no comments.
                row.cells[:1] = map(Escaped, row.cells[:1])
            if line > after and row.cells:
                yield row

    def _records(self) -> Iterator[tuple[str, ...]]:
        yield tuple(map(str, self._frame.columns))
        for start in range(0, len(self._frame), HEAD_ROWS):
            columns = (column for _, column in self._frame.iloc[start : start + HEAD_ROWS].items())
            texts = (as_array(each).cast(pa.string()).fill_null("").to_pylist() for each in columns)
            yield from zip(*texts, strict=True)

    def batches(
        self, columns: Mapping[str, int], after: int = 0, width: int | None = None
    ) -> Iterator[Batch]:
        if not after:  # The caller takes the names for data, as in a list without a header.
            yield self.batch_of(self.head[:1], columns)
        rows = self._frame.iloc[(first := max(after - 1, 0)) :]
        arrays = {
            key: as_array(rows.iloc[:, at]) if at < rows.shape[1] else pa.repeat("", len(rows))
            for key, at in columns.items()
        }
        if len(rows):
            yield Batch(self, first + 2 + np.arange(len(rows)), arrays)


def read_parquet(stream: IO[bytes], name: str, runtime: Runtime) -> pd.DataFrame:
    """With pandas' index first. Its size is checked before it is unpacked, and then spelt out."""
    from pyarrow import parquet

    def check(size: int) -> None:
        check_unpacked_size(name, size, stream.seek(0, io.SEEK_END))
        check_memory(name, size, runtime)

    with failing_as_damaged(name, pa.ArrowException):
        about = parquet.read_metadata(stream)
        stated = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        check(max(8 * about.num_rows * about.num_columns, stated))
        # As dictionaries, long texts that repeat can be measured before they are spelt out.
        table = parquet.ParquetFile(stream, read_dictionary=range(about.num_columns)).read()
        table.validate(full=True)
        check(sum(_spelt_out_size(part) for column in table.columns for part in column.chunks))
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        names = sorted(table.column_names, key=lambda column: column not in index)
        tidy = pa.table([_numbers_or_text(table[column]) for column in names], names)
        return tidy.to_pandas(types_mapper=pd.ArrowDtype)


def index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """An index that says more than the rows' numbers becomes the leading columns."""
    if frame.index.name is None and pd.api.types.is_integer_dtype(frame.index):
        return frame
    names = ["" if name is None else name for name in frame.index.names]
    return frame.reset_index(names=names, allow_duplicates=True)


def as_array(column: pd.Series) -> pa.Array:
    """Numbers or text, with nulls where pandas has NaN or None."""
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    try:
        return _numbers_or_text(pa.array(column, from_pandas=True))
    except (pa.ArrowException, OverflowError):  # Mixed objects, intervals or raw bytes.
        texts = column.astype(object).map(str, na_action="ignore")
        return pa.array(texts.tolist(), pa.string(), from_pandas=True)


def _numbers_or_text(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        return array
    if pa.types.is_nested(array.type):
        cells = ("|".join(map(str, items or ())) for items in array.to_pylist())
        return pa.array(cells, pa.string())
    return array.cast(pa.string())


def _spelt_out_size(array: pa.Array) -> int:
    if pa.types.is_dictionary(array.type):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if pa.types.is_list(array.type) or pa.types.is_large_list(array.type):
        return _spelt_out_size(array.flatten())
    return array.nbytes
