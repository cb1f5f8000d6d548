"""Folding together terms that say the same thing about a list."""

import numpy as np
from scipy import sparse


def representatives(
    hits: sparse.csr_array, namespaces: np.ndarray, similarity: float
) -> np.ndarray:
    """For each row of `hits` (sets × the list's genes, best set first), the row that stands for it.

    The best set not yet folded takes in every other of its namespace whose genes have a Jaccard
    index of at least `similarity` with its own.
    """
    sizes = np.diff(hits.indptr)
    sets_of = hits.T.tocsr()
    sets_of_gene = np.split(sets_of.indices, sets_of.indptr[1:-1])
    standing_for = np.full(len(sizes), -1)
    for row in range(len(sizes)):
        if standing_for[row] >= 0:
            continue
        standing_for[row] = row
        if genes := hits.indices[hits.indptr[row] : hits.indptr[row + 1]].tolist():
            met = np.concatenate([sets_of_gene[gene] for gene in genes])
            others, shared = np.unique(met[standing_for[met] < 0], return_counts=True)
            alike = shared >= similarity * (sizes[row] + sizes[others] - shared)
            standing_for[others[alike & (namespaces[others] == namespaces[row])]] = row
    return standing_for
