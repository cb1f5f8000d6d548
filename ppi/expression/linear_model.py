"""Each gene's analysis of variance under a design, from which every test and score follows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ppi.expression.arrays import blocks, column_moments, ratio
from ppi.expression.design import Design, build_design, least_squares, one_way_design
from ppi.expression.study import Study, unreported

# A sum of squares this small beside the values' own is rounding.
_ROUNDING = 1e-24
# No variance counts as less than this share of the gene's whole variance, so that a gene which
# is constant within each class scores very high, but not infinitely so.
_LEAST_VARIANCE = 1e-12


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


def fit_genes(study: Study, design: Design | None = None) -> GeneFits:
    """Fit the full and the null model to each gene, over the values that it has."""
    design = design or build_design(study)
    strata, tested = np.eye(design.strata.max() + 1)[:, design.strata], design.tested
    means, between, difference = np.zeros((3, study.gene_count))
    squares, freedom, shares = np.empty((3, len(strata), study.gene_count))
    for block in blocks(study.gene_count, len(study.values)):
        study.step(block.start, study.gene_count)
        counts, means[block], total = column_moments(study.values[:, block])
        rows = design.rows(study.values[:, block] - means[block])
        residuals, full_freedom = least_squares(design.full, rows)
        null_residuals, null_freedom = least_squares(design.null, rows)
        explained = null_residuals - residuals
        rounding = _ROUNDING * (total + counts * means[block] ** 2)
        between[block] = _above(np.einsum("ij,ij->j", explained, explained), rounding)
        squares[:, block] = _above(strata @ residuals**2, rounding)
        freedom[:, block] = _above(strata @ full_freedom, 1e-6)
        shares[:, block] = _above(strata @ null_freedom - freedom[:, block], 1e-6)
        if tested is not None:
            along = tested @ explained
            difference[block] = np.sign(along) * ratio(between[block], np.abs(along))
    trend = means if study.counts else None
    return GeneFits(design, trend, between, difference, squares, freedom, shares)


def one_way(study: Study) -> GeneFits:
    """The plain analysis of variance, whose strata are the classes. It reports no progress."""
    return fit_genes(replace(study, step=unreported), one_way_design(study))


def _above(values: np.ndarray, rounding: np.ndarray | float) -> np.ndarray:
    return np.where(values > rounding, values, 0)
