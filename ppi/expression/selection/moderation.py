"""Variances shrunk to a prior that is fitted to all genes, as in limma's eBayes (Smyth 2004)."""

import numpy as np
from scipy.special import digamma, polygamma

from ppi.expression.arrays import ratio


def moderated(
    variances: np.ndarray, df: np.ndarray, means: np.ndarray | None, usable: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The posterior variances (d₀s₀² + ds²) / (d₀ + d), and their degrees of freedom.

    The prior is the scaled inverse χ² whose moments match those of the `usable` genes' log
    variances. Given the genes' `means`, s₀² follows a trend in those.
    """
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
        half_df = 0.5 + 1 / excess
        for _ in range(20):  # Newton's method on 1/trigamma, which is nearly linear.
            trigamma = polygamma(1, half_df)
            half_df += trigamma * (1 - trigamma / excess) / polygamma(2, half_df)
        prior = np.exp(expected + digamma(half_df)) / half_df
    total_df = df + 2 * half_df
    return prior + ratio(df, total_df) * (variances - prior), np.minimum(total_df, df.sum())


def _natural_spline(means: np.ndarray, fitted_to: np.ndarray) -> np.ndarray:
    """A basis of the natural cubic splines with up to four knots, at quantiles."""
    count = 1 + sum(len(fitted_to) >= genes for genes in (3, 6, 30))
    knots = np.unique(np.quantile(fitted_to, np.linspace(0, 1, count)))
    if len(knots) < 2:
        return np.ones((len(means), 1))
    cubes = np.maximum(means[:, None] - knots, 0) ** 3
    steps = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([np.ones(len(means)), means, steps[:, :-1] - steps[:, -1:]])
