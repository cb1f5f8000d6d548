"""Robust local regression, with the results of R's `lowess` and `loess`."""

from collections.abc import Callable
from typing import Any

import numpy as np

_ROBUST_PASSES = 3
# R's loess halves the points until a cell holds this share of a neighbourhood.
_CELL = 0.2


def lowess(x: np.ndarray, y: np.ndarray, span: float) -> np.ndarray:
    """The fitted y of Cleveland's local lines, as R gives them."""
    from ppi.expression.local_lines import fit_levels

    order = np.argsort(x)
    x, y = x[order], y[order]
    # As in R, lines are fitted at points a hundredth of the range apart, or else at the next one.
    anchors, gap = [0], 0.01 * (x[-1] - x[0])
    while (last := x[anchors[-1]]) < x[-1]:
        anchors.append(max(x.searchsorted(last + gap, "right") - 1, x.searchsorted(last, "right")))
    places, radii = np.array(anchors), _radii(x, x[anchors], span)
    fitted = robustly(lambda w: np.interp(x, x[places], fit_levels(x, y, w, places, radii)), y)
    y[order] = fitted
    return y


def _radii(ordered: np.ndarray, anchors: np.ndarray, span: float) -> np.ndarray:
    """How far from each anchor the nearest `span` of the points reach."""
    size = min(len(ordered), max(2, int(span * len(ordered) + 1e-7)))
    first = np.searchsorted(ordered[: len(ordered) - size] + ordered[size:], 2 * anchors)
    return np.maximum(anchors - ordered[first], ordered[first + size - 1] - anchors)


def robustly(fit: Callable[[np.ndarray], np.ndarray], y: np.ndarray) -> np.ndarray:
    """Fit again and again, weighting each row of `y` by the bisquare of its last residual."""
    fitted = fit(np.ones(len(y)))
    for _ in range(_ROBUST_PASSES):
        sizes = np.linalg.norm((y - fitted).reshape(len(y), -1), axis=1)
        if (scale := 6 * np.median(sizes)) <= 1e-7 * sizes.mean():
            break  # Most residuals are 0, which leaves no scale to judge the others by.
        sizes /= scale
        fitted = fit(np.select([sizes <= 0.001, sizes <= 0.999], [1, (1 - sizes**2) ** 2]))
    return fitted


def loess(x: np.ndarray, y: np.ndarray, weights: np.ndarray, span: float, knots: np.ndarray) -> Any:
    """Local parabolas at `knots`, joined by cubics. `y` has a row for each of the sorted `x`."""
    from scipy.interpolate import CubicHermiteSpline

    fits = []
    for knot, radius in zip(knots, _radii(x, knots, span), strict=True):
        distances = np.minimum(np.abs(x - knot) / max(radius, 1e-12), 1)
        powers = np.array([np.ones(len(x)), x - knot, (x - knot) ** 2])
        weighted = powers * (weights * (1 - distances**3) ** 3)
        fits.append(np.linalg.lstsq(weighted @ powers.T, weighted @ y)[0])
    level, slope, _ = np.swapaxes(fits, 0, 1)
    return CubicHermiteSpline(knots, level, slope)


def tree_knots(x: np.ndarray, span: float) -> np.ndarray:
    """Where R's loess fits by default: at the cuts of a k-d tree of the sorted `x`."""
    margin = 0.005 * (x[-1] - x[0])
    return np.unique([x[0] - margin, *_median_cuts(x, int(len(x) * span * _CELL)), x[-1] + margin])


def _median_cuts(ordered: np.ndarray, cell_size: int) -> list[float]:
    if len(ordered) <= max(cell_size, 1):
        return []
    half = (len(ordered) + 1) // 2
    below, above = (_median_cuts(part, cell_size) for part in (ordered[:half], ordered[half:]))
    return [*below, (ordered[half - 1] + ordered[half]) / 2, *above]
