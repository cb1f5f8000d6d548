"""1 − r and 1 − |r|, over the values that both rows have."""

import numpy as np

from ppi.core.options import Options

# Any two points lie on a line, so fewer shared values than this say nothing.
FEWEST_SHARED = 3
_CONSTANT = 1e-12  # of a sum of squares: a variance this small is rounding error


def pearson_distance(left: np.ndarray, right: np.ndarray, options: Options) -> np.ndarray:
    return 1 - correlation(left, right)


def absolute_distance(left: np.ndarray, right: np.ndarray, options: Options) -> np.ndarray:
    return 1 - np.abs(correlation(left, right))


def correlation(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Pearson's r of each row of `left` with each of `right`."""
    left_present, right_present = ~np.isnan(left), ~np.isnan(right)
    left, right = standardized(left), standardized(right)
    if left_present.all() and right_present.all():
        return np.clip(left @ (right.T / left.shape[1]), -1, 1)
    left, right = np.nan_to_num(left), np.nan_to_num(right)
    left_mask, right_mask = left_present.astype(float), right_present.astype(float)
    shared = left_mask @ right_mask.T
    shared[shared < FEWEST_SHARED] = np.nan
    left_sum, right_sum = left @ right_mask.T, left_mask @ right.T
    spread = _spread(left**2 @ right_mask.T, left_sum, shared)
    spread *= _spread(left_mask @ right.T**2, right_sum, shared)
    return np.clip((left @ right.T - left_sum * right_sum / shared) / np.sqrt(spread), -1, 1)


def standardized(values: np.ndarray) -> np.ndarray:
    """Rows with mean 0 and variance 1; a constant row becomes NaN."""
    present = np.maximum((~np.isnan(values)).sum(axis=1, keepdims=True), 1)
    centred = values - np.nansum(values, axis=1, keepdims=True) / present
    deviation = np.sqrt(np.nansum(centred**2, axis=1, keepdims=True) / present)
    return centred / np.where(varies(values)[:, None], deviation, np.nan)


def varies(values: np.ndarray) -> np.ndarray:
    """Whether each row holds two different values."""
    return np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)


def _spread(squares: np.ndarray, total: np.ndarray, count: np.ndarray) -> np.ndarray:
    spread = squares - total**2 / count
    return np.where(spread > _CONSTANT * squares, spread, np.nan)
