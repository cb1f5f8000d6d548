"""One linear model for every test and score: a study's design, and each gene's fit under it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import linalg, sparse, special

from ppi.expression.arrays import blocks, ratio, spaced
from ppi.expression.study import Study, unreported

_RANK_TOLERANCE = 1e-9
# Patients with one class say nothing in a paired test. Up to this share of them, that is borne.
_MOST_UNPAIRED = 0.2
_MOST_CORRELATION = 0.99
_GENES_FOR_CORRELATION = 2000
# A sum of squares this small beside the values' own is rounding.
_ZERO_SUM = 1e-24
# No variance counts as less than this share of the gene's whole variance, so that a gene which
# is constant within each class scores very high, but not infinitely so.
_LEAST_VARIANCE = 1e-12
_GENES_FOR_DISPERSION, _LEAST_DISPERSION = 500, 1e-3


@dataclass(frozen=True)
class Design:
    """The model y = `terms` β + `nuisance` γ + error, and the null hypothesis `contrasts` β = 0.

    Its rows are independent. A row is a sample, or the mean of the samples that `row_of` gives it,
    or with random pairing a combination of those (`whitening`), divided by its entry in `scales`.
    The rows of one stratum, such as a class, may differ in variance from the others.
    """

    terms: np.ndarray
    nuisance: np.ndarray
    contrasts: np.ndarray
    strata: np.ndarray
    row_of: np.ndarray | None = None
    whitening: sparse.csr_array | None = None
    pairing: Literal["none", "fixed", "random"] = "none"
    correlation: float | None = None
    scales: np.ndarray | None = None

    @cached_property
    def full(self) -> np.ndarray:
        """An orthonormal basis of the model, whose columns may depend on one another."""
        return linalg.orth(np.hstack([self.terms, self.nuisance]), _RANK_TOLERANCE)

    @cached_property
    def null(self) -> np.ndarray:
        """An orthonormal basis of the model under the null hypothesis."""
        untested = self.terms @ linalg.null_space(self.contrasts, _RANK_TOLERANCE)
        return linalg.orth(np.hstack([untested, self.nuisance]), _RANK_TOLERANCE)

    @property
    def tested(self) -> np.ndarray | None:
        """The column whose coefficient is the contrast, if just one is tested."""
        first, *others = self.contrasts
        return None if others else self.terms @ first / (first @ first)

    @property
    def tested_basis(self) -> np.ndarray:
        """An orthonormal basis of what the model has beyond the null hypothesis."""
        return self.full @ linalg.null_space(self.null.T @ self.full, 1e-6)

    @property
    def tested_df(self) -> int:
        return self.full.shape[1] - self.null.shape[1]

    def rows(self, values: np.ndarray) -> np.ndarray:
        """From samples by genes to the design's rows by genes."""
        if self.row_of is not None:
            values = pd.DataFrame(values).groupby(self.row_of).mean().to_numpy()
        values = values if self.whitening is None else self.whitening @ values
        return values if self.scales is None else values / self.scales[:, None]

    def scaled(self, scales: np.ndarray) -> "Design":
        """Weighted least squares, for rows whose standard deviations are in these proportions."""
        terms, nuisance = self.terms / scales[:, None], self.nuisance / scales[:, None]
        scales = scales if self.scales is None else scales * self.scales
        return replace(self, terms=terms, nuisance=nuisance, scales=scales)

    def row_variances(self, variances: np.ndarray) -> np.ndarray:
        """From the samples' to the rows': the mean of those that a row is made of."""
        squared = None if self.whitening is None else self.whitening.power(2)
        both = np.column_stack([variances, np.ones(len(variances))])
        return np.divide(*replace(self, whitening=squared, scales=None).rows(both).T)


def one_way_design(study: Study) -> Design:
    """A mean for each class and nothing else, with every sample a row."""
    count, weights = study.class_count, study.weights
    contrasts = np.eye(count)[1:] - np.eye(count)[0] if weights is None else weights[None]
    terms = np.eye(count)[study.classes]
    return Design(terms, terms[:, :0], contrasts, study.classes)


