"""Welch's, the pooled and the moderated t test, each of which is an F test for more classes."""

from dataclasses import dataclass

import numpy as np

from ppi.core.multiple_testing import Correction, adjust
from ppi.core.options import Options, option
from ppi.expression.arrays import ratio
from ppi.expression.moments import ClassMoments
from ppi.expression.selection.ranking import Ranking
from ppi.expression.study import Study

_FEWEST_FOR_WELCH = 6


@dataclass(frozen=True)
class SignificanceOptions(Options):
    correction: Correction = option("bh", "How p values become q values.")


def welch_t(study: Study, count: int, options: SignificanceOptions) -> Ranking:
    moments = ClassMoments.of(study)
    f, df = welch_f(moments)
    return _ranking(moments, *testable(moments, f, df), options, scores=f)


def pooled_t(study: Study, count: int, options: SignificanceOptions) -> Ranking:
    moments = ClassMoments.of(study)
    return _ranking(moments, moments.f_statistic, moments.within_df, options)


def moderated_t(study: Study, count: int, options: SignificanceOptions) -> Ranking:
    moments = ClassMoments.of(study)
    df = moments.within_df
    prior_variance, prior_df = _variance_prior(moments.pooled_variance[df > 0], df[df > 0])
    own_share = ratio(df, df + prior_df)
    variance = own_share * moments.pooled_variance + (1 - own_share) * prior_variance
    f = ratio(moments.between_squares, moments.between_df * variance)
    return _ranking(moments, f, np.minimum(df + prior_df, df.sum()), options)


def welch_f(moments: ClassMoments) -> tuple[np.ndarray, np.ndarray]:
    """Welch's F and its denominator's degrees of freedom. For two classes it is t squared."""
    weights = ratio(moments.counts, moments.variances)
    shares = ratio(weights, weights.sum(axis=0))
    centre = (shares * moments.means).sum(axis=0)
    between = ratio((weights * (moments.means - centre) ** 2).sum(axis=0), moments.between_df)
    class_df = np.where(moments.counts == 1, moments.within_df, moments.counts - 1)
    unevenness = ratio((1 - shares) ** 2, class_df).sum(axis=0)
    classes = moments.between_df + 1
    f = between / (1 + ratio(2 * (classes - 2) * unevenness, classes**2 - 1))
    return np.where(moments.between_squares > 0, f, 0), ratio(classes**2 - 1, 3 * unevenness)


def testable(moments: ClassMoments, f: np.ndarray, df: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Welch's F and df where their p value holds, and else the pooled ones.

    A small class whose few values happen to agree gets a huge weight. Only one other class, of
    about its size, makes up for that in the degrees of freedom.
    """
    smallest = moments.counts.min(axis=0, where=moments.counts > 0, initial=np.inf)
    like_pair = (moments.between_df == 1) & (moments.counts.max(axis=0) <= 2 * smallest)
    pooled = (smallest < _FEWEST_FOR_WELCH) & ~like_pair
    return np.where(pooled, moments.f_statistic, f), np.where(pooled, moments.within_df, df)


def f_p_values(f: np.ndarray, between_df: np.ndarray | int, df: np.ndarray) -> np.ndarray:
    """1 for a gene that cannot be tested."""
    from scipy.special import fdtrc

    return np.nan_to_num(fdtrc(between_df, df, f), nan=1.0)


def significance(
    moments: ClassMoments, f: np.ndarray, df: np.ndarray, options: SignificanceOptions
) -> dict[str, np.ndarray]:
    p_values = f_p_values(f, moments.between_df, df)
    return {"p_value": p_values, "q_value": adjust(p_values, options.correction)}


def _ranking(
    moments: ClassMoments,
    f: np.ndarray,
    df: np.ndarray,
    options: SignificanceOptions,
    scores: np.ndarray | None = None,
) -> Ranking:
    """`scores` rank more than two classes, where they are not the `f` that is tested."""
    columns = significance(moments, f, df, options)
    if len(moments.means) > 2:
        return Ranking.by_score(f if scores is None else scores, {**columns, "df": df})
    t = np.sign(moments.difference) * np.sqrt(f)
    signed = {"t": t, "df": df, "difference": moments.difference}
    return Ranking.by_score(np.abs(t), {**columns, **signed})


def _variance_prior(variances: np.ndarray, df: np.ndarray) -> tuple[float, float]:
    """The scaled inverse χ² prior whose moments match the log variances' (Smyth 2004)."""
    from scipy.special import digamma, polygamma

    if len(variances) < 2:
        return float(variances.sum()), 0
    variances = np.maximum(variances, 1e-5 * (np.median(variances) or 1))
    logs = np.log(variances) - digamma(df / 2) + np.log(df / 2)
    excess = logs.var(ddof=1) - polygamma(1, df / 2).mean()
    if excess <= 0:
        return float(variances.mean()), np.inf
    # Newton's method on 1/trigamma, which is nearly linear.
    half_df = 0.5 + 1 / excess
    for _ in range(20):
        trigamma = polygamma(1, half_df)
        half_df += trigamma * (1 - trigamma / excess) / polygamma(2, half_df)
    return float(np.exp(logs.mean() + digamma(half_df)) / half_df), float(2 * half_df)
