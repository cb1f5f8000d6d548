"""Independent blocks: sets of rows and columns that share nothing with the rest."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ppi.domains.arrays import Ints


@dataclass(frozen=True, eq=False)
class Blocks:
    """The block of each row and column, numbered in the order of their first columns."""

    of_row: Ints
    of_column: Ints
    count: int


def find_blocks(matrix: csr_array) -> Blocks:
    """The blocks of a matrix that has no empty row. An empty column is a block of its own."""
    from scipy.sparse.csgraph import connected_components

    leaders = matrix.indices[matrix.indptr[:-1]]
    links = np.repeat(leaders, np.diff(matrix.indptr)), matrix.indices
    graph = csr_array((np.ones(matrix.nnz, dtype=bool), links), shape=(matrix.shape[1],) * 2)
    count, of_column = connected_components(graph, directed=False)
    return Blocks(of_column[leaders], of_column, count)
