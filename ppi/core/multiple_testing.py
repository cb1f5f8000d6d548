"""Corrections for multiple testing, as R's `p.adjust` makes them.

Written on numpy alone: scipy.stats and statsmodels take up to a second to import, and neither
accepts a number of tests larger than the number of p values.
"""

from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ppi.core.errors import InputError, unknown_name

Correction: TypeAlias = Literal["bh", "by", "holm", "bonferroni"]


def adjust(
    p_values: ArrayLike, correction: Correction = "bh", *, tests: int | None = None
) -> NDArray[np.float64]:
    """Adjusted p values in the input's order. NaN stays NaN and is not counted as a test.

    `bh` (Benjamini–Hochberg) and `by` (Benjamini–Yekutieli) bound the false discovery rate, `holm`
    and `bonferroni` the family-wise error rate. `tests` is the size of the whole family where only
    some of its p values are given; the others are taken to be 1.
    """
    if correction not in get_args(Correction):
        raise unknown_name("correction", correction, get_args(Correction))
    given = np.asarray(p_values, dtype=np.float64)
    flat = given.ravel()
    ascending = np.argsort(flat)[: np.count_nonzero(~np.isnan(flat))]  # NaN sorts last
    ordered = flat[ascending]
    if len(ordered) and (ordered[0] < 0 or ordered[-1] > 1):
        raise InputError("A p value must lie between 0 and 1.")
    if tests is None:
        tests = len(ordered)
    elif tests < len(ordered):
        raise InputError(f"{len(ordered)} p values cannot come from {tests} tests.")
    adjusted = np.full(len(flat), np.nan)
    adjusted[ascending] = np.minimum(_adjust_ordered(ordered, correction, tests), 1.0)
    return adjusted.reshape(given.shape)


def _adjust_ordered(
    ordered: NDArray[np.float64], correction: Correction, tests: int
) -> NDArray[np.float64]:
    ranks = np.arange(1, len(ordered) + 1)
    if correction == "bonferroni":
        return ordered * tests
    if correction == "holm":
        return np.maximum.accumulate(ordered * (tests - ranks + 1))
    stepped = np.minimum.accumulate((ordered * (tests / ranks))[::-1])[::-1]
    if correction == "by":
        from scipy.special import digamma

        stepped *= digamma(tests + 1) + np.euler_gamma  # 1 + 1/2 + ... + 1/tests
    return stepped
