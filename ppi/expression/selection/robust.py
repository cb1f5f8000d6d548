"""The default test of a gene. Its constants were set on Golub's, Alon's and van 't Veer's data."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from ppi.expression.arrays import blocks, ratio, spaced
from ppi.expression.linear_model import (
    Design,
    GeneFits,
    build_design,
    fit_genes,
    least_squares,
    weighted_parts,
)
from ppi.expression.scale import FEWEST_TO_TELL
from ppi.expression.selection import t_tests
from ppi.expression.selection.ranking import ranked
from ppi.expression.selection.t_tests import moderated
from ppi.expression.study import Study, unreported

# The kurtosis of the tested contrast is 1 for equal classes, and 1.17 for sizes of 3 to 2.
_BALANCED = 1.2
_FEWEST_DF = 6
_GENES_FOR_SCALES, _ROUNDS, _MOST_SCALE = 1500, 3, 4
# Random splits of one class differ by about this much in log scale, which the shuffles allow for.
_CHANCE_SCALE = 0.15
_NULL_VALUES, _SHUFFLES, _MOST_WORK = 2_000_000, (100, 2000), 200_000_000
_FEWEST_BEYOND = 10


def robust_t(study: Study, count: int, options: t_tests.SignificanceOptions) -> pd.DataFrame:
    """limma's t test, with weights and a permutation null where the classes are unequal.

    limma's p is far too small where a small class is the more variable one, or holds a gene's few
    high values. So each class is weighted by its variance over all genes, and the statistic, with
    the median variance added much as in SAM, is ranked among all genes' under shuffled residuals.
    Score: −log10 of the p value.
    Source: Smyth 2004; Tusher et al. 2001; ter Braak 1992.
    """
    design = build_design(study)
    leverage = (design.full**2).sum(axis=1) - (design.null**2).sum(axis=1)
    if design.pairing != "random" and not _is_balanced(leverage):
        design = design.scaled(_class_scales(study, design))
    fits = fit_genes(study, design)
    test = t_tests.limma_test(fits)
    statistic, p = test[0], t_tests.p_values(test)
    if design.pairing == "random":
        # limma gives all genes one correlation within patients. Here each has its own.
        within_and_between = replace(design, strata=np.minimum(design.strata, 1))
        pooled = fit_genes(replace(study, step=unreported), within_and_between)
        p = np.maximum(_moderated_welch(fits), _moderated_welch(pooled))
    elif _can_shuffle(design) and not _is_balanced(leverage[leverage > 1e-9]):
        variance, df = moderated(fits.variance, fits.df, fits.trend, fits.df > 0)
        variance = variance + _typical(fits)
        statistic = fits.f(variance)
        if study.ranks_only:
            return ranked({"score": statistic}, fits.between)
        null = _shuffled(study, fits, variance, ratio(fits.df, df))
        p = np.where(np.isnan(p), p, _pooled_p_values(statistic, null, design.tested_df, df.max()))
    columns = t_tests.tested_columns(fits, test, options) | t_tests.significance(p, options)
    columns["score"] = np.abs(np.log10(np.maximum(p, 1e-300)))
    return ranked(columns, statistic, fits.between)


def _is_balanced(leverage: np.ndarray) -> bool:
    """Whether the rows have equal say in the test, which makes t robust to their distribution."""
    return bool(len(leverage) * np.sum(leverage**2) <= _BALANCED * leverage.sum() ** 2)


def _can_shuffle(design: Design) -> bool:
    return design.pairing == "none" and len(design.full) - design.full.shape[1] >= _FEWEST_DF


def _class_scales(study: Study, design: Design) -> np.ndarray:
    """For each row, its class's standard deviation over the largest class's, in a typical gene."""
    some = study.values[:, spaced(study.gene_count, _GENES_FOR_SCALES)]
    sizes = np.bincount(design.strata)
    study, logs = replace(study, values=some, step=unreported), np.zeros(len(sizes))
    for _ in range(_ROUNDS):
        fits = fit_genes(study, design.scaled(np.exp(logs)[design.strata]))
        if np.count_nonzero(varying := fits.variance > 0) >= FEWEST_TO_TELL:
            logs += np.log(ratio(fits.variances, fits.variance)[:, varying].mean(axis=1)) / 2
            logs = np.clip(logs - logs[sizes.argmax()], -np.log(_MOST_SCALE), np.log(_MOST_SCALE))
    return np.exp(np.minimum(logs, np.maximum(2 * (logs - _CHANCE_SCALE), 0)))[design.strata]


def _typical(fits: GeneFits) -> np.ndarray:
    """The median variance; of counts, that of genes with about as many reads."""
    variances = pd.Series(fits.variance).where(fits.df > 0)
    alike = np.zeros(len(variances)) if fits.trend is None else fits.trend.round()
    return variances.groupby(alike).transform("median").fillna(0).to_numpy()


def _shuffled(study: Study, fits: GeneFits, variance: np.ndarray, own: np.ndarray) -> np.ndarray:
    """All genes' statistics under shuffled residuals, in ascending order.

    A gene's `variance` moves with its residual variance by the share `own`.
    """
    design, random = fits.design, np.random.default_rng(study.seed)
    (rows, rank), tested_df = design.full.shape, design.tested_df
    taken = np.arange(study.gene_count)[spaced(study.gene_count, _MOST_WORK // (rows * rank) + 1)]
    shuffles = int(np.clip(_NULL_VALUES // len(taken), *_SHUFFLES))
    orders, null = random.permuted(np.tile(np.arange(rows), (shuffles, 1)), axis=1), []
    study = replace(study, values=study.values[:, taken])
    for genes, part, values in weighted_parts(study, design):
        residuals, freedom = least_squares(part.full, values)
        # Residuals fall short of errors by their leverage, and missing ones count as 0.
        residuals *= np.sqrt(ratio(rows, freedom * (freedom > 1e-6).sum(axis=0)))
        genes, total = taken[genes], (residuals**2).sum(axis=0)
        basis = np.hstack([part.tested_basis, part.null])
        for block in blocks(shuffles, rank * max(rows, len(genes))):
            squares = np.tensordot(basis[orders[block]], residuals, (1, 0)) ** 2
            change = (total - squares.sum(axis=1)) / (rows - rank) - fits.variance[genes]
            expected = tested_df * (variance[genes] + own[genes] * change)
            null.append(ratio(squares[:, :tested_df].sum(axis=1), expected)[:, total > 0].ravel())
    return np.sort(np.concatenate(null))


def _pooled_p_values(found: np.ndarray, null: np.ndarray, tested_df: int, df: float) -> np.ndarray:
    """The share of the null that is as high. Past its end, log p follows that of an F test."""
    if len(null) <= _FEWEST_BEYOND:
        return np.ones(len(found))
    last = null[-_FEWEST_BEYOND]
    p = (len(null) - np.searchsorted(null, np.minimum(found, last))) / len(null)
    tails = fdtrc(tested_df, df, ratio(np.append(last, np.maximum(found, last)), null.mean()))
    logs = -np.log(np.maximum(tails, 1e-300))
    return p ** ratio(logs[1:], logs[0])


def _moderated_welch(fits: GeneFits) -> np.ndarray:
    """Its p values. Each stratum has its own prior, since one may be the noisier throughout."""
    strata = zip(fits.variances, fits.freedom, fits.squares, strict=True)
    shrunk = [moderated(own, df, fits.trend, (df >= 0.5) & (ss > 0)) for own, df, ss in strata]
    return t_tests.p_values(t_tests.welch_test(fits, *np.swapaxes(shrunk, 0, 1)))
