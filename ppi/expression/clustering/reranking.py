"""The compiled loop behind Spearman's ρ with missing values, which have the rank 0 here."""

import numpy as np

from ppi_solvers.compiling import compiled


@compiled()
def _rerank(ranks: np.ndarray, other: np.ndarray, below: np.ndarray) -> int:
    """Fills `below` with the cumulative count of the ranks that `other` shares, and gives the last.

    Only tied values share the whole part of their rank, so that part can index the count.
    """
    for place in range(len(below)):
        below[place] = 0
    for column in range(len(ranks)):
        below[ranks[column]] += other[column] > 0
    total = below[0] = 0
    for place in range(1, len(below)):
        total += below[place]
        below[place] = total
    return total


@compiled()
def correct_incomplete_pairs(
    rho: np.ndarray, left: np.ndarray, right: np.ndarray, fewest_shared: int
) -> None:
    """Overwrites ρ for each pair in which either row lacks a value."""
    x_below, y_below = np.empty(left.shape[1] + 1, np.int64), np.empty(left.shape[1] + 1, np.int64)
    for i in range(len(left)):
        for j in range(len(right)):
            if left[i].all() and right[j].all():
                continue
            shared = _rerank(left[i], right[j], x_below)
            _rerank(right[j], left[i], y_below)
            xy = xx = yy = 0
            for column in range(left.shape[1]):
                a, b = left[i, column], right[j, column]
                if a and b:  # x and y are twice the new ranks, centred
                    x = x_below[a - 1] + x_below[a] - shared
                    y = y_below[b - 1] + y_below[b] - shared
                    xy, xx, yy = xy + x * y, xx + x * x, yy + y * y
            defined = shared >= fewest_shared and xx and yy
            rho[i, j] = xy / np.sqrt(float(xx) * yy) if defined else np.nan
