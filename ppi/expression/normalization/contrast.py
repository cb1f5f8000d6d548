"""Åstrand's contrast normalisation, as in affy's `maffy.normalize`.

Loess is linear and the contrasts are orthonormal, so fitting them and rotating back is the same
as fitting each array's difference from the mean. No rotation is made.
"""

from dataclasses import dataclass

import numpy as np

from ppi.core.errors import InputError
from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.expression.arrays import blocks
from ppi.expression.normalization.smoothing import (
    ROBUST_PASSES,
    bisquare_weights,
    local_parabolas,
    tricube_weights,
)

# The curve is fitted to at most this many genes, evenly spaced in rank, as affy takes a subset.
_CURVE_GENES = 5000
_MOST_ANCHORS = 500
_FEWEST_GENES = 10
# R's loess halves the points until a cell holds this share of a neighbourhood.
_CELL = 0.2


@dataclass(frozen=True)
class ContrastOptions(Options):
    span: float = option(2 / 3, "The share of genes in each local fit.", at_least=0.1, at_most=1)


def contrast(values: np.ndarray, options: ContrastOptions, runtime: Runtime) -> None:
    means = values.mean(axis=0)
    complete = np.argsort(means)[: np.count_nonzero(~np.isnan(means))]
    if len(np.unique(means[complete])) * options.span < _FEWEST_GENES:
        raise InputError(
            "Too few genes have a value in every array for the contrast method. Use loess."
        )
    genes = complete[_evenly_spaced(len(complete), _CURVE_GENES)]
    mean = means[genes]
    curves = mean + _robust_trends(mean, values[:, genes] - mean, options.span)
    for done, (array, curve) in enumerate(zip(values, curves, strict=True)):
        runtime.step("normalising", done, len(values))
        array[:] = _mapped(array, curve, mean, options.span)


def _evenly_spaced(length: int, most: int) -> np.ndarray:
    return np.linspace(0, length - 1, min(length, most)).round().astype(int)


def _robust_trends(mean: np.ndarray, differences: np.ndarray, span: float) -> np.ndarray:
    """A gene has one robustness weight, from the length of its residual over all arrays."""
    anchors = np.unique(mean[_evenly_spaced(len(mean), _MOST_ANCHORS)])
    closeness = tricube_weights(mean, anchors, span)
    robustness = np.ones(len(mean))
    for _ in range(ROBUST_PASSES):
        levels = np.hstack([
            differences @ local_parabolas(mean, anchors[block], closeness[block] * robustness)[0].T
            for block in blocks(len(anchors), 8 * len(mean))
        ])  # fmt: skip
        trends = np.array([np.interp(mean, anchors, level) for level in levels])
        weights = bisquare_weights(np.linalg.norm(differences - trends, axis=0))
        if weights is None:
            break
        robustness = weights
    return trends


def _mapped(array: np.ndarray, curve: np.ndarray, target: np.ndarray, span: float) -> np.ndarray:
    """The array through a loess of `target` on `curve`, which its extremes stretch to cover it."""
    from scipy.interpolate import CubicHermiteSpline

    extremes = [np.nanmin(array), np.nanmax(array)]
    x = np.concatenate([curve, extremes])
    order = np.argsort(x)
    x, y, counted = x[order], np.concatenate([target, extremes])[order], order < len(curve)
    margin = 0.005 * (x[-1] - x[0])
    cuts = _median_cuts(x, int(len(x) * span * _CELL))
    knots = np.unique([x[0] - margin, *cuts, x[-1] + margin])
    level, slope = local_parabolas(x, knots, tricube_weights(x, knots, span) * counted)
    return np.asarray(CubicHermiteSpline(knots, level @ y, slope @ y)(array))


def _median_cuts(ordered: np.ndarray, cell_size: int) -> list[float]:
    if len(ordered) <= max(cell_size, 1):
        return []
    half = (len(ordered) + 1) // 2
    below, above = (_median_cuts(part, cell_size) for part in (ordered[:half], ordered[half:]))
    return [*below, (ordered[half - 1] + ordered[half]) / 2, *above]
