"""Robust local regression, with the results of R's `lowess` and `loess`."""

import numpy as np

ROBUST_PASSES = 4


def lowess(x: np.ndarray, y: np.ndarray, span: float) -> np.ndarray:
    """The fitted y of Cleveland's local lines, as R gives them."""
    from ppi.expression.normalization.local_lines import fit_levels, mark_anchors

    order = np.argsort(x)
    x, y = x[order], y[order]
    is_anchor = np.zeros(len(x), dtype=bool)
    mark_anchors(x, is_anchor)
    anchors = x[is_anchor]
    radii = _radii(x, anchors, span)
    starts, stops = x.searchsorted(anchors - radii), x.searchsorted(anchors + radii, side="right")
    robustness = np.ones(len(x))
    for _ in range(ROBUST_PASSES):
        levels = y[is_anchor]
        fit_levels(x, y, robustness, anchors, radii, starts, stops, levels)
        fitted = np.interp(x, anchors, levels)
        weights = bisquare_weights(np.abs(y - fitted))
        if weights is None:
            break
        robustness = weights
    y[order] = fitted
    return y


def _radii(ordered: np.ndarray, anchors: np.ndarray, span: float) -> np.ndarray:
    """How far from each anchor the nearest `span` of the points reach."""
    size = min(len(ordered), max(2, int(span * len(ordered) + 1e-7)))
    first = np.searchsorted(ordered[: len(ordered) - size] + ordered[size:], 2 * anchors)
    return np.maximum(anchors - ordered[first], ordered[first + size - 1] - anchors)


def tricube_weights(ordered: np.ndarray, anchors: np.ndarray, span: float) -> np.ndarray:
    """Anchors by points."""
    radii = np.maximum(_radii(ordered, anchors, span), 1e-12)
    distances = np.minimum(np.abs(ordered - anchors[:, None]) / radii[:, None], 1)
    closeness = 1 - distances * distances * distances
    return closeness * closeness * closeness


def bisquare_weights(sizes: np.ndarray) -> np.ndarray | None:
    """From the sizes of residuals; None if most are 0, which leaves no scale to judge by."""
    middle = len(sizes) // 2
    # One partition, where np.median makes three.
    parted = np.partition(sizes, middle)
    median = (parted[middle] + parted[: len(sizes) - middle].max()) / 2
    if 6 * median <= 1e-7 * sizes.mean():
        return None
    scaled = sizes / (6 * median)
    weights = (1 - scaled * scaled) ** 2
    weights[scaled <= 0.001] = 1
    weights[scaled > 0.999] = 0
    return weights


def local_parabolas(
    ordered: np.ndarray, anchors: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Two operators, anchors by points, that give a response's local level and local slope."""
    offsets = ordered - anchors[:, None]
    powers = [weights]
    for _ in range(2):
        powers.append(powers[-1] * offsets)
    moments = [power.sum(axis=1) for power in powers]
    moments += [np.einsum("ij,ij->i", powers[2], offsets)]
    moments += [np.einsum("ij,ij,ij->i", powers[2], offsets, offsets)]
    normal = np.stack([np.stack(moments[row : row + 3], axis=-1) for row in range(3)], axis=1)
    inverse = np.linalg.pinv(normal, hermitian=True)
    level, slope = (
        sum(inverse[:, row, term, None] * powers[term] for term in range(3)) for row in range(2)
    )
    return np.asarray(level), np.asarray(slope)
