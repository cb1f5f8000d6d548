"""The two loops of lowess, compiled. They take nearly all of a cyclic loess's time."""

import numpy as np

from ppi.core.compiling import compiled

# As in R's lowess: fit at points a hundredth of the range apart.
_ANCHOR_GAP = 0.01
# A neighbourhood narrower than this share of the range gets a level, not a slope.
_NARROW = 0.001


@compiled()
def mark_anchors(x: np.ndarray, is_anchor: np.ndarray) -> None:
    """From each anchor of the sorted x, the furthest point within the gap, or else the next one."""
    gap, last = _ANCHOR_GAP * (x[-1] - x[0]), x[0]
    is_anchor[0] = True
    for point in range(1, len(x)):
        if x[point] > last and (point == len(x) - 1 or x[point + 1] > last + gap):
            is_anchor[point], last = True, x[point]


@compiled(fastmath=True)
def fit_levels(
    x: np.ndarray,
    y: np.ndarray,
    robustness: np.ndarray,
    anchors: np.ndarray,
    radii: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    levels: np.ndarray,
) -> None:
    """The height at each anchor of its weighted line. A level with no weight is left as it is."""
    least_variance = (_NARROW * (x[-1] - x[0])) ** 2
    for index in range(len(anchors)):
        anchor, scale = anchors[index], 1 / radii[index] if radii[index] else 0.0
        total = sum_x = sum_xx = sum_y = sum_xy = 0.0
        # Unsigned, so that no check for negative indices keeps the loop from being vectorised.
        for point in range(np.uint64(starts[index]), np.uint64(stops[index])):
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
