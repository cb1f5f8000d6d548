"""Euclidean distance over the values that both rows have, scaled up to a full row as in R."""

import numpy as np

from ppi.core.options import Options

_CANCELLATION = 1e-5  # a difference this small beside its terms has lost too many digits


def euclidean_distance(left: np.ndarray, right: np.ndarray, options: Options) -> np.ndarray:
    centre = np.nan_to_num(left).mean(axis=0)
    ours, theirs = np.nan_to_num(left - centre), np.nan_to_num(right - centre)
    if np.isnan(left).any() or np.isnan(right).any():
        left_mask, right_mask = np.isfinite(left).astype(float), np.isfinite(right).astype(float)
        lengths = ours**2 @ right_mask.T + left_mask @ theirs.T**2
        shared = left_mask @ right_mask.T
        scale = left.shape[1] / np.where(shared > 0, shared, np.nan)
    else:
        lengths = (ours**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1)
        scale = np.ones(1)
    squares = lengths - 2 * (ours @ theirs.T)
    inexact = squares < _CANCELLATION * lengths
    for row in np.flatnonzero(inexact.any(axis=1)):
        squares[row, inexact[row]] = np.nansum((right[inexact[row]] - left[row]) ** 2, axis=1)
    return np.sqrt(squares * scale)


def typical_distance(values: np.ndarray) -> float:
    """The root mean square distance between two rows taken at random."""
    variances = np.nanvar(values[:, np.isfinite(values).any(axis=0)], axis=0)
    return float(np.sqrt(2 * variances.mean() * values.shape[1]))
