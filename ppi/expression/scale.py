"""Telling from the values what they are: logarithms, intensities or counts."""

from typing import Literal

import numpy as np

from ppi.expression.arrays import column_moments, spaced

# "intensities" stands for any unlogged abundance, such as counts or TPM.
Scale = Literal["intensities", "logarithms", "unclear"]

# With fewer genes, a matrix shows no pattern to go by.
FEWEST_TO_TELL = 20
_FEWEST_FOR_COUNTS = 10
# Whole numbers that all stay under this could be scores.
_LEAST_TOP_COUNT = 30
# log2 of the intensities of mass spectrometry reaches 40.
_LARGEST_LOGARITHM = 42
_FEW_READS, _MANY_READS = 10, 1000
# More than TPM, CPM or FPKM sum to.
_LIBRARY = 1.5e6
_BRIGHT = 100
_BRIGHT_SHARE = 0.005
_GENES_LOOKED_AT = 4000


def scale_by_size(values: np.ndarray) -> Scale:
    """Intensities reach well past 100, and mostly upwards; logarithms never come near."""
    values = _some_genes(values)
    bright = np.count_nonzero(values > _BRIGHT)
    if bright > _BRIGHT_SHARE * values.size and bright > 2 * np.count_nonzero(values < -_BRIGHT):
        return "intensities"
    large = np.count_nonzero(values > _LARGEST_LOGARITHM)
    return "unclear" if large > 0.1 * _BRIGHT_SHARE * values.size else "logarithms"


def apparent_scale(values: np.ndarray) -> Scale:
    """Small values may be unlogged too, as TPM and proportions are."""
    values = _some_genes(values)
    proportions = values.shape[1] >= FEWEST_TO_TELL and not ((values < 0) | (values > 1)).any()
    if proportions or _spread_grows_with_mean(values) or are_counts(values):
        return "intensities"
    return scale_by_size(values)


def are_counts(values: np.ndarray) -> bool:
    """Whether these are read counts, or estimates of them as from Salmon, kallisto or RSEM.

    Mass spectrometry gives whole numbers too, but no small ones, even where it gives zeros.
    """
    some = _some_genes(values)
    positive = some[some > 0]
    if some.shape[1] < _FEWEST_FOR_COUNTS or (some < 0).any():
        return False
    if positive.max(initial=0) <= _LEAST_TOP_COUNT:
        return False
    zeros = np.mean(some == 0)
    if positive.min() >= (_FEW_READS if zeros > 0.01 else _MANY_READS):
        return False
    # Estimates are whole wherever no read is shared. Rounding makes only high intensities whole.
    if np.mean(positive[positive <= np.median(positive)] % 1 == 0) > 0.3:
        return True
    library = np.nanmean(some) * values.shape[1]
    return bool(zeros and library > _LIBRARY and np.mean(positive < _FEW_READS) > 0.05)


def zero_is_missing(values: np.ndarray) -> bool:
    """Whether all measurements lie so far above 0 that it can only mean "not measured"."""
    some = _some_genes(values)
    has_gap = not ((some != 0) & (some < _FEW_READS)).any()
    return has_gap and len(np.unique(some)) >= FEWEST_TO_TELL


def _some_genes(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values[:, spaced(values.shape[1], _GENES_LOOKED_AT)])


def _spread_grows_with_mean(values: np.ndarray) -> bool:
    """Whether the higher genes' standard deviations rise with their means, as unlogged ones do."""
    if (values < 0).any():
        return False
    counts, means, squares = column_moments(values)
    varying = np.flatnonzero(squares)
    if len(varying) < FEWEST_TO_TELL:
        return False
    higher = varying[np.argsort(-means[varying])[: max(FEWEST_TO_TELL, len(varying) // 4)]]
    level, spread = np.log(means[higher]), np.log(squares[higher] / counts[higher]) / 2
    # Logarithms of the higher genes all lie within a factor of two or three.
    if np.ptp(level) < np.log(3):
        return False
    covariance = np.cov(level, spread)[0, 1]
    return bool(covariance > 0.6 * level.var() and covariance > 0.4 * level.std() * spread.std())
