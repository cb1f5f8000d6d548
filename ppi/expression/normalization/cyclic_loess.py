"""Cyclic loess, as in limma: remove the trend of differences against mean log intensity."""

import itertools
from dataclasses import dataclass
from functools import partial

import numpy as np

from ppi.core.errors import LimitError
from ppi.core.options import Options, option
from ppi.core.runtime import Runtime, thread_map
from ppi.expression.arrays import column_moments
from ppi.expression.normalization.smoothing import lowess

# Pairs of arrays, times genes, times cycles: about an hour's work.
_MOST_PAIRED_VALUES = 1e10


@dataclass(frozen=True)
class LoessOptions(Options):
    span: float = option(0.7, "The share of genes in each local fit.", above=0, at_most=1)
    cycles: int = option(3, "Passes over the arrays.", at_least=1, at_most=100)


def loess_to_mean(values: np.ndarray, options: LoessOptions, runtime: Runtime) -> None:
    """Fast cyclic loess: remove each array's trend against the mean array.

    In each of the `cycles`, an array x becomes x − lowess(x − mean on mean).
    Source: Bolstad et al. 2003.
    """
    total = options.cycles * len(values)
    for cycle in range(options.cycles):
        _, mean, _ = column_moments(values)
        values -= mean
        for index, trend in enumerate(thread_map(partial(_trend, mean, span=options.span), values)):
            runtime.step("normalising", cycle * len(values) + index, total)
            values[index] += mean - trend


def _trend(level: np.ndarray, difference: np.ndarray, span: float) -> np.ndarray:
    """0 where the difference is missing."""
    present = ~np.isnan(difference)
    trend = np.zeros(len(level))
    if present.any():
        trend[present] = lowess(level[present], difference[present], span)
    return trend


def loess_by_pairs(values: np.ndarray, options: LoessOptions, runtime: Runtime) -> None:
    """Cyclic loess: remove the trend between every two arrays.

    In each of the `cycles`, both arrays of every pair move by half the lowess of their MA plot.
    Source: Bolstad et al. 2003.
    """
    total = options.cycles * len(values) * (len(values) - 1) // 2
    if total * values.shape[1] > _MOST_PAIRED_VALUES:
        raise LimitError(f"Loess by pairs would need {total:,} fits. Use the method loess.")
    pairs = list(itertools.combinations(values, 2)) * options.cycles
    for done, (first, second) in enumerate(pairs):
        runtime.step("normalising", done, total)
        shift = _trend(0.5 * (second + first), second - first, options.span) / 2
        first += shift
        second -= shift
