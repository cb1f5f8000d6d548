"""Least squares of many genes on one design, each gene over the values that it has."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ppi.expression.arrays import blocks

_ROUNDING = 1e-9


class Residuals(NamedTuple):
    """Rows by genes. `freedom` is 1 less the leverage, and sums to a gene's degrees of freedom.

    Both are 0 where a value is missing. If none is, `freedom` has one column for all genes.
    """

    values: np.ndarray
    freedom: np.ndarray


@dataclass(frozen=True)
class LeastSquares:
    """`basis` has orthonormal columns that span the design."""

    basis: np.ndarray

    @classmethod
    def of(cls, design: np.ndarray) -> "LeastSquares":
        """Columns may depend on one another."""
        vectors, lengths, _ = np.linalg.svd(design, full_matrices=False)
        return cls(vectors[:, lengths > _ROUNDING * lengths[0]])

    @property
    def rank(self) -> int:
        return int(self.basis.shape[1])

    def fit(self, values: np.ndarray) -> Residuals:
        basis, missing = self.basis, np.isnan(values)
        freedom = 1 - (basis**2).sum(axis=1, keepdims=True)
        if not missing.any():
            # For a basis of one column, np.dot is three times as fast as @.
            fitted = np.dot(basis, basis.T @ values)
            return Residuals(np.subtract(values, fitted, out=fitted), freedom)
        values, freedom = np.where(missing, 0, values), freedom.repeat(values.shape[1], axis=1)
        coefficients, lacking = basis.T @ values, missing.sum(axis=0)
        # Without the rows S, the inverse of QᵀQ = I changes only along the singular vectors of Q_S.
        for count in np.unique(lacking[lacking > 0]):
            alike = np.flatnonzero(lacking == count)
            for block in blocks(len(alike), len(basis) * min(count, self.rank)):
                genes = alike[block]
                rows = np.nonzero(missing[:, genes].T)[1].reshape(len(genes), count)
                _, lengths, axes = np.linalg.svd(basis[rows], full_matrices=False)
                left = 1 - lengths**2
                gains = np.where(left > _ROUNDING, 1 / np.maximum(left, _ROUNDING), 0) - 1
                along = gains * np.einsum("grp,pg->gr", axes, coefficients[:, genes])
                coefficients[:, genes] += np.einsum("grp,gr->pg", axes, along)
                freedom[:, genes] -= np.einsum("grn,gr->ng", (axes @ basis.T) ** 2, gains)
        values -= basis @ coefficients
        values[missing] = freedom[missing] = 0
        return Residuals(values, freedom)

    def effects(self, residuals: np.ndarray) -> np.ndarray:
        """Residuals in an orthonormal basis of their own, with a row for each degree of freedom."""
        return np.linalg.qr(self.basis, mode="complete")[0][:, self.rank :].T @ residuals
