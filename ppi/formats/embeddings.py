"""Reading one vector a protein, from a table or from UniProt's per-protein.h5."""

import os
import re
from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd

from ppi.core.runtime import Runtime
from ppi.formats.hdf5 import hdf5_vectors
from ppi.formats.result import Read
from ppi.formats.source import File, Source, as_file
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import without_totals
from ppi.formats.tables.header import Header, columns_of, match_columns, missing_columns, plain_name
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Row, Table

_PROTEIN = {
    "protein": ["(protein|uniprot(kb)?)(id|ac|acc|accession)?|accession|entry", "id|gene|name"]
}


def read_embeddings(
    source: Source, runtime: Runtime | None = None, *, among: Collection[str] | None = None
) -> Read:
    """protein, and a float32 column for each dimension: "0", "1" and so on.

    Of an HDF5 file, which may cover all of Swiss-Prot, only the proteins `among` these are read.
    """
    runtime, name = runtime or Runtime(), "embeddings"
    if isinstance(source, str | os.PathLike | File):
        file = as_file(source)
        if (vectors := hdf5_vectors(file, runtime, among)) is not None:
            source, name = vectors, file.name
    with open_table(source, runtime, name) as table:
        header = _layout(table)
        dimensions = [at for key, at in header.columns.items() if key != "protein"]
        if name == "embeddings":
            used = {"protein": header.columns["protein"], "vectors": dimensions}
            table.record_columns(header.names, used)
        rows = table.gather(map(_vectors, header.batches(table)))
        frame = pd.DataFrame(
            {key: cells.to_numpy(zero_copy_only=False) for key, cells in rows.columns.items()}
        ).astype({"protein": "str"})
        repeated = frame["protein"].duplicated().to_numpy()
        if repeated.any():
            different = repeated & ~frame.duplicated().to_numpy()
            rows.refuse(different, "protein", "{} has two different vectors.")
            rows.select("protein").drop(repeated, "listed twice")
        format = "table" if name == "embeddings" else "hdf5"
        if format == "hdf5":
            table.record_columns([], {})
        return table.result(frame[~repeated].reset_index(drop=True), format, "vector")


def _layout(table: Table) -> Header:
    """A column of ids, and the columns that are numbered alike, such as e0, e1 and e2."""
    width = max(len(row.cells) for row in table.head)
    rows = (row for row in table.head if _starts_table(row, width))
    first = next(rows, None) if width > 1 else None
    if first is None:
        raise missing_columns(table, "the column protein, and a column for each dimension")
    names = [""] * (width - len(first.cells)) + first.cells  # R gives its row names no header.
    named = columns_of(table, names, _PROTEIN)
    # A column that is given by its number says nothing of a header.
    is_named = bool(named) and not is_number(getattr(table.choice("protein"), "name", ""))
    protein = named.get("protein", 0)
    counting = ([str(start + step) for step in range(width - 1)] for start in (0, 1))
    is_header = table.has_column_names or is_named or not first.cells[0] or names[1:] in counting
    if not is_header and any(map(is_number, first.cells)):
        places = [place for place in range(width) if place != protein]
        return Header(first.line - 1, _columns(protein, places), width=width)
    others = [place for place, name in enumerate(names) if name and place != protein]
    stems = {place: _stem(names[place]) for place in others}
    numbered = Counter(stem for stem in stems.values() if stem.endswith("#"))
    stem = max(numbered, key=numbered.__getitem__, default=None)
    places = [place for place in others if stem in (None, stems[place])]
    if not places or (not named and _stem(names[0]) == stem):
        raise missing_columns(table, "the column protein, and one for each dimension", "protein")
    if stem:  # By number, so that two files of one kind agree whatever their columns' order.
        places.sort(key=lambda place: int(re.findall(r"\d{1,9}", names[place])[-1]))
    if unused := sorted(set(others) - set(places)):
        listing = ", ".join(names[place][:40] for place in unused[:8])
        table.note(f"These columns are not numbered like the rest, and were not used: {listing}.")
    return Header(first.line, _columns(protein, places), names, width)


def _columns(protein: int, dimensions: list[int]) -> dict[str, int]:
    return {"protein": protein} | {str(index): place for index, place in enumerate(dimensions)}


def _starts_table(row: Row, width: int) -> bool:
    """Unlike a title or a comment."""
    if row.is_comment and not match_columns(row.cells[:1], _PROTEIN):
        return False
    return len(row.cells) == width or (len(row.cells) == width - 1 and row.cells[-1][-1].isdigit())


def _stem(name: str) -> str:
    """dim# for dim_12."""
    return re.sub(r"\d+$", "#", plain_name(name[:200]))


def _vectors(batch: Batch) -> Batch:
    batch = without_totals(batch.with_ids("protein"), "protein")
    keys = [key for key in batch.columns if key != "protein"]
    with np.errstate(over="ignore"):
        values = batch.decimals(*keys).T.astype(np.float32)
    absent = np.isnan(values).all(axis=1)
    broken = ~np.isfinite(values).all(axis=1) & ~absent
    batch.refuse(broken, "protein", "The vector of {} has a missing or infinite value.")
    return batch.with_columns(**dict(zip(keys, values.T, strict=True))).drop(absent, "no vector")
