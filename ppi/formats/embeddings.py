"""Reading one vector a protein, from a table or from UniProt's per-protein.h5."""

import os
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import IO, Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError, StateError
from ppi.core.runtime import Runtime
from ppi.formats import Read, Source
from ppi.formats.proteins import PROTEIN_NAMES
from ppi.formats.tables import Batch, Header, Table, find_header, open_table
from ppi.formats.tables.cells import is_decimal
from ppi.formats.tables.header import first_row
from ppi.formats.tables.names import plain_name
from ppi.formats.unpacking import check_memory, check_unpacked_size, failing_as_damaged

_COLUMNS = {
    "protein": [*PROTEIN_NAMES, "name"],
    "vector": [".*(embedding|vector|representation)s?|emb"],
}


def read_embeddings(source: Source, *, among: Collection[str] | None = None) -> Read:
    """protein, and a float32 column for each dimension: "0", "1" and so on.

    Of an HDF5 file, which may cover all of Swiss-Prot, only the proteins `among` these are read.
    """
    from_hdf5 = partial(_hdf5_vectors, among=among)
    with open_table(source, "embeddings", hdf5=from_hdf5) as table:
        header = _layout(table)
        batches, keys = header.batches(table), list(header.columns)[1:]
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
        table.merge_roles("vectors", keys)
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


def _hdf5_vectors(
    stream: IO[bytes], name: str, runtime: Runtime, among: Collection[str] | None
) -> pd.DataFrame:
    """From a file that has a data set for each protein, as UniProt's has."""
    h5py, size = import_h5py(), stream.seek(0, os.SEEK_END)
    vectors: dict[str, np.ndarray] = {}
    with failing_as_damaged(name, TypeError, OverflowError), h5py.File(stream, "r") as store:
        proteins = [key for key in among or store if key in store]
        for protein in proteins:
            runtime.step(f"Reading {name}", len(vectors), len(proteins))
            # Links and outside storage would let a file read other files of the machine.
            data = isinstance(store.get(protein, getlink=True), h5py.HardLink) and store[protein]
            if not isinstance(data, h5py.Dataset) or data.external or data.is_virtual:
                raise InputError(f"{protein[:60]} is no vector that the file itself holds.", name)
            shape = next(iter(vectors.values()), data).shape
            if data.ndim != 1 or data.shape != shape:
                found = f"{protein[:60]} has the shape {data.shape}."
                raise InputError(f"{found} Give vectors of one length, not per residue.", name)
            check_unpacked_size(name, 4 * max(len(proteins) * data.size, *data.chunks or [0]), size)
            check_memory(name, 4 * len(proteins) * data.size, runtime)
            vectors[protein] = data[()].astype(np.float32)
    if not vectors:
        raise InputError("It holds no vector of these proteins.", name)
    return pd.DataFrame(np.stack(list(vectors.values())), pd.Index(proteins, name="protein"))


def import_h5py() -> Any:
    try:
        import h5py
    except ImportError as error:
        raise StateError(
            "Reading embeddings from HDF5 needs h5py. Install ppi with its 'embeddings' extra."
        ) from error
    return h5py
