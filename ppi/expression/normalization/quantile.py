"""Quantile normalisation, with ties and missing values treated as limma does."""

import numpy as np

from ppi.core.options import Options
from ppi.core.runtime import Runtime
from ppi.expression.arrays import blocks, mid_ranks


def quantile(values: np.ndarray, options: Options, runtime: Runtime) -> None:
    """Give every array the same distribution.

    A value becomes the mean, over all arrays, of the values at its rank.
    Source: Bolstad et al. 2003.
    """
    target = mean_quantiles(values)
    for block in blocks(*values.shape):
        runtime.step("normalising", block.start, len(values))
        map_to_quantiles(values[block], target)


def mean_quantiles(values: np.ndarray) -> np.ndarray:
    """The mean of the sorted arrays, each interpolated to the full number of genes."""
    shares, total, arrays = np.linspace(0, 1, values.shape[1]), np.zeros(values.shape[1]), 0
    for array in values:
        if (ordered := np.sort(array[~np.isnan(array)])).size:
            total += np.interp(shares, np.linspace(0, 1, len(ordered)), ordered)
            arrays += 1
    return total / arrays


def map_to_quantiles(values: np.ndarray, target: np.ndarray) -> None:
    """Give each array, in place, the target's value at its own rank."""
    for array in values:
        present = ~np.isnan(array)
        last = np.count_nonzero(present) - 1
        shares = mid_ranks(array[present]) / last if last > 0 else np.full(last + 1, 0.5)
        # Interpolated by hand, since np.interp would search for places that are known.
        places = shares * (len(target) - 1)
        below = places.astype(int)
        array[present] = target[below] + (places - below) * np.diff(target, append=0)[below]
