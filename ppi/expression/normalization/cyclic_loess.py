"""Cyclic loess, as in limma: remove the trend of differences against mean log intensity."""

import itertools
from dataclasses import dataclass
from functools import partial

import numpy as np

from ppi.core.errors import LimitError
from ppi.core.options import Options, option
from ppi.core.runtime import Runtime, thread_map
from ppi.expression.arrays import blocks, column_moments
from ppi.expression.normalization.smoothing import Lowess

# Pairs of arrays, times genes, times cycles: about an hour's work.
_MOST_PAIRED_VALUES = 5e9


@dataclass(frozen=True)
class LoessOptions(Options):
    span: float = option(0.7, "The share of genes in each local fit.", above=0, at_most=1)
    cycles: int = option(3, "Passes over the arrays.", at_least=1, at_most=100)


def loess_to_mean(values: np.ndarray, options: LoessOptions, runtime: Runtime) -> None:
    """Each array against the mean of all."""
    for cycle in range(options.cycles):
        counts, mean, _ = column_moments(values)
        complete = ~np.isnan(values)[:, counts > 0].any(axis=1)
        genes = np.flatnonzero(counts)
        shared = Lowess(mean[genes], options.span)
        rows = np.flatnonzero(complete)
        tasks = [partial(_detrend, values, mean, rows[block], genes, shared)
                 for block in blocks(len(rows), 8 * len(genes))]  # fmt: skip
        tasks += [
            partial(_detrend_alone, values, mean, row, options.span)
            for row in np.flatnonzero(~complete)
        ]
        for _ in thread_map(lambda task: task(), tasks):
            runtime.step("normalising", cycle, options.cycles)


def _detrend(
    values: np.ndarray, mean: np.ndarray, rows: np.ndarray, genes: np.ndarray, smoother: Lowess
) -> None:
    arrays = values[rows]
    arrays[:, genes] -= smoother.fit(arrays[:, genes] - mean[genes])
    values[rows] = arrays


def _detrend_alone(values: np.ndarray, mean: np.ndarray, row: int, span: float) -> None:
    """An array with missing values has neighbourhoods of its own."""
    genes = np.flatnonzero(~np.isnan(values[row]))
    if genes.size:
        _detrend(values, mean, np.array([row]), genes, Lowess(mean[genes], span))


def loess_by_pairs(values: np.ndarray, options: LoessOptions, runtime: Runtime) -> None:
    """Each array against every other, moving both half way."""
    total = options.cycles * len(values) * (len(values) - 1) // 2
    if total * values.shape[1] > _MOST_PAIRED_VALUES:
        raise LimitError(f"Loess by pairs would need {total:,} fits. Use the method loess.")
    pairs = list(itertools.combinations(values, 2)) * options.cycles
    for done, (first, second) in enumerate(pairs):
        runtime.step("normalising", done, total)
        difference = second - first
        genes = np.flatnonzero(~np.isnan(difference))
        if genes.size:
            smoother = Lowess(0.5 * (second[genes] + first[genes]), options.span)
            shift = smoother.fit(difference[None, genes])[0] / 2
            first[genes] += shift
            second[genes] -= shift
