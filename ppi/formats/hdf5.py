"""Vectors from an HDF5 file that has a data set for each protein, as UniProt's has."""

import os
from collections.abc import Collection
from typing import IO, Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError, StateError
from ppi.core.runtime import Runtime
from ppi.formats.unpacking import check_memory, check_unpacked_size, failing_as_damaged


def hdf5_vectors(
    stream: IO[bytes], name: str, runtime: Runtime, among: Collection[str] | None
) -> pd.DataFrame:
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
