"""The classifiers. Each fits a rule to values that are complete and already scaled.

A rule is plain numbers, so that a saved one holds no code. It scores every class, and the highest
is its call.
"""

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import msgspec
import numpy as np

from ppi.core.errors import InputError, LimitError, unknown_name
from ppi.core.methods import Method, MethodTable
from ppi.core.options import Options, option
from ppi.expression.arrays import median_gamma, ratio, unit_rows
from ppi.expression.linear_model import one_way
from ppi.expression.resampling import inner_folds
from ppi.expression.study import Study

Kernel = Literal["linear", "polynomial", "rbf", "sigmoid"]
# Fisher's discriminant forms and solves a covariance matrix of the features.
_MOST_FEATURES = 5000
# Small samples tie often, and the first of equals wins, so the usual values lead.
_COSTS = (1.0, 10.0, 100.0, 0.1)
_GAMMA_FACTORS = (1.0, 0.25, 4.0)
_MOST_ITERATIONS = 10_000_000
DEFAULT_CLASSIFIER = "dlda"


class LinearRule(msgspec.Struct, frozen=True, tag=True):
    """The class of the highest score. If `correlate`, scores are correlations with `weights`."""

    weights: np.ndarray
    intercepts: np.ndarray
    correlate: bool = False

    def scores(self, features: np.ndarray) -> np.ndarray:
        rows = unit_rows(features) if self.correlate else features
        return rows @ self.weights.T + self.intercepts


class NeighbourRule(msgspec.Struct, frozen=True, tag=True):
    """The commonest class among the nearest samples; of tied classes, that of the nearest.

    `membership` is samples by classes, with a 1 in each row.
    """

    samples: np.ndarray
    membership: np.ndarray
    neighbours: int

    def scores(self, features: np.ndarray) -> np.ndarray:
        from sklearn.metrics import euclidean_distances

        distances = euclidean_distances(features, self.samples)
        nearest = self.membership[np.argsort(distances, kind="stable")[:, : self.neighbours]]
        tie_breaks = 0.5 ** np.arange(1, nearest.shape[1] + 1)
        return (1 + tie_breaks) @ nearest


class KernelRule(msgspec.Struct, frozen=True, tag=True):
    """A vote of one SVM for every two classes. A row of `coefficients` is one of those SVMs."""

    samples: np.ndarray
    coefficients: np.ndarray
    intercepts: np.ndarray
    kernel: Kernel
    gamma: float
    degree: int
    cost: float

    def scores(self, features: np.ndarray) -> np.ndarray:
        similarities = kernel_matrix(features, self.samples, self.kernel, self.gamma, self.degree)
        margins = similarities @ self.coefficients.T + self.intercepts
        if len(self.coefficients) == 1:
            return np.hstack([margins, -margins])
        classes = np.eye(math.isqrt(2 * len(self.coefficients)) + 1)
        first, second = np.triu_indices(len(classes), 1)
        return (margins > 0) @ classes[first] + (margins <= 0) @ classes[second]


Rule: TypeAlias = LinearRule | NeighbourRule | KernelRule


def kernel_matrix(
    left: np.ndarray, right: np.ndarray, kernel: Kernel, gamma: float, degree: int
) -> np.ndarray:
    """Unlike scikit-learn's own, the linear kernel is scaled by γ too."""
    from sklearn.metrics import pairwise_kernels

    settings = {"gamma": gamma, "degree": degree, "coef0": int(kernel == "polynomial")}
    matrix = pairwise_kernels(left, right, kernel, filter_params=True, **settings)
    return gamma * matrix if kernel == "linear" else matrix


class FisherOptions(Options):
    shrinkage: float | None = option(
        None,
        "How far the covariance is shrunk. By default, Ledoit and Wolf's estimate.",
        at_least=0,
        at_most=1,
    )


