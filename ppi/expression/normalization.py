"""Making arrays comparable. Each method changes an arrays-by-genes matrix in place."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError, LimitError
from ppi.core.methods import Method, MethodTable
from ppi.core.options import Options, option
from ppi.core.runtime import Runtime, thread_map
from ppi.expression import arrays, smoothing
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare
from ppi.expression.scale import apparent_scale
from ppi.expression.transforms import ArrayTransform, map_to_quantiles, mean_quantiles, scale_genes

# Pairs of arrays, times genes, times cycles: about an hour's work.
_MOST_PAIRED_VALUES = 1e10
# The curve is fitted to at most this many genes, evenly spaced in rank, as affy takes a subset.
_CURVE_GENES = 5000
_KNOTS = 500
_FEWEST_GENES = 10
# The tolerance on ranks starts ten times as wide as it ends.
_WIDTHS = np.maximum(10 * 0.7 ** np.arange(8), 1)
_FEWEST_INVARIANT = 50


def quantile(values: np.ndarray, options: Options, runtime: Runtime) -> None:
    """Give every array the same distribution.

    A value becomes the mean, over all arrays, of the values at its rank.
    Source: Bolstad et al. 2003.
    """
    target = mean_quantiles(values)
    for block in arrays.blocks(*values.shape):
        runtime.step("normalising", block.start, len(values))
        map_to_quantiles(values[block], target)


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
        _, mean, _ = arrays.column_moments(values)
        values -= mean
        for index, trend in enumerate(thread_map(partial(_trend, mean, span=options.span), values)):
            runtime.step("normalising", cycle * len(values) + index, total)
            values[index] += mean - trend


def _trend(level: np.ndarray, difference: np.ndarray, span: float) -> np.ndarray:
    """0 where the difference is missing."""
    present = ~np.isnan(difference)
    trend = np.zeros(len(level))
    if present.any():
        trend[present] = smoothing.lowess(level[present], difference[present], span)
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
    genes = np.append(complete[:-1][arrays.spaced(len(complete), _CURVE_GENES)], complete[-1])
    mean, y, span = means[genes], values.T[genes], options.span
    knots = np.union1d(mean[arrays.spaced(len(mean), _KNOTS)], mean[-1])
    curves = smoothing.robustly(lambda w: smoothing.loess(mean, y, w, span, knots)(mean), y)
    for done, (array, curve) in enumerate(zip(values, curves.T, strict=True)):
        runtime.step("normalising", done, len(values))
        # The array's extremes have no weight, and only stretch the map to cover it.
        ends = [np.nanmin(array), np.nanmax(array)]
        order = np.argsort(np.append(curve, ends))
        x, target = np.append(curve, ends)[order], np.append(mean, ends)[order]
        knots = smoothing.tree_knots(x, span)
        array[:] = smoothing.loess(x, target, order < len(curve), span, knots)(array)


class ScalingOptions(Options):
    trim: float = option(0.02, "The share of values ignored at each end.", at_least=0, below=0.5)
    target: float | None = option(None, "The trimmed mean to reach. By default, the median one.")


def scaling(values: np.ndarray, options: ScalingOptions, runtime: Runtime) -> None:
    """Give every array the same trimmed mean.

    Intensities are multiplied by `target` over their mean, and logarithms are shifted to it.
    Source: Bolstad et al. 2003.
    """
    means = arrays.trimmed_means(values, options.trim)
    target = np.nanmedian(means) if options.target is None else options.target
    runtime.step("normalising")
    if apparent_scale(values) == "logarithms":
        values += (target - means)[:, None]
    elif target <= 0 or (means <= 0).any():
        raise InputError("Scaling needs trimmed means above 0. Set a floor, or use quantile.")
    else:
        values *= (target / means)[:, None]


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
    others = [array for array in values if not np.isnan(array).all()]
    by_median = np.argsort([np.nanmedian(array) for array in others], kind="stable")
    baseline = others.pop(by_median[(len(others) - 1) // 2])
    for done, array in enumerate(others):
        runtime.step("normalising", done, len(others))
        genes = _invariant_genes(array, baseline, options.rank_tolerance)
        if not genes.size:
            raise InputError("An array shares no measured gene with the baseline array.")
        genes = genes[np.argsort(array[genes])]
        x = array[genes]
        shifts = smoothing.lowess(x, baseline[genes] - x, options.span)
        array += np.interp(array, x, shifts)


def _invariant_genes(array: np.ndarray, baseline: np.ndarray, tolerance: float) -> np.ndarray:
    """Drop the genes whose ranks differ most, rank the rest again, and repeat."""
    genes = np.flatnonzero(~np.isnan(array - baseline))
    for width in tolerance * _WIDTHS:
        moves = np.abs(arrays.mid_ranks(array[genes]) - arrays.mid_ranks(baseline[genes]))
        steady = genes[moves <= width * len(genes)]
        if len(steady) < _FEWEST_INVARIANT:
            break
        genes = steady
    return genes


def unchanged(values: np.ndarray, options: Options, runtime: Runtime) -> None:
    """Only the preparation that was asked for: floor, logarithm, filter and so on."""


NORMALIZATIONS: MethodTable[Method[Callable[[np.ndarray, Any, Runtime], None]]] = MethodTable(
    "normalisation",
    Method.of("quantile", quantile),
    Method.of("loess", loess_to_mean),
    Method.of("loess-pairs", loess_by_pairs),
    Method.of("contrast", contrast),
    Method.of("scaling", scaling),
    Method.of("invariant-set", invariant_set),
    Method.of("none", unchanged),
)
# The other methods are given the logarithms of raw intensities, and their result is raised again.
_ON_ANY_SCALE = ("quantile", "scaling", "none")


def normalize_matrix(
    matrix: pd.DataFrame,
    method: str = "quantile",
    options: Mapping[str, Any] | None = None,
    preparation: Preparation | None = None,
    runtime: Runtime | None = None,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The matrix and its summary. It has the input's scale unless `log` is "yes", and its genes
    unless counts, a variation filter, imputation or standardised genes were asked for.
    """
    row, asked = NORMALIZATIONS[method], preparation or Preparation()
    chosen, original = row.parse(options or {}), arrays.sample_rows(matrix)
    if np.isnan(original).all():
        raise InputError("The matrix has no values.")
    counts = asked.counts == "yes"
    first = replace(asked, quantiles=False, standardize=None)
    if not counts:
        log = "no" if asked.log == "auto" and method in _ON_ANY_SCALE else asked.log
        first = replace(first, counts="no", log=log, level="yes" if asked.level == "yes" else "no")
    limits = asked.min_fold, asked.min_range, asked.max_missing, asked.impute
    filters = limits != (None, None, Preparation.max_missing, None) or asked.standardizes_genes
    prepared = prepare(original, first, keep_all=not (filters or counts))
    values = prepared.values
    row.function(values, chosen, runtime or Runtime())
    if prepared.value_transform.log and asked.log == "auto":
        np.exp2(values, out=values)
    scale_genes(ArrayTransform.fit(values, asked).apply_in_place(values), asked)
    summary = {"method": method, "options": chosen.as_dict(), "output_logged": asked.log == "yes"}
    table = arrays.as_matrix(values, matrix.index[prepared.kept], matrix.columns)
    return table, summary | prepared.summary(original, matrix.index)
