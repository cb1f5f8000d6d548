"""Array helpers. Inside this package a matrix is samples by genes, as in scikit-learn."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError

# Cells worked on at a time, so that temporaries stay in the cache and small beside the matrix.
_BLOCK_CELLS = 1 << 17
# A spread this small beside the values themselves is rounding.
_ROUNDING = 1e-12


def sample_rows(matrix: pd.DataFrame) -> np.ndarray:
    """The checked values of a genes-by-samples table, a sample a row. Not to be written to."""
    if matrix.empty:
        raise InputError("The matrix has no genes or no samples.")
    values = np.ascontiguousarray(matrix.to_numpy(dtype=float, na_value=np.nan).T)
    if np.isinf(values).any():
        raise InputError("The matrix holds infinite values. Make them missing, or finite.")
    return values


def as_matrix(values: np.ndarray, genes: pd.Index, samples: pd.Index) -> pd.DataFrame:
    """The inverse of `sample_rows`, without a copy."""
    return pd.DataFrame(values.T, index=genes.rename("gene"), columns=samples, copy=False)


def blocks(count: int, cells_each: int) -> Iterator[slice]:
    """Slices that cover `count` rows or columns, each of which takes `cells_each` cells."""
    size = max(1, _BLOCK_CELLS // max(1, cells_each))
    return (slice(start, start + size) for start in range(0, count, size))


def spaced(count: int, most: int) -> slice:
    """At most `most` of `count` rows or columns, evenly spaced."""
    return slice(None, None, max(1, -(-count // most)))


def ratio(numerator: np.ndarray | float, denominator: np.ndarray | float) -> np.ndarray:
    """The quotient, with 0 wherever the denominator is not positive."""
    out = np.zeros(np.broadcast_shapes(np.shape(numerator), np.shape(denominator)))
    return np.divide(numerator, denominator, out=out, where=np.greater(denominator, 0))


def column_moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's count, mean and sum of squared deviations, over the values that it has."""
    counts, means, squares = np.empty((3, values.shape[1]))
    for block in blocks(values.shape[1], len(values)):
        deviations = values[:, block].astype(float)
        missing = np.isnan(deviations)
        deviations[missing] = 0
        counts[block] = len(values) - missing.sum(axis=0) if missing.any() else len(values)
        means[block] = ratio(deviations.sum(axis=0), counts[block])
        deviations -= means[block]
        deviations[missing] = 0
        squares[block] = np.einsum("ij,ij->j", deviations, deviations)
    squares[squares <= counts * (_ROUNDING * means) ** 2] = 0
    return counts, means, squares


def mean_and_spread(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation; the latter is 1 for a constant column."""
    counts, means, squares = column_moments(values)
    return means, np.where(squares > 0, np.sqrt(ratio(squares, counts - 1)), 1)


def standardized(values: np.ndarray, order: Literal["K", "F"] = "K") -> np.ndarray:
    """A copy whose columns have mean 0 and variance 1, with missing values at the mean."""
    means, spreads = mean_and_spread(values)
    scaled = np.subtract(values, means, order=order)
    scaled /= spreads
    scaled[np.isnan(scaled)] = 0
    return scaled


def unit_rows(values: np.ndarray) -> np.ndarray:
    """Rows centred and of length 1, so that their dot products are correlations."""
    centred = values - values.mean(axis=1, keepdims=True)
    return ratio(centred, np.linalg.norm(centred, axis=1, keepdims=True))


def mid_ranks(values: np.ndarray) -> np.ndarray:
    """Ranks from 0, in which tied values share their mean rank."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts + 1) / 2)[inverse]


def trimmed_means(values: np.ndarray, trim: float) -> np.ndarray:
    """Of each row's values without the share `trim` at each end; NaN for a row with none."""
    means = np.full(len(values), np.nan)
    for index, ordered in enumerate(map(np.sort, values)):
        if count := ordered.searchsorted(np.nan):
            means[index] = ordered[int(trim * count) : count - int(trim * count)].mean()
    return means


def median_gamma(values: np.ndarray) -> float:
    """The median heuristic for the γ of exp(−γd²): one over the rows' median squared distance."""
    from sklearn.metrics import euclidean_distances

    apart = euclidean_distances(values, squared=True)[np.triu_indices(len(values), 1)]
    apart = apart[apart > _ROUNDING * apart.max(initial=0)]
    return float(1 / np.median(apart)) if apart.size else 1.0


def account_of(ids: pd.Index, reasons: Mapping[str, Any]) -> dict[str, Any]:
    """From a mask of the ids for each reason to leave one out. The first that applies counts."""
    account, gone = Account(), np.zeros(len(ids), dtype=bool)
    for reason, mask in reasons.items():
        account.leave_out(reason, np.sum(mask & ~gone), ids[mask & ~gone])
        gone |= mask
    return account.as_dict() | {"taken": int(np.sum(~gone))}