def diagonal_terms(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """Classes by genes: a gene adds weight × value + offset to a class's log-likelihood."""
    means = study.class_means()[1]
    weights = ratio(means, one_way(study).variance)
    return weights, -0.5 * weights * means


def diagonal_discriminant(study: Study, options: Options) -> LinearRule:
    """The diagonal linear discriminant.

    Class k scores ln nₖ − Σ (x − μₖ)² / 2σ² over the genes, each with its pooled variance.
    Source: Dudoit et al. 2002.
    """
    weights, offsets = diagonal_terms(study)
    return LinearRule(weights, offsets.sum(axis=1) + np.log(study.class_sizes))


def fisher_discriminant(study: Study, options: FisherOptions) -> LinearRule:
    """Fisher's linear discriminant, with a shrunken covariance.

    Class k scores ln nₖ − (x − μₖ)ᵀΣ⁻¹(x − μₖ) / 2, where `shrinkage` pulls Σ to a diagonal.
    """
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    if study.gene_count > _MOST_FEATURES:
        raise LimitError(f"lda takes at most {_MOST_FEATURES:,} genes. Use fewer, or dlda.")
    if len(study.values) <= study.class_count:
        raise InputError("lda needs more training samples than classes.")
    shrinkage = "auto" if options.shrinkage is None else options.shrinkage
    # scikit-learn warns of a class with one sample. A twin adds nothing to its scatter.
    rows = np.repeat(np.arange(len(study.values)), 1 + (study.class_sizes[study.classes] == 1))
    priors = study.class_sizes / len(study.values)
    fitted = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage, priors=priors)
    fitted.fit(study.values[rows], study.classes[rows])
    weights, intercepts = fitted.coef_, fitted.intercept_
    if study.class_count == 2:
        weights, intercepts = np.vstack([-weights, weights]), np.hstack([-intercepts, intercepts])
    return LinearRule(weights, intercepts)


class NeighbourOptions(Options):
    neighbours: int = option(3, "How many of the nearest samples vote.", at_least=1)


class PrognosisOptions(Options):
    good: str | None = option(None, "The good outcome's label. By default, the larger class.")
    sensitivity: float | None = option(
        None,
        "Set the cut to catch this share of poor outcomes. By default, for the fewest errors.",
        above=0,
        at_most=1,
    )


def nearest_neighbours(study: Study, options: NeighbourOptions) -> NeighbourRule:
    """A vote of the nearest training samples, by Euclidean distance."""
    return NeighbourRule(study.values, np.eye(study.class_count)[study.classes], options.neighbours)


def nearest_centroid(study: Study, options: Options) -> LinearRule:
    """The class whose mean is best correlated with the sample."""
    centroids = unit_rows(study.class_means()[1])
    return LinearRule(centroids, np.zeros(study.class_count), correlate=True)


def prognosis(study: Study, options: PrognosisOptions) -> LinearRule:
    """Good outcome if the correlation with that class's mean is over a cut.

    The cut gives the fewest errors in training, or the `sensitivity` that was asked for.
    Source: van 't Veer et al. 2002.
    """
    names = [str(name) for name in study.class_names]
    if options.good is not None and options.good not in names:
        raise unknown_name("class", options.good, names)
    good = int(study.class_sizes.argmax()) if options.good is None else names.index(options.good)
    is_good = study.classes == good
    total = study.values[is_good].sum(axis=0)
    # A good sample is compared with the mean of the others, as a new one will be.
    templates = unit_rows(total - study.values * is_good[:, None])
    correlations = (unit_rows(study.values) * templates).sum(axis=1)
    weights, intercepts = np.zeros((2, study.gene_count)), np.zeros(2)
    weights[good] = unit_rows(total[None])[0]
    intercepts[1 - good] = _cut(correlations, is_good, options.sensitivity)
    return LinearRule(weights, intercepts, correlate=True)


