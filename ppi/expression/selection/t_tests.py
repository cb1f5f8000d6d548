"""Welch's, the pooled and the moderated t test, under any design. For more classes each is an F."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import digamma, fdtrc, polygamma

from ppi.core.multiple_testing import Correction, adjust
from ppi.core.options import Options, option
from ppi.expression.arrays import blocks, ratio
from ppi.expression.linear_model import Design, GeneFits, fit_genes
from ppi.expression.selection.ranking import ranked
from ppi.expression.study import Study

# Three rows over genes: F, and the degrees of freedom of its numerator and of its denominator.
FTest = np.ndarray

_FEWEST_FOR_WELCH = 6


class SignificanceOptions(Options):
    correction: Correction = option("bh", "How p values become q values.")


def pooled_t(study: Study, count: int, options: SignificanceOptions) -> pd.DataFrame:
    """Student's t test, with one variance for all classes.

    Score: |t|, or F for more than two classes.
    """
    fits = fit_genes(study)
    return ranked(tested_columns(fits, pooled_test(fits), options), fits.between)


def limma_t(study: Study, count: int, options: SignificanceOptions) -> pd.DataFrame:
    """limma's t test, with variances shrunk to a prior fitted to all genes.

    For counts the prior follows the genes' means, as in limma-trend.
    Score: |t|, or F for more than two classes.
    Source: Smyth 2004.
    """
    fits = fit_genes(study)
    return ranked(tested_columns(fits, limma_test(fits), options), fits.between)


def welch_t(study: Study, count: int, options: SignificanceOptions) -> pd.DataFrame:
    """Welch's t test.

    t = (μ₂ − μ₁) / √(σ₁²/n₁ + σ₂²/n₂). A tiny class whose values happen to agree would get a huge
    weight, so its gene gets the pooled test, unless there is just one other class of like size.
    Score: |t|, or Welch's F for more than two classes.
    Source: Welch 1947, 1951.
    """
    fits = fit_genes(study)
    design = fits.design
    beyond_classes = study.covariates, study.contrast, study.trend, study.interaction, study.depths
    if design.pairing != "none" or any(each is not None for each in beyond_classes):
        welch = welch_test(fits, fits.variances, fits.freedom)
        return ranked(tested_columns(fits, welch, options), fits.between)
    counts, means = Study.of(design.rows(study.values), design.strata).class_means()
    welch = _welch_anova(fits, counts, means)
    smallest = counts.min(axis=0, where=counts > 0, initial=np.inf)
    like_pair = (fits.between_df == 1) & (counts.max(axis=0) <= 2 * smallest)
    pooled = (smallest < _FEWEST_FOR_WELCH) & ~like_pair
    columns = tested_columns(fits, np.where(pooled, pooled_test(fits), welch), options)
    if design.tested is None:
        columns["score"] = welch[0]
    return ranked(columns, fits.between)


def _welch_anova(fits: GeneFits, counts: np.ndarray, means: np.ndarray) -> FTest:
    """Welch's F, which for two classes is t squared."""
    weights = ratio(counts, fits.variances)
    shares = ratio(weights, weights.sum(axis=0))
    centre = (shares * means).sum(axis=0)
    between = ratio((weights * (means - centre) ** 2).sum(axis=0), fits.between_df)
    unevenness = ratio((1 - shares) ** 2, np.where(counts == 1, fits.df, counts - 1)).sum(axis=0)
    classes = fits.between_df + 1
    f = between / (1 + ratio(2 * (classes - 2) * unevenness, classes**2 - 1))
    df = ratio(classes**2 - 1, 3 * unevenness)
    return np.array([np.where(fits.between > 0, f, 0), fits.between_df, df])


def pooled_test(fits: GeneFits) -> FTest:
    return np.array([fits.f(fits.variance), fits.between_df, fits.df])


def limma_test(fits: GeneFits) -> FTest:
    variance, df = moderated(fits.variance, fits.df, fits.trend, fits.df > 0)
    return np.array([fits.f(variance), fits.between_df, df])


