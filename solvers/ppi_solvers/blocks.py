"""Independent blocks: sets of rows and columns that share nothing with the rest."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ppi_solvers.arrays import Ints


class Blocks(NamedTuple):
    """The block of each row and column, numbered in the order of their first columns."""

    of_row: Ints
    of_column: Ints
    total: int


def find_blocks(matrix: csr_array) -> Blocks:
    """The connected components of the bipartite graph of columns and rows."""
    from scipy.sparse import csgraph  # it loads scipy.linalg, which most commands do not need

    columns, nodes = matrix.shape[1], sum(matrix.shape)
    starts = np.pad(matrix.indptr, (columns, 0))
    graph = csr_array((matrix.data, matrix.indices, starts), (nodes, nodes))
    count, block = csgraph.connected_components(graph, directed=False)
    return Blocks(block[columns:], block[:columns], count)
