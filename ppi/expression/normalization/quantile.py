"""Quantile normalisation, with ties and missing values treated as limma does."""

import numpy as np

from ppi.core.options import Options
from ppi.core.runtime import Runtime


def quantile(values: np.ndarray, options: Options, runtime: Runtime) -> None:
    target = mean_quantiles(values)
    runtime.step("normalising")
    map_to_quantiles(values, target)


def mean_quantiles(values: np.ndarray) -> np.ndarray:
    """The mean of the sorted arrays, each stretched to the full number of genes."""
    total, arrays = np.zeros(values.shape[1]), 0
    for array in values:
        ordered = np.sort(array)
        present = np.searchsorted(ordered, np.nan)
        if present:
            total += _stretched(ordered[:present], len(total))
            arrays += 1
    return total / arrays


def map_to_quantiles(values: np.ndarray, target: np.ndarray) -> None:
    """Give each array, in place, the target's value at its own rank."""
    # Tied values share a mean rank, which is whole or a half.
    at_half_ranks = _stretched(target, 2 * len(target) - 1)
    for array in values:
        missing = np.isnan(array)
        # numpy's vectorised sort gives way to a slow one when it meets NaN.
        order = np.argsort(np.where(missing, np.inf, array))
        order = order[: len(array) - np.count_nonzero(missing)]
        if not order.size:
            continue
        ordered = array[order]
        bounds = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
        half_ranks = bounds[:-1] + bounds[1:] - 1
        complete = len(order) == len(target)
        levels = at_half_ranks if complete else _stretched(target, 2 * len(order) - 1)
        array[order] = np.repeat(levels[half_ranks], bounds[1:] - bounds[:-1])


def _stretched(ordered: np.ndarray, length: int) -> np.ndarray:
    if len(ordered) == length:
        return ordered
    last = len(ordered) - 1
    positions = np.linspace(0, last, length) if length > 1 else [last / 2]
    return np.interp(positions, np.arange(len(ordered)), ordered)
