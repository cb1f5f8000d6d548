"""scikit-learn's SVM, with C and γ tuned by cross-validation within the training set."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from ppi.core.options import Options, option
from ppi.expression.arrays import median_gamma, squared_distances
from ppi.expression.classifiers.rules import Kernel, KernelRule, kernel_matrix
from ppi.expression.resampling import Split, inner_folds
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
    gamma, cost = _tuned(study, options)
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
    return KernelRule(
        study.values[machine.support_],
        sign * np.array(coefficients),
        sign * machine.intercept_,
        options.kernel,
        gamma,
        options.degree,
        cost,
    )


def _tuned(study: Study, options: SvmOptions) -> tuple[float, float]:
    """Kernels are scaled by the median distance, so that one grid suits any number of genes."""
    gammas = [options.gamma or 1.0]
    if options.gamma is None and not (options.kernel == "linear" and options.cost):
        natural = median_gamma(squared_distances(study.values, study.values))
        factors = _GAMMA_FACTORS[: 1 if options.kernel == "linear" else None]
        gammas = [natural * factor for factor in factors]
    costs = (options.cost,) if options.cost else _COSTS
    folds = inner_folds(study) if len(gammas) * len(costs) > 1 else []
    errors = {}
    for gamma in gammas:
        gram = kernel_matrix(study.values, study.values, options.kernel, gamma, options.degree)
        for cost in costs:
            study.checkpoint()
            errors[gamma, cost] = sum(_errors(gram, study.classes, split, cost) for split in folds)
    return min(errors, key=errors.__getitem__)


def _errors(gram: np.ndarray, classes: np.ndarray, split: Split, cost: float) -> int:
    machine = _fit(gram[np.ix_(split.train, split.train)], classes[split.train], cost)
    called = machine.predict(gram[np.ix_(split.test, split.train)])
    return int(np.count_nonzero(called != classes[split.test]))


def _fit(gram: np.ndarray, classes: np.ndarray, cost: float) -> Any:
    from sklearn.svm import SVC

    return SVC(kernel="precomputed", C=cost, max_iter=_MOST_ITERATIONS).fit(gram, classes)
