"""The inner loop of lowess, compiled: with it, cyclic loess is many times as fast as limma's."""

import numpy as np

from ppi_solvers.compiling import compiled

# A neighbourhood narrower than this share of the range gets a level, not a slope.
_NARROW = 0.001


@compiled(fastmath=True)
def fit_levels(
    x: np.ndarray, y: np.ndarray, robustness: np.ndarray, anchors: np.ndarray, radii: np.ndarray
) -> np.ndarray:
    """The height of the weighted line at each of the points `anchors`; with no weight, its y."""
    levels = y[anchors]
    least_variance = (_NARROW * (x[-1] - x[0])) ** 2
    for index in range(len(anchors)):
        anchor, radius = x[anchors[index]], radii[index]
        scale = 1 / radius if radius else 0.0
        start = np.searchsorted(x, anchor - radius)
        stop = np.searchsorted(x, anchor + radius, "right")
        total = sum_x = sum_xx = sum_y = sum_xy = 0.0
        # Unsigned, so that no check for negative indices keeps the loop from being vectorised.
        for point in range(np.uint64(start), np.uint64(stop)):
            offset = x[point] - anchor
            distance = abs(offset) * scale
            closeness = 1 - distance * distance * distance
            weight = closeness * closeness * closeness * robustness[point]
            total += weight
            sum_x += weight * offset
            sum_xx += weight * offset * offset
            sum_y += weight * y[point]
            sum_xy += weight * offset * y[point]
        if total > 1e-30:
            mean_x, mean_y = sum_x / total, sum_y / total
            variance = sum_xx / total - mean_x * mean_x
            levels[index] = mean_y
            if variance > least_variance:
                levels[index] -= mean_x * (sum_xy / total - mean_x * mean_y) / variance
    return levels
