"""scikit-learn's SVM, with C and γ tuned by cross-validation within the training set."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from ppi.core.options import Options, option
from ppi.expression.arrays import median_gamma
from ppi.expression.classifiers.rules import Kernel, KernelRule, kernel_matrix
from ppi.expression.resampling import inner_folds
from ppi.expression.study import Study

# Small samples tie often, and the first of equals wins, so the usual values lead.
_COSTS = (1.0, 10.0, 100.0, 0.1)
_GAMMA_FACTORS = (1.0, 0.25, 4.0)
_MOST_ITERATIONS = 10_000_000


@dataclass(frozen=True)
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
            errors[done] += np.sum(
                machine.predict(gram[np.ix_(test, train)]) != study.classes[test]
            )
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