def build_design(study: Study) -> Design:
    """The design of what the study tests, with its covariates and patients.

    A patient's samples of one condition are averaged. Each patient then gets a term if nearly all
    have several conditions, and otherwise a patient's rows are taken to be correlated.
    """
    design, patients = one_way_design(study), study.groups
    if study.trend is not None:
        slope = study.trend[:, None] - study.trend.mean()
        unit = np.abs(slope).max()  # so that the variable's unit does not decide the model's rank
        design = Design(slope / unit, np.ones_like(slope), np.array([[1 / unit]]), study.classes)
    conditions = design.terms
    if (other := study.interaction) is not None:
        products = (design.terms[:, :, None] * other[:, None]).reshape(len(other), -1)
        contrasts = np.kron(design.contrasts, np.eye(other.shape[1]))
        conditions = np.hstack([design.terms, design.nuisance, other])
        design = Design(products, conditions, contrasts, study.classes)
    if study.covariates is not None:
        design = replace(design, nuisance=np.hstack([design.nuisance, study.covariates]))
    condition = np.unique(conditions, axis=0, return_inverse=True)[1].ravel()
    cells, first, row_of = np.unique(
        [patients, condition], axis=1, return_index=True, return_inverse=True
    )
    has_pairs = cells.shape[1] > patients.max() + 1
    if has_pairs and not study.paired:
        return design
    if cells.shape[1] < len(patients):
        patients = patients[first]
        design = replace(design, row_of=row_of.ravel(), strata=study.classes[first])
        terms, nuisance = design.rows(design.terms), design.rows(design.nuisance)
        design = replace(design, terms=terms, nuisance=nuisance)
    if not has_pairs:
        return design
    sizes = np.bincount(patients)
    nuisance = np.hstack([design.nuisance, np.eye(len(sizes))[patients]])
    paired = replace(design, nuisance=nuisance, pairing="fixed")
    if np.mean(sizes[patients] == 1) <= _MOST_UNPAIRED and paired.tested_df == design.tested_df:
        return paired
    return with_correlation(design, patients, _intraclass_correlation(study.values, design, paired))


def with_correlation(design: Design, patients: np.ndarray, correlation: float) -> Design:
    """Generalised least squares for rows that correlate within a patient, as in limma's `lmFit`.

    Each patient's rows become their mean and their differences, all of one variance. The
    differences are stratum 0, and the means one for each set of classes that patients have.
    """
    order = np.argsort(patients, kind="stable")
    parts, kinds = [], []
    for rows in np.split(order, np.cumsum(np.bincount(patients))[:-1]):
        parts.append(linalg.helmert(len(rows), full=True))
        parts[-1][0] *= np.sqrt((1 - correlation) / (1 + (len(rows) - 1) * correlation))
        kinds += [str(sorted(design.strata[rows])), *[""] * (len(rows) - 1)]
    whitening = sparse.csr_array(sparse.block_diag(parts))[:, np.argsort(order)]
    terms, nuisance = whitening @ design.terms, whitening @ design.nuisance
    strata = np.unique(kinds, return_inverse=True)[1]
    return Design(
        terms, nuisance, design.contrasts, strata, design.row_of, whitening, "random", correlation
    )


def _intraclass_correlation(values: np.ndarray, unpaired: Design, paired: Design) -> float:
    """The share of a typical gene's variance that lies between patients."""
    rows = unpaired.rows(values[:, spaced(values.shape[1], _GENES_FOR_CORRELATION)])
    logs = []
    for design in (paired, unpaired):
        residuals, freedom = least_squares(design.full, rows)
        squares, df = np.einsum("ij,ij->j", residuals, residuals), freedom.sum(axis=0).round()
        usable = (df > 0) & (squares > 1e-20)
        logs.append(np.log(np.where(usable, squares, np.nan)) - special.digamma(df / 2))
    within_shares = logs[0] - logs[1]
    if np.isnan(within_shares).all():
        return 0.0
    return float(np.clip(1 - np.exp(np.nanmean(within_shares)), 0, _MOST_CORRELATION))