def welch_test(fits: GeneFits, variances: np.ndarray, df: np.ndarray) -> FTest:
    """From each stratum's variance and its degrees of freedom, under any design.

    For one contrast it is Welch's t squared. For more it is Brown and Forsythe's F, with fewer
    degrees of freedom in the numerator where the variances differ.
    """
    parts, between_df = fits.shares * variances, fits.between_df
    expected = parts.sum(axis=0)
    within_df = ratio(expected**2, ratio(parts**2, np.where(df > 0, df, fits.df)).sum(axis=0))
    if fits.design.tested is None:
        between_df = np.minimum(_numerator_df(fits.design, variances), between_df)
    return np.array([ratio(fits.between, expected), between_df, within_df])


def _numerator_df(design: Design, variances: np.ndarray) -> np.ndarray:
    """Of the χ² that has the mean of the tested sum of squares, and the scale of its far tail.

    That sum is one of χ²₁ terms weighted by the eigenvalues λ of a matrix; the scale is Σλ³ / Σλ².
    """
    tested = design.tested_basis
    rows = (tested[design.strata == stratum] for stratum in range(len(variances)))
    parts = np.array([each.T @ each for each in rows])
    df = np.empty(variances.shape[1])
    for block in blocks(len(df), parts[0].size):
        matrices = np.tensordot(variances[:, block], parts, (0, 0))
        squares = matrices @ matrices
        traces = np.einsum("gii->g", matrices) * np.einsum("gii->g", squares)
        df[block] = ratio(traces, np.einsum("gij,gij->g", squares, matrices))
    return df


def p_values(test: FTest) -> np.ndarray:
    """NaN for a gene that lacks a class of the contrast, and 1 if it lacks only replicates."""
    return np.where(test[1] > 0, np.nan_to_num(fdtrc(test[1], test[2], test[0]), nan=1.0), np.nan)


def significance(p: np.ndarray, options: SignificanceOptions) -> dict[str, np.ndarray]:
    return {"p_value": p, "q_value": adjust(p, options.correction)}


def tested_columns(fits: GeneFits, test: FTest, options: SignificanceOptions) -> dict[str, Any]:
    p_and_q = significance(p_values(test), options)
    f, df, difference = np.where(test[1] > 0, [test[0], test[2], fits.difference], np.nan)
    if fits.design.tested is None:
        return {"score": f, **p_and_q, "df": df, "f": f}
    return {"score": np.sqrt(f), **p_and_q, "t": fits.t(f), "df": df, "difference": difference}


def moderated(
    variances: np.ndarray, df: np.ndarray, means: np.ndarray | None, usable: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The posterior variances (d₀s₀² + ds²) / (d₀ + d), and their degrees of freedom.

    The prior is the scaled inverse χ² whose moments match those of the `usable` genes' log
    variances. Given the genes' `means`, s₀² follows a trend in those.
    """
    from scipy.optimize import brentq

    if usable.sum() < 2:
        return variances, df
    trend = np.ones((len(df), 1)) if means is None else _natural_spline(means, means[usable])
    observed = np.maximum(variances[usable], 1e-5 * (np.median(variances[usable]) or 1))
    halves, places = np.unique(df[usable] / 2, return_inverse=True)
    logs = np.log(observed) - (digamma(halves) - np.log(halves))[places]
    coefficients, _, rank, _ = np.linalg.lstsq(trend[usable], logs)
    expected = trend @ coefficients
    scatter = np.sum((logs - expected[usable]) ** 2) / (len(logs) - rank)
    if (excess := scatter - polygamma(1, halves)[places].mean()) <= 0:
        prior, half_df = observed.mean() if rank == 1 else np.exp(expected), np.inf
    else:
        half_df = brentq(lambda half: polygamma(1, half) - excess, 1e-8, 1 + 1 / excess)
        prior = np.exp(expected + digamma(half_df)) / half_df
    total_df = df + 2 * half_df
    return prior + ratio(df, total_df) * (variances - prior), np.minimum(total_df, df.sum())


def _natural_spline(means: np.ndarray, fitted_to: np.ndarray) -> np.ndarray:
    """A basis of the natural cubic splines with up to four knots, at quantiles."""
    from scipy.interpolate import CubicSpline

    count = 1 + sum(len(fitted_to) >= genes for genes in (3, 6, 30))
    knots = np.unique(np.quantile(fitted_to, np.linspace(0, 1, count)))
    if len(knots) < 2:
        return np.ones((len(means), 1))
    return CubicSpline(knots, np.eye(len(knots)), bc_type="natural")(means.clip(*knots[[0, -1]]))
