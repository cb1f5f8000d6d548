"""Corrections for multiple testing, as R's `p.adjust` makes them.

They are written on numpy, because importing scipy.stats or statsmodels would take an enrichment
command from 2.7 times gseapy's speed to 1.6 times.
"""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ppi.core.errors import InputError

Correction: TypeAlias = Literal["bh", "by", "holm", "bonferroni"]


def adjust(p_values: ArrayLike, correction: Correction = "bh", tests: int = 0) -> np.ndarray:
    """Adjusted p values in the input's order. NaN stays NaN and is not counted as a test.

    `bh` (Benjamini–Hochberg) and `by` (Benjamini–Yekutieli) bound the false discovery rate, `holm`
    and `bonferroni` the family-wise error rate. `tests` is the size of the whole family where only
    some of its p values are given; the others are taken to be 1.
    """
    given = np.asarray(p_values, dtype=np.float64)
    ascending = np.argsort(given)[: np.count_nonzero(~np.isnan(given))]  # NaN sorts last
    p, tests = given[ascending], max(tests, len(ascending))
    if len(p) and (p[0] < 0 or p[-1] > 1):
        raise InputError("A p value must lie between 0 and 1.")
    ranks = np.arange(1, len(p) + 1)
    if correction == "bonferroni":
        q = p * tests
    elif correction == "holm":
        q = np.maximum.accumulate(p * (tests - ranks + 1))
    else:
        dependence = (1 / np.arange(1, tests + 1)).sum() if correction == "by" else 1
        q = dependence * np.minimum.accumulate((p * (tests / ranks))[::-1])[::-1]
    adjusted = np.full(len(given), np.nan)
    adjusted[ascending] = np.minimum(q, 1)
    return adjusted
