"""A linear SVM with a 0/1 feature for each candidate, calibrated on held-out folds."""

import dataclasses
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array, vstack

from ppi.core.blas import one_blas_thread
from ppi.core.errors import LimitError
from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.stopping import Stopping, StoppingOptions
from ppi.domains.model.prediction import Explanation, Fitted, Predictor, Query, State
from ppi.domains.network.problem import Problem

if TYPE_CHECKING:
    from ppi.domains.methods.svm.linear_svm import LinearSvm

# The folds only fit a sigmoid's two numbers, which settle long before the weights do.
_FOLD_ITERATIONS = 5
# Held-out margins are pooled to this many decimals before the sigmoid is fitted.
_MARGIN_DECIMALS = 3


@dataclass(frozen=True)
class SvmOptions(StoppingOptions):
    cost: float = option(1.0, "C: what errors cost, against the size of the weights.", above=0)
    calibration_folds: int = option(
        3, "Folds whose held-out margins calibrate the probabilities.", at_least=2, at_most=20
    )
    seed: int = option(0, "The seed of the random numbers.", at_least=0)
    tolerance: float = option(
        1e-6, "Stop when the objective is proved this near the optimum, relatively.", above=0
    )
    max_iterations: int | None = option(
        300, "Stop after this many iterations, converged or not.", at_least=1
    )


def fit(problem: Problem, options: SvmOptions, runtime: Runtime) -> Fit:
    stopping = Stopping(options)
    fold_limits = dataclasses.replace(options, max_iterations=_FOLD_ITERATIONS)
    fold_stoppings = [Stopping(fold_limits) for _ in range(options.calibration_folds)]
    examples = _Examples.of(problem)

    # A threaded dot product would make the result depend on the number of cores.
    with one_blas_thread():
        # The folds come first, so that a time limit leaves the weights calibrated.
        slope, offset = _calibrate(examples, options, fold_stoppings, runtime)
        solution = examples.svm(options.cost).solve(options.tolerance, stopping, runtime)
    if not (stopping.converged or stopping.iterations):
        raise LimitError(
            "The time limit was reached before there was any answer. Raise `time_limit`."
        )
    weight, intercept = problem.share_out(solution.weights[:-1]), float(solution.weights[-1])
    return Fit(
        probability=_sigmoid(slope * (weight + intercept) + offset),
        score=weight,
        state=CalibratedMargin(intercept=intercept, slope=slope, offset=offset),
        objective=solution.objective,
        converged=stopping.converged,
        summary={
            **stopping.summary,
            "gap": solution.gap,
            "intercept": intercept,
            "calibration": {"slope": slope, "offset": offset},
        },
    )


@dataclass(frozen=True, eq=False)
class _Examples:
    """The problem's rows, and a row for pairs that hold nothing."""

    matrix: csr_array
    # By column, and then 1 for the intercept.
    multiplicity: Floats
    # Interacting pairs, then the others, by row.
    counts: Ints

    @classmethod
    def of(cls, problem: Problem) -> "_Examples":
        rows = problem.rows.take(problem.rows.shortest_first)
        matrix = vstack([rows.matrix, csr_array((1, rows.matrix.shape[1]))], format="csr")
        counts = [np.append(rows.positive, 0), np.append(rows.negative, problem.bare_pairs)]
        return cls(matrix, np.append(rows.multiplicity, 1.0), np.array(counts, dtype=np.int64))

    def svm(self, cost: float) -> "LinearSvm":
        """Each class carries half of the total cost."""
        from ppi.domains.methods.svm.linear_svm import LinearSvm  # numba is slow to import

        class_sizes = self.counts.sum(axis=1, keepdims=True)
        costs = self.counts * (cost * class_sizes.sum() / 2 / np.maximum(class_sizes, 1))
        return LinearSvm(self.matrix, self.multiplicity, costs[0], costs[1])

    def without(self, held_out: Ints) -> "_Examples":
        """What training sees: a domain pair that only held-out pairs show is no candidate."""
        counts = self.counts - held_out
        seen = np.append(counts[0] @ self.matrix > 0, True)
        return _Examples(self.matrix, self.multiplicity * seen, counts)


def _calibrate(
    examples: _Examples, options: SvmOptions, stoppings: list[Stopping], runtime: Runtime
) -> tuple[float, float]:
    """The sigmoid from margin to probability. The pairs of each row are dealt among the folds."""
    random = np.random.default_rng(options.seed)
    undealt = examples.counts.copy()
    margins, counts = [], []
    for fold, stopping in enumerate(stoppings):
        held_out = random.binomial(undealt, 1 / (len(stoppings) - fold))
        undealt -= held_out
        training = examples.without(held_out).svm(options.cost)
        solution = training.solve(options.tolerance, stopping, runtime)
        rounded = training.margins(solution.weights).round(_MARGIN_DECIMALS)
        levels, level_of = np.unique(rounded, return_inverse=True)
        margins.append(levels)
        counts.append([np.bincount(level_of, pairs) for pairs in held_out])
    return _fit_sigmoid(np.concatenate(margins), *np.concatenate(counts, axis=1))


def _fit_sigmoid(margins: Floats, positive: Floats, negative: Floats) -> tuple[float, float]:
    """Platt's logistic regression, whose softened labels keep it finite."""
    from scipy.optimize import minimize

    positives, negatives, pairs = positive.sum(), negative.sum(), positive + negative
    target = positive * (positives + 1) / (positives + 2) + negative / (negatives + 2)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        logits = parameters[0] * margins + parameters[1]
        residuals = pairs * _sigmoid(logits) - target
        value = pairs @ np.logaddexp(0, logits) - target @ logits
        return value, np.array([residuals @ margins, residuals.sum()])

    start = [0, np.log((positives + 1) / (negatives + 1))]
    slope, offset = minimize(loss, start, jac=True, bounds=[(0, None), (None, None)], tol=1e-12).x
    return float(slope), float(offset)


def _sigmoid(logits: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -logits))


class CalibratedMargin(State, frozen=True):
    """Predicts by the calibrated sum of weights, and explains by the positive weights."""

    intercept: float
    slope: float
    offset: float

    def predictor(self, fitted: Fitted) -> Predictor:
        return _MarginPredictor(self, fitted)


class _MarginPredictor:
    def __init__(self, state: CalibratedMargin, fitted: Fitted) -> None:
        self.covers = fitted.network.annotation.annotated
        self._sums = fitted.sums(fitted.column("score"))
        self._slope, self._offset = state.slope, state.offset + state.slope * state.intercept

    def pairs(self, first: Ints, second: Ints) -> Floats:
        return self._probability(self._sums.pairs(first, second))

    def against_all(self, query: Query) -> Floats:
        probability = self._probability(self._sums.against_all(query.domains))
        return np.where(self.covers, probability, np.nan)

    def explain(self, query: Query, partners: Ints) -> Explanation:
        return self._sums.explain(query.domains, partners)

    def _probability(self, sums: Floats) -> Floats:
        return _sigmoid(self._slope * sums + self._offset)