def _cut(correlations: np.ndarray, is_good: np.ndarray, sensitivity: float | None) -> float:
    edges = np.concatenate([[-1.001], np.unique(correlations), [1.001]])
    cuts = (edges[1:] + edges[:-1]) / 2
    called_good = correlations > cuts[:, None]
    if sensitivity is not None:
        caught = (~called_good[:, ~is_good]).mean(axis=1)
        return float(cuts[np.argmax(caught >= sensitivity)])
    errors = (called_good != is_good).sum(axis=1)
    best = cuts[errors == errors.min()]
    return float(best[len(best) // 2])


class SvmOptions(Options):
    kernel: Kernel = option("linear", "The SVM's kernel.")
    cost: float | None = option(None, "The SVM's C. By default it is tuned.", above=0, at_most=1e6)
    gamma: float | None = option(
        None, "The kernel's γ. By default it is tuned about one over the median d².", above=0
    )
    degree: int = option(3, "The degree of the polynomial kernel.", at_least=1, at_most=10)


def support_vector_machine(study: Study, options: SvmOptions) -> KernelRule:
    """A support vector machine, tuned by inner cross-validation.

    It is scikit-learn's, with one SVM for every two classes. `gamma` is tuned about one over the
    median squared distance, so that one grid suits any number of genes.
    """
    gammas, linear = [options.gamma or 1.0], options.kernel == "linear"
    if options.gamma is None and not (linear and options.cost):
        natural = median_gamma(study.values)
        gammas = [natural * factor for factor in _GAMMA_FACTORS[: 1 if linear else None]]
    grid = list(itertools.product(gammas, [options.cost] if options.cost else _COSTS))
    errors = np.zeros(len(grid))
    for done, (gamma, cost) in enumerate(grid if len(grid) > 1 else []):
        study.step(done, len(grid))
        gram = kernel_matrix(study.values, study.values, options.kernel, gamma, options.degree)
        for train, test in inner_folds(study):
            machine = _fit(gram[np.ix_(train, train)], study.classes[train], cost)
            calls = machine.predict(gram[np.ix_(test, train)])
            errors[done] += np.sum(calls != study.classes[test])
    gamma, cost = grid[errors.argmin()]
    gram = kernel_matrix(study.values, study.values, options.kernel, gamma, options.degree)
    machine = _fit(gram, study.classes, cost)
    # scikit-learn negates libsvm's signs for two classes, and for two classes only.
    sign = -1 if study.class_count == 2 else 1
    support_classes = study.classes[machine.support_]
    coefficients = [
        machine.dual_coef_[second - 1] * (support_classes == first)
        + machine.dual_coef_[first] * (support_classes == second)
        for first, second in itertools.combinations(range(study.class_count), 2)
    ]
    samples, intercepts = study.values[machine.support_], sign * machine.intercept_
    kernel = options.kernel, gamma, options.degree
    return KernelRule(samples, sign * np.array(coefficients), intercepts, *kernel, cost)


def _fit(gram: np.ndarray, classes: np.ndarray, cost: float) -> Any:
    from sklearn.svm import SVC

    return SVC(kernel="precomputed", C=cost, max_iter=_MOST_ITERATIONS).fit(gram, classes)


@dataclass(frozen=True, kw_only=True)
class Classifier(Method[Callable[[Study, Any], Rule]]):
    binary: bool = False
    # A correlation over fewer than three features says next to nothing.
    fewest_genes: int = 1

    def fit(self, study: Study, options: Mapping[str, Any]) -> Rule:
        if self.binary and study.class_count > 2:
            raise InputError(f"Only binary classification is supported by {self.name}.")
        return self.function(study, self.parse(options))


CLASSIFIERS = MethodTable(
    "classifier",
    Classifier.of("dlda", diagonal_discriminant),
    Classifier.of("lda", fisher_discriminant),
    Classifier.of("knn", nearest_neighbours),
    Classifier.of("centroid", nearest_centroid, fewest_genes=3),
    Classifier.of("prognosis", prognosis, binary=True, fewest_genes=3),
    Classifier.of("svm", support_vector_machine),
)
