"""Correlations of each row of one block with each row of another.

Each is taken over the values that both rows have, as by R's `cor(use="pairwise.complete.obs")`,
and is NaN where they share too few or one is constant over them. On real matrices pandas' `corr`
alone takes from twice as long as our whole command (Pearson) to over ten times (the others).
"""

import numpy as np
import pandas as pd

# Any two points lie on a line, so fewer shared values than this say nothing.
FEWEST_SHARED = 3
_CONSTANT = 1e-12  # of a sum of squares: a variance this small is rounding error
_SIGNS_AT_ONCE = 4096  # columns; far below where float32 stops counting exactly


def pearson(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """r = Σ (x − x̄)(y − ȳ) / √(Σ (x − x̄)² Σ (y − ȳ)²), with each sum a matrix product."""
    left_mask, right_mask = np.isfinite(left).astype(float), np.isfinite(right).astype(float)
    left, right = z_scores(left), z_scores(right)
    if left_mask.all() and right_mask.all():
        return np.clip(left @ (right.T / left.shape[1]), -1, 1)
    left, right = np.nan_to_num(left), np.nan_to_num(right)
    shared = left_mask @ right_mask.T
    shared[shared < FEWEST_SHARED] = np.nan
    left_sum, right_sum = left @ right_mask.T, left_mask @ right.T
    spread = _centred_squares(left**2 @ right_mask.T, left_sum, shared)
    spread *= _centred_squares(left_mask @ right.T**2, right_sum, shared)
    return np.clip((left @ right.T - left_sum * right_sum / shared) / np.sqrt(spread), -1, 1)


def spearman(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """ρ, which is Pearson's r of the ranks. Each pair is ranked anew over the values it shares."""
    left, right = rank_rows(left), rank_rows(right)
    rho = pearson(np.nan_to_num(left), np.nan_to_num(right))
    if np.isnan(left).any() or np.isnan(right).any():
        from ppi.expression.clustering.reranking import correct_incomplete_pairs

        left, right = (np.nan_to_num(ranks).astype(np.uint32) for ranks in (left, right))
        correct_incomplete_pairs(rho, left, right, FEWEST_SHARED)
    return rho


def kendall(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """τ-b = (concordant − discordant pairs) / √(pairs untied in x · pairs untied in y).

    With a column for the sign of each pair's difference, the counts are matrix products.
    """
    # Signs cost the square of a row's length, and scipy's sorting little more than the length.
    if left.shape[1] * (1 + 200 / min(len(left), len(right))) > 10_000:
        from scipy.spatial.distance import cdist

        return cdist(left, right, _kendall_by_sorting)
    shared = np.isfinite(left).astype(float) @ np.isfinite(right).T
    # Doubled ranks differ by whole numbers, so clipping a difference gives its sign.
    ranks = [(2 * rank_rows(values)).astype(np.float32) for values in (left, right)]
    agreement, left_untied, right_untied = np.zeros((3, *shared.shape))
    length, at_once = left.shape[1], 1 + _SIGNS_AT_ONCE // left.shape[1]
    for first in range(1, length, at_once):
        lags = range(first, min(first + at_once, length))
        x, y = (np.hstack([r[:, lag:] - r[:, :-lag] for lag in lags]).clip(-1, 1) for r in ranks)
        x_present, y_present = ~np.isnan(x), ~np.isnan(y)
        x[~x_present] = y[~y_present] = 0
        agreement += x @ y.T
        left_untied += np.abs(x) @ y_present.T
        right_untied += x_present @ np.abs(y).T
    with np.errstate(invalid="ignore"):
        tau = agreement / np.sqrt(left_untied * right_untied)
    return np.where(shared >= FEWEST_SHARED, tau, np.nan)


def z_scores(values: np.ndarray) -> np.ndarray:
    """Rows with mean 0 and variance 1; a constant row becomes NaN."""
    present = np.maximum((~np.isnan(values)).sum(axis=1, keepdims=True), 1)
    centred = values - np.nansum(values, axis=1, keepdims=True) / present
    deviation = np.sqrt(np.nansum(centred**2, axis=1, keepdims=True) / present)
    return centred / np.where(varies(values)[:, None], deviation, np.nan)


def varies(values: np.ndarray) -> np.ndarray:
    """Whether each row holds two different values."""
    return np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)


def rank_rows(values: np.ndarray) -> np.ndarray:
    """Ranks from 1 within each row. Ties share their mean rank, and missing stays missing."""
    return np.ascontiguousarray(pd.DataFrame(values).rank(axis=1).to_numpy())


def _centred_squares(squares: np.ndarray, total: np.ndarray, count: np.ndarray) -> np.ndarray:
    centred = squares - total**2 / count
    return np.where(centred > _CONSTANT * squares, centred, np.nan)


def _kendall_by_sorting(x: np.ndarray, y: np.ndarray) -> float:
    from scipy.stats import kendalltau

    shared = np.isfinite(x + y)
    if shared.sum() < FEWEST_SHARED:
        return np.nan
    return kendalltau(x[shared], y[shared], method="asymptotic").statistic
