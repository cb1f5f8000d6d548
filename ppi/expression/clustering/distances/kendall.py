"""1 − τ-b. With a column for each pair of samples that holds the sign of their difference,
concordant minus discordant pairs is a matrix product."""

from collections.abc import Iterator

import numpy as np

from ppi.core.options import Options
from ppi.expression.clustering.distances.pearson import FEWEST_SHARED
from ppi.expression.clustering.distances.spearman import rank_rows

_SIGNS_AT_ONCE = 4096  # columns; far below where float32 stops counting exactly


def kendall_distance(left: np.ndarray, right: np.ndarray, options: Options) -> np.ndarray:
    # Signs cost the square of a row's length, sorting little more than the length but pair by pair.
    sorting_is_quicker = left.shape[1] * (1 + 200 / min(len(left), len(right))) > 20_000
    tau = (_by_sorting if sorting_is_quicker else _by_signs)(left, right)
    if np.isnan(left).any() or np.isnan(right).any():
        shared = np.isfinite(left).astype(np.float32) @ np.isfinite(right).astype(np.float32).T
        tau[shared < FEWEST_SHARED] = np.nan
    return 1 - tau


def _by_signs(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    complete = not (np.isnan(left).any() or np.isnan(right).any())
    agreement = np.zeros((len(left), len(right)))
    left_untied: np.ndarray | int = 0
    right_untied: np.ndarray | int = 0
    blocks: Iterator[tuple[np.ndarray, np.ndarray]] = zip(_signs(left), _signs(right), strict=True)
    if complete and left is right:  # numpy multiplies an array by itself in half the time
        blocks = ((signs, signs) for signs in _signs(left))
    for ours, theirs in blocks:
        if complete:
            left_untied = left_untied + np.einsum("pr,pr->r", ours, ours).astype(float)[:, None]
            right_untied = right_untied + np.einsum("pr,pr->r", theirs, theirs).astype(float)
        else:
            ours_present, theirs_present = _zero_missing(ours), _zero_missing(theirs)
            left_untied = left_untied + (np.abs(ours).T @ theirs_present).astype(float)
            right_untied = right_untied + (ours_present.T @ np.abs(theirs)).astype(float)
        agreement += ours.T @ theirs
    with np.errstate(invalid="ignore"):
        return agreement / np.sqrt(left_untied * right_untied)


def _signs(values: np.ndarray) -> Iterator[np.ndarray]:
    """Blocks of sample pairs by rows, with NaN where either value is missing."""
    # Doubled ranks differ by whole numbers, so clipping a difference gives its sign.
    ranks = np.ascontiguousarray(2 * rank_rows(values).T, dtype=np.float32)
    lags_at_once = max(1, _SIGNS_AT_ONCE // len(ranks))
    for first in range(1, len(ranks), lags_at_once):
        lags = range(first, min(first + lags_at_once, len(ranks)))
        differences = np.concatenate([ranks[lag:] - ranks[:-lag] for lag in lags])
        yield np.clip(differences, -1, 1, out=differences)


def _zero_missing(signs: np.ndarray) -> np.ndarray:
    """Turn NaN into 0 in place, and return 1 for each entry that was present."""
    missing = np.isnan(signs)
    signs[missing] = 0
    return (~missing).astype(np.float32)


def _by_sorting(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    from scipy.stats import kendalltau

    tau = np.full((len(left), len(right)), np.nan)
    for i, j in np.ndindex(tau.shape):
        if left is right and j < i:
            tau[i, j] = tau[j, i]
        elif (shared := np.isfinite(left[i] + right[j])).sum() >= FEWEST_SHARED:
            tau[i, j] = kendalltau(left[i, shared], right[j, shared], method="asymptotic").statistic
    return tau
