"""A study's design as matrices: its classes, pairs, repeated samples, covariates and contrast."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import sparse

from ppi.expression.arrays import spaced
from ppi.expression.least_squares import LeastSquares
from ppi.expression.study import Study

Pairing = Literal["none", "fixed", "random"]

# Patients with one class say nothing in a paired test. Up to this share of them, that is borne.
_MOST_UNPAIRED = 0.2
_MOST_CORRELATION = 0.99
_GENES_FOR_CORRELATION = 2000


@dataclass(frozen=True)
class Design:
    """Two nested models of independent rows: `null` lacks the difference that is tested.

    A row is a sample, or the mean of a patient's samples of one class (`averaging`), or with random
    pairing one of the uncorrelated combinations of those means (`whitening`). Rows of one stratum
    are of one kind, such as a class, and may differ in variance from the others. `tested` is the
    column whose coefficient is the contrast, if just one is tested.
    """

    full: LeastSquares
    null: LeastSquares
    tested: np.ndarray | None
    strata: np.ndarray
    averaging: sparse.csr_array | None = None
    whitening: sparse.csr_array | None = None
    pairing: Pairing = "none"
    correlation: float | None = None

    @classmethod
    def of(cls, study: Study) -> "Design":
        cells, averaging = _cells(study)
        patients, classes = cells
        covariates = np.empty((len(classes), 0)) if study.covariates is None else study.covariates
        if averaging is not None and study.covariates is not None:
            covariates = averaging @ covariates / averaging.sum(axis=1)[:, None]
        membership = np.eye(study.class_count)[classes]
        if (contrast := study.weights) is None:
            shared, tested = np.ones((len(classes), 1)), None
        else:
            tested = membership @ contrast / (contrast @ contrast)
            shared = membership - np.outer(tested, contrast)

        def adjusted_for(others: np.ndarray) -> "Design":
            full, null = (
                LeastSquares.of(np.hstack([part, others])) for part in (membership, shared)
            )
            return cls(full, null, tested, classes, averaging)

        unpaired, sizes = adjusted_for(covariates), np.bincount(patients)
        if sizes.max() == 1:
            return unpaired
        paired = adjusted_for(np.hstack([covariates, np.eye(len(sizes))[patients]]))
        if np.mean(sizes[patients] == 1) <= _MOST_UNPAIRED and (
            paired.tested_df == unpaired.tested_df
        ):
            return replace(paired, pairing="fixed")
        correlation = _patient_correlation(study.values, unpaired, paired)
        whitening, strata = _whitening(patients, classes, correlation)
        full, null = (LeastSquares.of(whitening @ m.basis) for m in (unpaired.full, unpaired.null))
        tested = None if tested is None else whitening @ tested
        return cls(full, null, tested, strata, averaging, whitening, "random", correlation)

    @property
    def tested_df(self) -> int:
        return self.full.rank - self.null.rank

    @property
    def residual_df(self) -> int:
        return len(self.strata) - self.full.rank

    def averaged(self, values: np.ndarray) -> np.ndarray:
        if self.averaging is None:
            return values
        counts = self.averaging @ ~np.isnan(values)
        return self.averaging @ np.nan_to_num(values) / np.where(counts, counts, np.nan)

    def rows(self, values: np.ndarray) -> np.ndarray:
        """From samples by genes to the design's rows by genes."""
        values = self.averaged(values)
        return values if self.whitening is None else self.whitening @ values


def _cells(study: Study) -> tuple[np.ndarray, sparse.csr_array | None]:
    """The patient and the class of each row, and which samples it holds if any holds several."""
    own = np.array([study.groups, study.classes])
    cells, cell_of = np.unique(own, axis=1, return_inverse=True)
    samples = np.arange(len(study.classes))
    if not study.paired and cells.shape[1] > study.groups.max() + 1:
        return np.array([samples, study.classes]), None
    if cells.shape[1] == len(samples):
        return own, None
    return cells, sparse.csr_array((np.ones(len(samples)), (cell_of.ravel(), samples)))


def _patient_correlation(values: np.ndarray, unpaired: Design, paired: Design) -> float:
    """The share of a typical gene's variance that lies between patients."""
    from scipy.special import digamma

    rows = unpaired.rows(values[:, spaced(values.shape[1], _GENES_FOR_CORRELATION)])
    logs = []
    for design in (paired, unpaired):
        residuals, freedom = design.full.fit(rows)
        squares, df = np.einsum("ij,ij->j", residuals, residuals), freedom.sum(axis=0).round()
        usable = (df > 0) & (squares > 1e-20)
        logs.append(np.log(np.where(usable, squares, np.nan)) - digamma(np.maximum(df, 1) / 2))
    within_shares = logs[0] - logs[1]
    if np.isnan(within_shares).all():
        return 0.0
    return float(np.clip(1 - np.exp(np.nanmean(within_shares)), 0, _MOST_CORRELATION))


def _whitening(
    patients: np.ndarray, classes: np.ndarray, correlation: float
) -> tuple[sparse.csr_array, np.ndarray]:
    """Each patient's rows become their mean and their differences, all of one variance.

    The differences are stratum 0, and the means one for each set of classes that patients have.
    """
    from scipy.linalg import helmert

    order = np.argsort(patients, kind="stable")
    blocks, kinds = [], []
    for rows in np.split(order, np.cumsum(np.bincount(patients))[:-1]):
        block = helmert(len(rows), full=True)
        block[0] *= np.sqrt((1 - correlation) / (1 + (len(rows) - 1) * correlation))
        blocks.append(block)
        kinds += [str(sorted(classes[rows])), *[""] * (len(rows) - 1)]
    whitening = sparse.csr_array(sparse.block_diag(blocks))[:, np.argsort(order)]
    return whitening, np.unique(kinds, return_inverse=True)[1]
