"""Ridge regression of each protein's partners on the other proteins' partners (Steck 2019).

The whole regression takes the inverse of a proteins × proteins matrix. Here only the proteins of
greatest degree are regressors, and each protein keeps its few largest coefficients, which on
held-out pairs does as well.
"""

import numpy as np
from scipy.sparse import csr_array

from ppi.core.runtime import Runtime
from ppi.domains.arrays import batches, map_batches
from ppi.domains.methods.neighbours import largest_in_rows
from ppi.domains.network.graph import Graph
from ppi.domains.products import scaled

_PENALTY = 15.0
_PENALTY_PER_PARTNER = 0.7
# A shared partner counts less by this power of its degree.
_HUB_DISCOUNT = 0.35
_KEPT = 32
_REGRESSORS_PER_ROOT_INTERACTION = 12
_MOST_REGRESSORS = 4000
# Of proteins × regressors, the largest array.
_MOST_CELLS = 100_000_000
# So many columns of the inverse stay in the processor's cache: three times as fast as all.
_COLUMNS_AT_ONCE = 64
_STAGE = "Comparing proteins' partners"


def regress(graph: Graph, runtime: Runtime) -> csr_array:
    """Proteins × proteins: each one's coefficients, with none for itself."""
    from scipy.linalg import inv

    degree, adjacency = graph.degree, graph.adjacency.astype(np.float32)
    linked = np.flatnonzero(degree)
    count = min(
        int(_REGRESSORS_PER_ROOT_INTERACTION * np.sqrt(degree.sum() / 2)),
        _MOST_REGRESSORS,
        _MOST_CELLS // max(len(linked), 1),
        len(linked),
    )
    if not count:
        return csr_array(adjacency.shape, dtype=np.float32)
    regressors = np.sort(np.argsort(-degree, kind="stable")[:count]).astype(np.int32)
    weighted = scaled(adjacency, columns=(degree.clip(1) / graph.mean_degree) ** -_HUB_DISCOUNT)
    design = adjacency[:, regressors]
    gram = (weighted[regressors] @ design).toarray()
    gram[np.diag_indices(count)] += _PENALTY + _PENALTY_PER_PARTNER * degree[regressors]
    inverse = inv(gram, overwrite_a=True, check_finite=False, assume_a="pos")
    is_other = ~np.isin(np.arange(graph.size), regressors)
    others = scaled(weighted, is_other)[linked]
    coefficients = np.empty((len(linked), count), dtype=np.float32)

    def solve(strip: slice) -> None:
        coefficients[:, strip] = others @ (design @ inverse[:, strip])

    list(map_batches(_STAGE, solve, batches(np.ones(count), _COLUMNS_AT_ONCE), runtime))
    # A regressor is left out of its own regression, which the inverse gives in closed form.
    inverse /= -inverse.diagonal()[:, None]
    np.fill_diagonal(inverse, 0)
    coefficients[~is_other[linked]] = inverse
    rows = coefficients.__getitem__
    return largest_in_rows(_STAGE, rows, linked, regressors, _KEPT, graph.size, runtime)
