"""The default test of a gene."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import binom, expit, ndtr

from ppi.expression.arrays import blocks, column_moments, ratio
from ppi.expression.linear_model import GeneFits, fit_genes, least_squares
from ppi.expression.selection import t_tests
from ppi.expression.selection.ranking import ranked
from ppi.expression.selection.t_tests import moderated
from ppi.expression.study import Study, unreported

# A permutation test takes a gene's unequal variances for a difference, so its say is limited.
_MOST_GAIN = 4
_MOST_NOISE_RATIO = 2
_WORTH_PERMUTING = 0.05
_MOST_STEPS = 30
# The saddlepoint runs off to infinity at the most extreme division of the samples.
_NEARLY = 0.999


def robust_t(study: Study, count: int, options: t_tests.SignificanceOptions) -> pd.DataFrame:
    """limma's t test, checked by tests that allow for unequal classes and outliers.

    limma's p is far too small where a small class is the more variable one, and Welch's where its
    values happen to agree, so the larger holds. A permutation test wins back some of the power:
    p = max(limma's, Welch's / 4, min(Welch's, the permutation test's)).
    Score: −log10 of the p value.
    """
    fits = fit_genes(study)
    design, test = fits.design, t_tests.limma_test(fits)
    limma, welch = t_tests.p_values(test), _moderated_welch(fits)
    if design.pairing == "random":
        # limma gives all genes one correlation within patients. Here each has its own.
        within_and_between = replace(design, strata=np.minimum(design.strata, 1))
        limma = _moderated_welch(fit_genes(replace(study, step=unreported), within_and_between))
    elif design.pairing == "fixed" and study.class_count == 2:
        welch = limma  # A pair's difference has one variance, whichever class it comes from.
    doubted = np.flatnonzero((welch > limma) & (limma < _WORTH_PERMUTING))
    permuted = _permutation_test(study, fits, doubted)
    welch[doubted] = np.clip(permuted, welch[doubted] / _MOST_GAIN, welch[doubted])
    p = np.maximum(limma, welch)
    columns = t_tests.tested_columns(fits, test, options) | t_tests.significance(p, options)
    columns["score"] = np.abs(np.log10(np.maximum(p, 1e-300)))
    return ranked(columns, test[0], fits.between)


def _moderated_welch(fits: GeneFits) -> np.ndarray:
    """Its p values. Each stratum has its own prior, since one may be the noisier throughout."""
    strata = zip(fits.variances, fits.freedom, fits.squares, strict=True)
    shrunk = [moderated(own, df, fits.trend, (df >= 0.5) & (ss > 0)) for own, df, ss in strata]
    return t_tests.p_values(t_tests.welch_test(fits, *np.swapaxes(shrunk, 0, 1)))


def _permutation_test(study: Study, fits: GeneFits, genes: np.ndarray) -> np.ndarray:
    """Those genes' p values, which are 1 unless two classes of independent rows are compared."""
    design, tested, p_values = fits.design, fits.design.tested, np.ones(len(genes))
    if tested is None or design.pairing != "none" or not genes.size:
        return p_values
    sides = tested != 0
    noise = ratio(fits.variances[np.unique(design.strata[sides])], fits.variance).mean(axis=1)
    # Classes of which one is much the noisier throughout are not exchangeable.
    if len(noise) != 2 or noise.max() > _MOST_NOISE_RATIO * noise.min():
        return p_values
    # Where the smaller class is a little noisier in most genes, every t is too large by this much.
    excess = ratio((fits.shares * fits.variances).sum(axis=0), fits.variance)
    t = fits.t(fits.f(fits.variance * max(excess[excess > 0].mean(), 1)))
    for block in blocks(len(genes), len(study.values)):
        rows = design.rows(study.values[:, genes[block]])
        values = np.where(np.isnan(rows), np.nan, least_squares(design.null, rows)[0])[sides]
        with np.errstate(all="ignore"):  # A gene may have too few values to shuffle.
            p_values[block] = permutation_p_values(values, tested[sides] > 0, t[genes[block]])
    return np.nan_to_num(p_values, nan=1)


def permutation_p_values(values: np.ndarray, chosen: np.ndarray, t: np.ndarray) -> np.ndarray:
    """For each gene, twice the probability that shuffled labels give a t as far out.

    `t` is positive where the `chosen` samples are higher. This is Skovgaard's (1987) saddlepoint
    approximation for a sum of Bernoulli draws, given how many succeed, so nothing is shuffled.
    """
    present = ~np.isnan(values)
    total, means, squares = column_moments(values)
    drawn = present[chosen].sum(axis=0)
    share = drawn / total
    scores = np.nan_to_num(values - means) * np.sign(t) * np.sqrt(ratio(total, squares))
    highest_first = -np.sort(np.where(present, -scores, np.inf), axis=0)
    largest = np.take_along_axis(highest_first.cumsum(axis=0), drawn[None] - 1, axis=0)[0]
    observed = np.abs(t) / np.sqrt(t**2 + total - 2) * np.sqrt(drawn * (total - drawn))
    observed = np.minimum(observed, _NEARLY * largest)

    # Newton's method for tilted probabilities, expit(level + slope × score), with that mean.
    even = np.log(share / (1 - share))
    level, slope, determinant = even.copy(), np.zeros(len(t)), np.ones(len(t))
    moving = np.arange(len(t))
    for _ in range(_MOST_STEPS):
        z = scores[:, moving]
        tilted = present[:, moving] * expit(level[moving] + slope[moving] * z)
        weights = tilted * (1 - tilted)
        count_gap = tilted.sum(axis=0) - drawn[moving]
        sum_gap = (tilted * z).sum(axis=0) - observed[moving]
        h0, h1, h2 = weights.sum(axis=0), (weights * z).sum(axis=0), (weights * z * z).sum(axis=0)
        determinant[moving] = np.maximum(h0 * h2 - h1**2, 1e-12)
        step = np.array([h2 * count_gap - h1 * sum_gap, h0 * sum_gap - h1 * count_gap])
        step /= determinant[moving]
        length = np.hypot(*step)
        step /= np.maximum(1, length / 2)
        level[moving] -= step[0]
        slope[moving] -= step[1]
        moving = moving[length > 1e-6]
        if not moving.size:
            break

    cumulant = (present * np.logaddexp(0, level + slope * scores)).sum(axis=0)
    cumulant += total * np.log1p(-share)
    root = np.sqrt(np.maximum(2 * ((level - even) * drawn + slope * observed - cumulant), 1e-9))
    wald = np.maximum(slope * np.sqrt(determinant / (drawn * (1 - share))), 1e-9)
    tail = ndtr(-root - np.log(wald / root) / root)
    return np.minimum(2 * np.maximum(tail, 1 / binom(total, drawn)), 1)
