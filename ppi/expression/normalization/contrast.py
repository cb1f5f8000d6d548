"""Åstrand's contrast normalisation, as in affy's `maffy.normalize`."""

from dataclasses import dataclass

import numpy as np

from ppi.core.errors import InputError
from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.expression.normalization import smoothing

# The curve is fitted to at most this many genes, evenly spaced in rank, as affy takes a subset.
_CURVE_GENES = 5000
_KNOTS = 500
_FEWEST_GENES = 10


@dataclass(frozen=True)
class ContrastOptions(Options):
    span: float = option(2 / 3, "The share of genes in each local fit.", at_least=0.1, at_most=1)


def contrast(values: np.ndarray, options: ContrastOptions, runtime: Runtime) -> None:
    """Loess of orthonormal contrasts between the arrays on their mean.

    Loess is linear, so that is the same as fitting each array's difference from the mean, with one
    robustness weight a gene. A second loess, of the mean on that curve, then maps the array.
    Source: Bolstad et al. 2003.
    """
    means = values.mean(axis=0)
    complete = np.argsort(means)[: np.count_nonzero(~np.isnan(means))]
    if len(np.unique(means[complete])) * options.span < _FEWEST_GENES:
        raise InputError(
            "Too few genes have a value in every array for the contrast method. Use loess."
        )
    genes = _evenly_spaced(complete, _CURVE_GENES)
    mean, arrays, robustness = means[genes], values.T[genes], np.ones(len(genes))
    knots = np.unique(_evenly_spaced(mean, _KNOTS))
    for _ in range(smoothing.ROBUST_PASSES):
        curves = smoothing.loess(mean, arrays, robustness, options.span, knots)(mean)
        if (weights := smoothing.bisquare_weights(np.linalg.norm(arrays - curves, axis=1))) is None:
            break
        robustness = weights
    for done, (array, curve) in enumerate(zip(values, curves.T, strict=True)):
        runtime.step("normalising", done, len(values))
        # The array's extremes have no weight, and only stretch the map to cover it.
        ends = [np.nanmin(array), np.nanmax(array)]
        order = np.argsort(np.append(curve, ends))
        x, y = np.append(curve, ends)[order], np.append(mean, ends)[order]
        knots = smoothing.tree_knots(x, options.span)
        array[:] = smoothing.loess(x, y, order < len(curve), options.span, knots)(array)


def _evenly_spaced(items: np.ndarray, most: int) -> np.ndarray:
    return items[np.linspace(0, len(items) - 1, min(len(items), most)).round().astype(int)]
