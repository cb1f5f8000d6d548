"""The two methods that bring every array to a baseline: by one factor, or along a curve."""

from dataclasses import dataclass

import numpy as np

from ppi.core.errors import InputError
from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.expression.arrays import mid_ranks, trimmed_means
from ppi.expression.normalization.smoothing import lowess
from ppi.expression.scale import apparent_scale

# The tolerance on ranks starts ten times as wide as it ends, and narrows by this each round.
_NARROWING = 0.7
_FEWEST_INVARIANT = 50


@dataclass(frozen=True)
class ScalingOptions(Options):
    trim: float = option(0.02, "The share of values ignored at each end.", at_least=0, below=0.5)
    target: float | None = option(None, "The trimmed mean to reach. By default, the median one.")


def scaling(values: np.ndarray, options: ScalingOptions, runtime: Runtime) -> None:
    """Give every array the same trimmed mean.

    Intensities are multiplied by `target` over their mean, and logarithms are shifted to it.
    Source: Bolstad et al. 2003.
    """
    means = trimmed_means(values, options.trim)
    target = np.nanmedian(means) if options.target is None else options.target
    runtime.step("normalising")
    if apparent_scale(values) == "logarithms":
        values += (target - means)[:, None]
    elif target <= 0 or (means <= 0).any():
        raise InputError("Scaling needs trimmed means above 0. Set a floor, or use quantile.")
    else:
        values *= (target / means)[:, None]


@dataclass(frozen=True)
class InvariantSetOptions(Options):
    rank_tolerance: float = option(
        0.005, "How far an invariant gene's rank may move, as a share.", above=0, at_most=0.1
    )
    span: float = option(0.3, "The share of genes in each local fit.", above=0, at_most=1)


def invariant_set(values: np.ndarray, options: InvariantSetOptions, runtime: Runtime) -> None:
    """Bend each array to a baseline array through genes that keep their rank.

    The curve is a lowess through the genes within `rank_tolerance`. The baseline is the array
    whose median is in the middle.
    Source: Bolstad et al. 2003.
    """
    arrays = [array for array in values if not np.isnan(array).all()]
    by_median = np.argsort([np.nanmedian(array) for array in arrays], kind="stable")
    baseline = arrays.pop(by_median[(len(arrays) - 1) // 2])
    for done, array in enumerate(arrays):
        runtime.step("normalising", done, len(arrays))
        genes = _invariant_genes(array, baseline, options.rank_tolerance)
        if not genes.size:
            raise InputError("An array shares no measured gene with the baseline array.")
        genes = genes[np.argsort(array[genes])]
        x = array[genes]
        shifts = lowess(x, baseline[genes] - x, options.span)
        array += np.interp(array, x, shifts)


def _invariant_genes(array: np.ndarray, baseline: np.ndarray, tolerance: float) -> np.ndarray:
    """Drop the genes whose ranks differ most, rank the rest again, and repeat."""
    genes = np.flatnonzero(~np.isnan(array - baseline))
    width = 10 * tolerance
    while width >= tolerance:
        moves = np.abs(mid_ranks(array[genes]) - mid_ranks(baseline[genes]))
        steady = genes[moves <= width * len(genes)]
        if len(steady) < _FEWEST_INVARIANT:
            break
        genes = steady
        width = max(width * _NARROWING, tolerance) if width > tolerance else 0
    return genes