def least_squares(basis: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every gene's residuals on an orthonormal basis Q, and 1 − leverage, both rows by genes.

    Both are 0 where a value is missing. If none is, the second has one column for all genes.
    """
    missing, freedom = np.isnan(values), 1 - (basis**2).sum(axis=1, keepdims=True)
    if not missing.any():
        # For a basis of one column, np.dot is three times as fast as @.
        fitted = np.dot(basis, basis.T @ values)
        return np.subtract(values, fitted, out=fitted), freedom
    values, freedom = np.where(missing, 0, values), freedom.repeat(values.shape[1], axis=1)
    coefficients, lacking = basis.T @ values, missing.sum(axis=0)
    # Without the rows S, the inverse of QᵀQ = I changes only along the singular vectors of Q_S.
    for count in np.unique(lacking[lacking > 0]):
        alike = np.flatnonzero(lacking == count)
        for block in blocks(len(alike), len(basis) * min(count, basis.shape[1])):
            genes = alike[block]
            rows = np.nonzero(missing[:, genes].T)[1].reshape(len(genes), count)
            _, lengths, axes = np.linalg.svd(basis[rows], full_matrices=False)
            left = 1 - lengths**2
            gains = np.where(left > _RANK_TOLERANCE, 1 / np.maximum(left, _RANK_TOLERANCE), 0) - 1
            along = gains * np.einsum("grp,pg->gr", axes, coefficients[:, genes])
            coefficients[:, genes] += np.einsum("grp,gr->pg", axes, along)
            freedom[:, genes] -= np.einsum("grn,gr->ng", (axes @ basis.T) ** 2, gains)
    values -= basis @ coefficients
    values[missing] = freedom[missing] = 0
    return values, freedom


@dataclass(frozen=True)
class GeneFits:
    """Arrays over genes. `between` is the sum of squares that the tested contrasts explain.

    `squares`, `freedom` and `shares` are strata by genes: the residual sum of squares, its degrees
    of freedom, and how much of `between_df` draws on the stratum's variance. `trend` has the
    genes' means if the variance depends on them, as that of counts does.
    """

    design: Design
    trend: np.ndarray | None
    between: np.ndarray
    difference: np.ndarray
    squares: np.ndarray
    freedom: np.ndarray
    shares: np.ndarray

    @cached_property
    def df(self) -> np.ndarray:
        return self.freedom.sum(axis=0).round()

    @cached_property
    def between_df(self) -> np.ndarray:
        return self.shares.sum(axis=0).round()

    @cached_property
    def variance(self) -> np.ndarray:
        """Pooled over the strata. 0 only for a constant gene, or one with no freedom."""
        return ratio(np.maximum(self.squares.sum(axis=0), _LEAST_VARIANCE * self.between), self.df)

    @cached_property
    def variances(self) -> np.ndarray:
        """Strata by genes. One with no freedom borrows the pooled variance."""
        own = np.maximum(ratio(self.squares, self.freedom), _LEAST_VARIANCE * self.variance)
        return np.where(self.freedom > 0, own, self.variance)

    def f(self, variance: np.ndarray) -> np.ndarray:
        """The F statistic, given the error's variance. For one contrast, t squared."""
        return ratio(self.between, self.between_df * variance)

    def t(self, f: np.ndarray) -> np.ndarray:
        return np.sign(self.difference) * np.sqrt(f)


def weighted_parts(study: Study, design: Design) -> Iterator[tuple[Any, Design, np.ndarray]]:
    """Blocks of genes, each with its design and its values as that design's rows.

    Counts are weighted by their precision, as in voom (Law et al. 2014). The logarithm of a count
    with mean μ has the variance 1/μ + dispersion, and genes within twofold of μ share weights.
    """
    if study.depths is None:
        for block in blocks(study.gene_count, len(study.values)):
            yield block, design, design.rows(study.values[:, block])
        return
    bins = _log_abundance(study).round()
    for level in np.unique(bins):
        variances = design.row_variances(1 / (2**level * study.depths) + study.dispersion)
        part, genes = design.scaled(np.sqrt(variances / np.median(variances))), bins == level
        for block in blocks(genes.sum(), len(study.values)):
            taken = np.flatnonzero(genes)[block]
            yield taken, part, part.rows(study.values.take(taken, axis=1))


def _log_abundance(study: Study) -> np.ndarray:
    """Each gene's mean, in which a library counts by its depth."""
    depths = np.ones(len(study.values)) if study.depths is None else study.depths
    missing = np.isnan(study.values)
    return ratio(depths @ np.where(missing, 0, study.values), depths @ ~missing)


def with_depths(study: Study, depths: np.ndarray | None) -> Study:
    """The study with precision weights. The dispersion is the median of its highest genes'."""
    if depths is None:
        return study
    study = replace(study, depths=depths)
    means = _log_abundance(study)
    high = np.flatnonzero(means >= np.quantile(means, 0.75))
    high = high[spaced(len(high), _GENES_FOR_DISPERSION)]
    fits = fit_genes(replace(study, values=study.values[:, high], step=unreported))
    excess = fits.variance * np.log(2) ** 2 - 1 / (2 ** means[high] * np.median(depths))
    return replace(study, dispersion=max(float(np.median(excess)), _LEAST_DISPERSION))


def fit_genes(study: Study, design: Design | None = None) -> GeneFits:
    """Fit the full and the null model to each gene, over the values that it has."""
    design = design or build_design(study)
    strata, done = np.eye(design.strata.max() + 1)[:, design.strata], 0
    between, difference = np.zeros((2, study.gene_count))
    squares, freedom, shares = np.empty((3, len(strata), study.gene_count))
    for block, part, rows in weighted_parts(study, design):
        study.step(done, study.gene_count)
        done += rows.shape[1]
        residuals, full_freedom = least_squares(part.full, rows)
        null_residuals, null_freedom = least_squares(part.null, rows)
        explained = null_residuals - residuals
        rounding = _ZERO_SUM * len(rows) * np.nan_to_num(np.fmax.reduce(np.abs(rows))) ** 2
        between[block] = _above(np.einsum("ij,ij->j", explained, explained), rounding)
        squares[:, block] = _above(strata @ residuals**2, rounding)
        freedom[:, block] = _above(strata @ full_freedom, 1e-6)
        shares[:, block] = _above(strata @ null_freedom - freedom[:, block], 1e-6)
        if (tested := part.tested) is not None:
            along = tested @ explained
            difference[block] = np.sign(along) * ratio(between[block], np.abs(along))
    trend = _log_abundance(study) if study.counts else None
    return GeneFits(design, trend, between, difference, squares, freedom, shares)


def one_way(study: Study) -> GeneFits:
    """The plain analysis of variance, whose strata are the classes. It reports no progress."""
    return fit_genes(replace(study, step=unreported, depths=None), one_way_design(study))


def _above(values: np.ndarray, rounding: np.ndarray | float) -> np.ndarray:
    return np.where(values > rounding, values, 0)
