"""Each protein's nearest neighbours by embedding, among the proteins that were screened."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ppi.core.blas import one_blas_thread
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Mask, positions
from ppi.domains.methods.neighbours import largest_in_rows
from ppi.domains.network.screen import Screen


@one_blas_thread()
def nearest_by_embedding(
    screen: Screen,
    embeddings: pd.DataFrame | None,
    wanted: Mask,
    count: int,
    runtime: Runtime | None = None,
) -> csr_array:
    """Proteins × proteins: for each wanted one, its `count` greatest positive cosines, after the
    screened proteins' mean vector is taken from all."""
    size = len(wanted)
    if embeddings is None:
        return csr_array((size, size), dtype=np.float32)
    row = positions(pd.Index(embeddings["protein"]), screen.annotation.proteins)
    asked, offered = (np.flatnonzero((row >= 0) & among) for among in (wanted, screen.screened))
    if not (len(asked) and len(offered)):
        return csr_array((size, size), dtype=np.float32)
    values = embeddings.drop(columns="protein").to_numpy(np.float32)
    # Against overflow and underflow; a power of two changes no digit.
    values = np.ldexp(values, -np.frexp(np.abs(values[row[offered]]).max())[1])
    values -= values[row[offered]].mean(axis=0)
    values /= np.linalg.norm(values, axis=1, keepdims=True).clip(1e-30)
    theirs = values[row[offered]].T

    def cosines(batch: slice) -> Floats:
        found = values[row[asked[batch]]] @ theirs
        return found * ((found > 0) & (asked[batch, None] != offered))

    return largest_in_rows("Comparing embeddings", cosines, asked, offered, count, size, runtime)
