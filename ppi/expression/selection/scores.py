"""Filters: scores of one gene at a time."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ppi.core.options import Options, option
from ppi.expression.arrays import blocks, ratio, standardized, unit_rows
from ppi.expression.linear_model import GeneFits, fit_genes, one_way
from ppi.expression.selection.ranking import ranked
from ppi.expression.selection.t_tests import (
    SignificanceOptions,
    p_values,
    pooled_test,
    significance,
)
from ppi.expression.study import Study


class SignatureOptions(Options):
    increment: int = option(5, "Genes added at a time.", at_least=1)
    longest: int = option(230, "The longest signature that is tried.", at_least=1)


def signal_to_noise(study: Study, count: int, options: Options) -> pd.DataFrame:
    """Signal to noise.

    Score: |μ₁ − μ₂| / (σ₁ + σ₂).
    Source: Golub et al. 1999.
    """
    return _best_class(study, lambda two: ratio(abs(two.difference), sum(np.sqrt(two.variances))))


def fisher_score(study: Study, count: int, options: Options) -> pd.DataFrame:
    """The Fisher score.

    Score: (μ₁ − μ₂)² / (σ₁² + σ₂²).
    """
    return _best_class(study, lambda two: ratio(two.difference**2, sum(two.variances)))


def between_to_within(study: Study, count: int, options: SignificanceOptions) -> pd.DataFrame:
    """Variance between classes against variance within them.

    Score: the ratio of the two sums of squares.
    Source: Dudoit et al. 2002.
    """
    fits = one_way(study)
    return ranked({"score": ratio(fits.between, fits.variance * fits.df), **_anova(study, options)})


def correlation(study: Study, count: int, options: SignificanceOptions) -> pd.DataFrame:
    """Pearson's correlation with the outcome.

    Score: |r|.
    """
    if study.class_count > 2:
        return _best_class(study, lambda two: np.abs(_point_biserial(two)))
    r = _point_biserial(one_way(study))
    return ranked({"score": np.abs(r), **_anova(study, options), "r": r})


def _anova(study: Study, options: SignificanceOptions) -> dict[str, np.ndarray]:
    """Unlike the scores, p and q values allow for the study's patients."""
    return significance(p_values(pooled_test(fit_genes(study))), options)


def _point_biserial(two: GeneFits) -> np.ndarray:
    return two.t(ratio(two.between, two.between + two.squares.sum(axis=0)))


def _best_class(study: Study, score: Callable[[GeneFits], np.ndarray]) -> pd.DataFrame:
    """A two-class score; with more classes, the highest of any class against the rest."""
    scores = np.array([score(one_way(two)) for two in study.one_against_rest()])
    best = {"class": study.class_names[scores.argmax(axis=0)]} if len(scores) > 1 else {}
    return ranked({"score": scores.max(axis=0)} | best)


def signature(study: Study, count: int, options: SignatureOptions) -> pd.DataFrame:
    """A prognosis signature: genes by correlation, sized by leave-one-out.

    Of the lengths up to `longest`, in steps of `increment`, it takes that at which most samples
    correlate best with their own class's mean over the other groups.
    Score: |r|.
    Source: van 't Veer et al. 2002.
    """
    ranking = correlation(study, count, SignificanceOptions())
    values = standardized(study.values[:, ranking.index[: options.longest]])
    others = study.groups[:, None] != study.groups
    sums = [(others & (study.classes == each)) @ values for each in range(study.class_count)]

    def errors(size: int) -> int:
        samples = unit_rows(values[:, :size])
        correlations = [(samples * unit_rows(each[:, :size])).sum(axis=1) for each in sums]
        return int(np.sum(np.argmax(correlations, axis=0) != study.classes))

    sizes = [*range(options.increment, values.shape[1], options.increment), values.shape[1]]
    return ranking.assign(passes=np.arange(len(ranking)) < min(sizes, key=errors))


def naive_bayes_relevance(study: Study, count: int, options: Options) -> pd.DataFrame:
    """Naive Bayes relevance.

    Each class has one normal distribution, and all classes have equal priors and equal weight.
    Score: the mean posterior of the true class.
    """
    fits, (counts, means) = one_way(study), study.class_means()
    # Values piled on a floor would otherwise give a class a distribution of no width.
    precisions = ratio(counts > 0, np.maximum(fits.variances, 0.01 * fits.variance))
    scores = np.zeros(study.gene_count)
    for done, (values, own) in enumerate(zip(study.values, study.classes, strict=True)):
        study.step(done, len(study.values))
        densities = np.sqrt(precisions) * np.exp(-0.5 * precisions * (values - means) ** 2)
        posteriors = ratio(densities[own], densities.sum(axis=0))
        # A missing value says nothing, so it counts as a guess.
        posteriors[np.isnan(values)] = 1 / study.class_count
        scores += posteriors / study.class_sizes[own] / study.class_count
    return ranked({"score": scores})


