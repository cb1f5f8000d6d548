"""Telling from the values what they are: logarithms, intensities or counts."""

from typing import Literal

import numpy as np

from ppi.expression.arrays import column_moments, spaced

# "intensities" stands for any unlogged abundance, such as counts or TPM.
Scale = Literal["intensities", "logarithms", "unclear"]

# With fewer genes, a matrix shows no pattern to go by.
FEWEST_TO_TELL = 20
_FEWEST_FOR_COUNTS = 10
_LARGEST_LOGARITHM = 30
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
    scale = scale_by_size(values)
    if scale != "intensities" and (_spread_grows_with_mean(values) or count_share(values) == 1):
        return "intensities"
    return scale


def count_share(values: np.ndarray) -> float:
    """The share of positive values that are whole, or 0 if the values cannot be read counts."""
    values = _some_genes(values)
    if values.shape[1] < _FEWEST_FOR_COUNTS or (values < 0).any():
        return 0.0
    positive = values[values > 0]
    return float(np.mean(positive % 1 == 0)) if (positive > _LARGEST_LOGARITHM).any() else 0.0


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
