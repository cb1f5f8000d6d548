"""Vectors from an HDF5 file that has a data set for each protein, as UniProt's has."""

import math
import os
import shutil
import tempfile
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError, StateError
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.formats.tables.unpacking import (
    check_memory,
    check_unpacked_size,
    failing_as_damaged,
    unpacked,
)

_HDF5 = b"\x89HDF\r\n\x1a\n"


def hdf5_vectors(
    file: File, runtime: Runtime, among: Collection[str] | None
) -> pd.DataFrame | None:
    """None unless it is an HDF5 file. A pipe can be read only once, so it counts as a table."""
    if isinstance(file.content, Path) and not file.content.is_file():
        return None
    with ExitStack() as stack:
        _, stream = stack.enter_context(unpacked(file))
        if stream.read(len(_HDF5)) != _HDF5:
            return None
        if not stream.seekable():
            packed, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            stream.write(_HDF5)
            shutil.copyfileobj(packed, stream)
        with failing_as_damaged(file.name, TypeError, OverflowError):
            return _datasets(stream, file.name, runtime, among)


def _datasets(
    stream: IO[bytes], name: str, runtime: Runtime, among: Collection[str] | None
) -> pd.DataFrame:
    h5py = import_h5py()
    size = stream.seek(0, os.SEEK_END)

    def vector(protein: str) -> Any:
        """Through h5py's low-level interface, which opens a data set several times faster."""
        # Links and outside storage would let a file read other files of the machine.
        is_own = links.get_info(protein.encode()).type == h5py.h5l.TYPE_HARD
        data = h5py.h5o.open(store.id, protein.encode()) if is_own else None
        storage = data.get_create_plist() if isinstance(data, h5py.h5d.DatasetID) else None
        if not storage or storage.get_external_count() or storage.get_layout() == h5py.h5d.VIRTUAL:
            raise InputError(f"{protein[:60]} is no vector that the file itself holds.", name)
        if storage.get_layout() == h5py.h5d.CHUNKED:
            check_unpacked_size(name, 8 * math.prod(storage.get_chunk()), size)
        return data

    with h5py.File(stream, "r") as store:
        links = store.id.links
        proteins = [key for key in among or store if links.exists(key.encode())]
        if not proteins:
            raise InputError("It holds no vector of these proteins.", name)
        first = vector(proteins[0]).shape
        if first is None or len(first) != 1:
            raise InputError("Give embeddings per protein, not per residue.", name)
        check_unpacked_size(name, 4 * len(proteins) * first[0], size)
        check_memory(name, 4 * len(proteins) * first[0], runtime)
        values = np.empty((len(proteins), *first), np.float32)
        for row, protein in enumerate(proteins):
            runtime.step(f"Reading {name}", row, len(proteins))
            if (shape := (data := vector(protein)).shape) != first:
                shapes = f"the shape {shape}, but {proteins[0][:60]} has {first}"
                raise InputError(f"{protein[:60]} has {shapes}.", name)
            # As stored, since numpy widens half floats much faster than HDF5 does.
            stored = np.empty(first, data.dtype if data.dtype.kind in "fiu" else np.float32)
            data.read(h5py.h5s.ALL, h5py.h5s.ALL, stored)
            values[row] = stored
    return pd.DataFrame(values, pd.Index(proteins, name="protein"), copy=False)


def import_h5py() -> Any:
    try:
        import h5py
    except ImportError as error:
        raise StateError(
            "Reading embeddings from HDF5 needs h5py. Install ppi with its 'embeddings' extra."
        ) from error
    return h5py