def tnom(study: Study, count: int, options: Options) -> pd.DataFrame:
    """The threshold number of misclassifications.

    Each side of the threshold is called as its commonest class, and F breaks ties.
    Score: the fewest errors of any threshold; lower is better.
    Source: Ben-Dor et al. 2000.
    """
    errors = _least_cost(study, lambda counts: counts.sum(axis=0) - counts.max(axis=0))
    return ranked({"score": errors}, pooled_test(one_way(study))[0], by=-errors)


def information_gain(study: Study, count: int, options: Options) -> pd.DataFrame:
    """What the best threshold tells of the class.

    That is H(class) − H(class | side of the threshold), and F breaks ties.
    Score: bits.
    """
    sizes = np.arange(len(study.classes) + 1)
    n_log_n = sizes * np.log2(np.maximum(sizes, 1))

    def bits(counts: np.ndarray) -> np.ndarray:
        return n_log_n[counts.sum(axis=0)] - n_log_n[counts].sum(axis=0)

    remaining = _least_cost(study, bits).round(9)
    gains = np.maximum(bits(study.class_sizes) - remaining, 0) / len(study.classes)
    return ranked({"score": gains}, pooled_test(one_way(study))[0], by=-remaining)


def _least_cost(study: Study, cost: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Over all thresholds. A side's `cost` comes from its count of each class, along axis 0.

    Samples with no value count on whichever side of the threshold costs more.
    """
    least = np.empty(study.gene_count)
    classes = np.arange(study.class_count)[:, None, None]
    everyone = study.class_sizes[:, None, None]
    undivided = cost(study.class_sizes).item()
    for block in blocks(study.gene_count, study.class_count * len(study.classes)):
        study.step(block.start, study.gene_count)
        values = np.ascontiguousarray(study.values[:, block].T)
        order = np.argsort(values, axis=1)
        ordered = np.take_along_axis(values, order, axis=1)
        membership = study.classes[order] == classes
        below = np.cumsum(membership, axis=2, dtype=np.int32)[:, :, :-1]
        costs = cost(below) + cost(everyone - below)
        if np.isnan(ordered[:, -1]).any():
            missing = (membership & np.isnan(ordered)).sum(axis=2, keepdims=True)
            below = np.minimum(below + missing, everyone)
            costs = np.maximum(costs, cost(below) + cost(everyone - below))
        between_values = ordered[:, 1:] > ordered[:, :-1]
        least[block] = costs.min(axis=1, where=between_values, initial=undivided)
    return least


class SpecificOptions(Options):
    fold: float = option(2.0, "The least fold of the top tissue over the runner-up.", at_least=1)
    alpha: float = option(0.05, "The level of the method's tests.", above=0, below=1)


class SelectiveOptions(Options):
    deviations: float = option(5.0, "An outlier is over this many MADs from the median.", above=0)


def tissue_specific(study: Study, count: int, options: SpecificOptions) -> pd.DataFrame:
    """Genes that are high in one class alone.

    The top class is `fold` times the runner-up, and above the rest by a one-sided t test.
    Score: log2 fold over the runner-up.
    Source: Ge et al. 2005.
    """
    counts, means = study.class_means()
    means = np.where(counts > 0, means, means.min(axis=0))
    top, (runner_up, highest) = means.argmax(axis=0), np.sort(means, axis=0)[-2:]
    lead, p = np.where((counts > 0).all(axis=0), highest - runner_up, 0), np.ones(len(top))
    for tissue in np.unique(top):
        two = Study.of(study.values[:, top == tissue], study.classes == tissue)
        # The tissue was picked for being highest, so all of them count as tested.
        p[top == tissue] = np.minimum(p_values(pooled_test(one_way(two))) / 2 * len(means), 1)
    passes = (lead >= np.log2(options.fold)) & (p < options.alpha)
    columns = {"score": lead, "class": study.class_names[top], "p_value": p, "passes": passes}
    return ranked(columns, lead, by=passes)


def tissue_outlier(study: Study, count: int, options: SelectiveOptions) -> pd.DataFrame:
    """Genes for which some class is an outlier among the classes, by Sprent's rule.

    Score: |x − median| / MAD.
    Source: Ge et al. 2005.
    """
    counts, means = study.class_means()
    means = np.where(counts > 0, means, np.nan)
    # Of two tissues neither is an outlier, so there the arrays give the median and the MAD.
    population = pd.DataFrame(means if study.class_count > 2 else study.values)
    median = population.median().to_numpy()
    mad = (population - median).abs().median()
    # Where most tissues agree exactly, on a floor say, the MAD is 0 and a typical one stands in.
    mad = mad.where(mad > 1e-12 * np.fmax.reduce(np.abs(means)))
    distances = np.nan_to_num((means - median) / mad.fillna(mad.median()).fillna(1).to_numpy())
    furthest = np.abs(distances).argmax(axis=0)
    signed = distances[furthest, np.arange(study.gene_count)]
    columns = {"score": np.abs(signed), "class": study.class_names[furthest]}
    columns["direction"] = np.where(signed < 0, "low", "high")
    return ranked(columns | {"passes": np.abs(signed) > options.deviations})
