"""Reading one vector a protein, from a table or from UniProt's per-protein.h5."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ppi.core.runtime import Runtime
from ppi.formats.hdf5 import hdf5_vectors
from ppi.formats.proteins import PROTEIN_NAMES
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables import Batch, Header, Table, find_header, open_table
from ppi.formats.tables.cells import is_decimal
from ppi.formats.tables.header import first_row
from ppi.formats.tables.names import plain_name

_COLUMNS = {
    "protein": [*PROTEIN_NAMES, "name"],
    "vector": [".*(embedding|vector|representation)s?|emb"],
}


def read_embeddings(
    source: Source, runtime: Runtime | None = None, *, among: Collection[str] | None = None
) -> Read:
    """protein, and a float32 column for each dimension: "0", "1" and so on.

    Of an HDF5 file, which may cover all of Swiss-Prot, only the proteins `among` these are read.
    """
    from_hdf5 = partial(hdf5_vectors, among=among)
    with open_table(source, runtime, "embeddings", hdf5=from_hdf5) as table:
        header = _layout(table)
        batches, keys = header.batches(table), list(header.columns)[1:]
        table.merge_roles("vectors", keys)
        rows = table.gather(b.with_ids("protein").without_totals("protein") for b in batches)
        rows = rows if keys[1:] else table.gather([rows.with_ids(*keys, reason="no vector")])
        values = rows.matrix(keys, "small") if keys[1:] else _listed(rows, keys[0])
        with np.errstate(over="ignore"):
            values = values.astype(np.float32)
        absent = np.isnan(values).all(axis=1)
        broken = ~np.isfinite(values).all(axis=1) & ~absent
        rows.refuse(broken, "protein", "The vector of {} has a missing or infinite value.")
        rows = rows.select("protein").drop(absent, "no vector")
        frame = rows.frame().join(pd.DataFrame(values[~absent]).rename(columns=str))
        if (repeated := frame.duplicated("protein").to_numpy()).any():
            rows.refuse(repeated & ~frame.duplicated(), "protein", "{} has two different vectors.")
            rows.drop(repeated, "listed twice")
        if table.kind == "hdf5":
            table.record_columns([], {})
        format = "hdf5" if table.kind == "hdf5" else "table"
        return table.result(frame[~repeated].reset_index(drop=True), format, "vector")


def _layout(table: Table) -> Header:
    """A column of ids; and one of whole vectors, or those numbered alike, such as e0, e1 and e2."""
    header = find_header(table, _COLUMNS, ["protein"]) or first_row(table, _COLUMNS, table.sample)
    width = table.width
    protein, names = header.columns.get("protein", 0), header.names or [*map(str, range(width))]
    stems = {at: re.sub(r"\d+$", "#", plain_name(name)) for at, name in enumerate(names) if name}
    own_stem = stems.pop(protein, "")
    numbered = Counter(stem for stem in stems.values() if stem.endswith("#"))
    stem = max(numbered, key=numbered.__getitem__, default=None)
    places = [at for at in stems if stem in (None, stems[at])]
    has_no_ids = (header.names and own_stem == stem) or is_decimal(table.sample[-1].cell(protein))
    if "vector" in header.columns:
        places = [header.columns["vector"]]
    elif not places or has_no_ids:
        raise table.missing_columns("the column protein, and one for each dimension", "protein")
    elif stem:  # By number, so that two files of one kind agree whatever their columns' order.
        places.sort(key=lambda at: int(re.findall(r"\d{1,9}", names[at])[-1]))
    columns = {"protein": protein} | {str(at + 1): at for at in places}
    return replace(header, columns=columns, width=header.width or len(names))


def _listed(rows: Batch, key: str) -> np.ndarray:
    """Vectors that stand in one cell each, as pandas, numpy and Parquet write a list."""
    items = rows.one_item_a_row(key, r"[\[\](),;|\s]+|tensor|array")
    counts = np.diff(np.searchsorted(items.lines, rows.lines, "right"), prepend=0)
    rows.refuse(counts != counts[0], "protein", "The vector of {} is not as long as the first.")
    return items.numbers(key, "small").reshape(len(rows), -1)
