"""Recursive feature elimination with a linear SVM: Guyon's SVM-RFE and Furlanello's E-RFE."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ppi.core.options import Options, option
from ppi.expression.arrays import mean_and_spread, ratio, standardized
from ppi.expression.resampling import inner_folds
from ppi.expression.study import Study

# By default genes go one at a time once what is left of the matrix is this small.
_SINGLE_STEP_CELLS = 1_000_000
_DECAY_RATES = np.geomspace(0.005, 2, 100)


class EliminationOptions(Options):
    penalty: float = option(1.0, "The C of the linear SVM that ranks.", above=0, at_most=1e6)
    tolerance: float = option(1e-5, "How tightly that SVM is solved.", at_least=1e-12, at_most=0.1)


class RfeOptions(EliminationOptions):
    drop: float = option(0.1, "The share of genes dropped in an early round.", at_least=0, below=1)
    single_below: int | None = option(
        None,
        "With this many genes or fewer, drop one a round. By default, a million over the samples.",
        at_least=1,
    )


class EntropyOptions(EliminationOptions):
    single_below: int | None = option(
        100, "With this many genes or fewer, drop one a round.", at_least=1
    )
    entropy_cut: float = option(
        0.5, "Weights are spread if their entropy is over this share of its most.", above=0, below=1
    )
    mean_cut: float = option(0.2, "They must also have a mean over this.", above=0, below=1)
    flat: float = option(
        0.005, "The error curve is flat once this near to its level.", above=0, below=1
    )


def svm_rfe(study: Study, count: int, options: RfeOptions) -> pd.DataFrame:
    """Fit a linear SVM, drop the genes of least weight, and repeat.

    The share `drop` goes in each round, down to `single_below` genes. Several classes each get an
    SVM against the rest, and their squared weights are summed.
    Score: w² in the round that dropped the gene.
    Source: Guyon et al. 2002.
    """
    return _ranking(study, options)


def entropy_rfe(study: Study, count: int, options: EntropyOptions) -> pd.DataFrame:
    """SVM-RFE in steps set by the weights' entropy; finds the number of genes.

    That number is where an exponential, fitted to the inner folds' error, is `flat`.
    Score: w² in the round that dropped the gene.
    Source: Furlanello et al. 2003.
    """
    sizes = np.arange(1, study.gene_count + 1)[: max(options.single_below or 0, 100)]
    splits, errors = inner_folds(study), np.zeros(len(sizes))
    for done, split in enumerate(splits):
        train = study.as_part(done, len(splits) + 1).of_samples(split.train)
        means, spreads = mean_and_spread(train.values)
        held_out = np.nan_to_num((study.values[split.test] - means) / spreads)
        counts, wrong = [], []
        for genes, weights, intercepts, _ in _rounds(train, options):
            margins = held_out[:, genes] @ weights.T + intercepts
            called = margins.argmax(axis=1) if train.class_count > 2 else 1 * (margins[:, 0] > 0)
            counts.append(len(genes))
            wrong.append(np.count_nonzero(train.class_names[called] != study.labels[split.test]))
        errors += np.interp(sizes, counts[::-1], wrong[::-1]) / len(study.values)
    size = flattening_point(sizes, errors, options.flat)
    ranking = _ranking(study.as_part(len(splits), len(splits) + 1), options)
    return ranking.assign(passes=np.arange(len(ranking)) < size)


def _ranking(study: Study, options: RfeOptions | EntropyOptions) -> pd.DataFrame:
    dropped = [(genes[at], weights[:, at]) for genes, weights, _, at in _rounds(study, options)]
    genes, weights = map(np.hstack, zip(*dropped, strict=True))
    return pd.DataFrame({"score": (weights**2).sum(axis=0)}, genes)[::-1]


def _rounds(study: Study, options: RfeOptions | EntropyOptions) -> Iterator[tuple[np.ndarray, ...]]:
    """Each round's genes, its SVMs' weights and intercepts, and the places of the genes to drop.

    The Gram matrix loses each dropped gene's term and each solve starts from the last, which makes
    the command many times as fast as with scikit-learn's RFE.
    """
    from ppi.expression.selection.smo import solve_dual

    single_below = options.single_below or max(1, _SINGLE_STEP_CELLS // len(study.values))
    rows, genes = standardized(study.values, order="F").T, np.arange(study.gene_count)
    signs = np.array([2.0 * two.classes - 1 for two in study.one_against_rest()])
    lower, upper = np.minimum(signs * options.penalty, 0), np.maximum(signs * options.penalty, 0)
    gram, coefficients, left = rows.T @ rows, np.zeros_like(signs), study.gene_count
    while left:
        study.step(study.gene_count - left, study.gene_count)
        machines = zip(lower, upper, coefficients, signs - coefficients @ gram, strict=True)
        intercepts = np.array([solve_dual(gram, *each, options.tolerance) for each in machines])
        weights = coefficients @ rows[:left].T
        scores, count = np.einsum("ij,ij->j", weights, weights), 1
        if left > single_below:
            count = min(step_size(scores, options), left - single_below)
        weakest = np.argsort(scores)[:count] if count > 1 else scores.argmin(keepdims=True)
        yield genes[:left], weights, intercepts, weakest
        dropped = rows[weakest]
        gram -= dropped.T @ dropped
        # The last rows move into the gaps, so that the rest need no copying.
        for place in sorted(weakest.tolist(), reverse=True):
            left -= 1
            rows[place], genes[place] = rows[left], genes[left]


def step_size(squared_weights: np.ndarray, options: RfeOptions | EntropyOptions) -> int:
    """How many of the weakest genes an early round drops."""
    if isinstance(options, RfeOptions):
        return int(options.drop * len(squared_weights))
    bins = math.isqrt(len(squared_weights))
    scaled = ratio(squared_weights - squared_weights.min(), np.ptp(squared_weights))
    counts = np.bincount(np.minimum(scaled * bins, bins - 1).astype(int))
    shares = counts[counts > 0] / len(scaled)
    entropy = -(shares * np.log2(shares)).sum()
    if entropy > options.entropy_cut * np.log2(bins) and scaled.mean() > options.mean_cut:
        return int(counts[0])
    logs = np.log1p(squared_weights)
    cut = logs.mean()
    most = max(1, int(np.count_nonzero(logs < cut)) // 2)
    while (under := np.count_nonzero(logs < cut)) > most:
        cut /= 2
    # Ties can take the count from too many straight to none.
    return int(under or most)


def flattening_point(sizes: np.ndarray, errors: np.ndarray, flat: float) -> int:
    """Fit level + height · exp(−rate · size), and find where the second term falls to `flat`."""
    decays = np.exp(-_DECAY_RATES[:, None] * sizes)
    centred = decays - decays.mean(axis=1, keepdims=True)
    heights = np.maximum(ratio(centred @ errors, (centred**2).sum(axis=1)), 0)
    best = np.argmax(heights * (centred @ errors))
    still_falling = int(np.count_nonzero(heights[best] * decays[best] > flat))
    return int(sizes[min(still_falling, len(sizes) - 1)])
