"""A linear support vector machine."""

from dataclasses import replace
from functools import reduce

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from ppi.core.blas import one_blas_thread
from ppi.core.errors import LimitError
from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, batches, map_on_cores
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.stopping import OUT_OF_TIME, Stopping, StoppingOptions
from ppi.domains.model.prediction import Fitted, Predictor, State
from ppi.domains.network.problem import Problem

# The folds only fit a sigmoid's two numbers, which settle long before the weights do.
_FOLD_ITERATIONS = 5
# Held-out margins are pooled to this many decimals before the sigmoid is fitted.
_MARGIN_DECIMALS = 3
_STEPS_PER_ITERATION, _RELAXATION = 15, 1.8
# The duals' first steps against the weights', and the least and most that an iteration multiplies
# that by. Tuned on shares of mentha, as was the power of the costs.
_BALANCE, _REBALANCING, _COST_POWER = 2.0, (0.4, 1.2), 0.6
# In entries of the matrix. Parts have a fixed size, so that no sum depends on the number of cores.
PART_SIZE = 1_500_000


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
    """A linear support vector machine with a feature for each domain pair.

    Each protein pair is an example, with a 0/1 feature for each candidate. The weights minimise
    ‖w‖²/2 + Σ c max(0, 1 − y(w · x + b))², where each class carries half of the total `cost`. Platt
    scaling, fitted to `calibration_folds` held-out folds, turns margins into probabilities.
    Score: the domain pair's weight.
    Source: Hayashida, Ueda and Akutsu 2003.
    """
    stopping, fold_limits = Stopping(options), replace(options, max_iterations=_FOLD_ITERATIONS)
    fold_stoppings = [Stopping(fold_limits) for _ in range(options.calibration_folds)]
    # A last row for the pairs that hold nothing, and a last column for the intercept.
    rows = problem.rows.take(problem.rows.shortest_first)
    matrix = sparse.vstack([rows.matrix, sparse.csr_array((1, len(rows.multiplicity)))], "csr")
    matrix = sparse.hstack([matrix, sparse.csr_array(np.ones((matrix.shape[0], 1)))], "csr", float)
    counts = np.c_[[rows.positive, rows.negative], [0, problem.bare_pairs(rows)]].astype(np.int64)

    def train(counts: Ints, stopping: Stopping) -> tuple[Floats, float, float]:
        """On these numbers of interacting and of other pairs in each row."""
        label, row = counts.nonzero()
        examples = matrix[row]
        examples.data[examples.indptr[np.searchsorted(label, 1)] :] *= -1
        costs = counts[label, row] * options.cost * counts.sum() / 2 / counts.sum(axis=1)[label]
        # A domain pair that only held-out pairs show is no candidate.
        multiplicity = np.append(rows.multiplicity * (counts[0] @ matrix > 0)[:-1], 1.0)
        return _solve(examples, costs, multiplicity, options.tolerance, stopping, runtime)

    random, undealt, margins, labels = np.random.default_rng(options.seed), counts.copy(), [], []
    with one_blas_thread():
        # The folds come first, so that a time limit leaves the weights calibrated.
        for fold, fold_stopping in enumerate(fold_stoppings):
            held_out = random.binomial(undealt, 1 / (options.calibration_folds - fold))
            undealt -= held_out
            predicted = matrix @ train(counts - held_out, fold_stopping)[0]
            levels, level_of = np.unique(predicted.round(_MARGIN_DECIMALS), return_inverse=True)
            margins.append(levels)
            labels.append([np.bincount(level_of, pairs) for pairs in held_out])
        slope, offset = _platt_scaling(np.concatenate(margins), *np.concatenate(labels, axis=1))
        weights, objective, gap = train(counts, stopping)
    if not (stopping.converged or stopping.iterations):
        raise LimitError(OUT_OF_TIME)
    weight, intercept = problem.share_out(weights[:-1]), float(weights[-1])
    return Fit(
        probability=_sigmoid(slope * (weight + intercept) + offset),
        score=weight,
        state=CalibratedMargin(intercept=intercept, slope=slope, offset=offset),
        objective=objective,
        converged=stopping.converged,
        summary={
            **stopping.summary,
            "gap": gap,
            "intercept": intercept,
            "calibration": {"slope": slope, "offset": offset},
        },
    )


def _platt_scaling(margins: Floats, positive: Floats, negative: Floats) -> tuple[float, float]:
    """A logistic regression of the labels on the margins. Softened labels keep it finite."""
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
        offset = self.offset + self.slope * self.intercept
        weights = fitted.column("score")
        return fitted.sums(weights, lambda sums: _sigmoid(self.slope * sums + offset))


def _solve(
    matrix: csr_array,
    costs: Floats,
    multiplicity: Floats,
    tolerance: float,
    stopping: Stopping,
    runtime: Runtime,
) -> tuple[Floats, float, float]:
    """Minimise Σ w²/2k + Σ c max(0, 1 − matrix · w)², where each row is multiplied by its label.

    A weight is the total of k equal features, and stays 0 with none. The last is the intercept.
    Gives the weights, their objective and the relative duality gap.

    The examples' costs span seven orders of magnitude, which stalls both of liblinear's solvers.
    The over-relaxed primal–dual method of Chambolle and Pock, with each example's step in
    proportion to about the root of its cost, shares that range between the weights and the duals.
    """
    lengths, pull = np.diff(matrix.indptr), _BALANCE * costs**_COST_POWER
    steps, stiffness = pull / lengths, pull @ abs(matrix)
    parts = [(rows, part := matrix[rows], part.T) for rows in batches(lengths, PART_SIZE)]
    duals, (weights, sums, ahead) = np.zeros(len(costs)), np.zeros((3, len(multiplicity)))
    weights[-1] = -1  # most pairs are negatives that hold nothing

    def step_duals(part: tuple[slice, csr_array, csr_array]) -> Floats:
        rows, examples, transposed = part
        moved = examples @ ahead  # in place from here on, since this is most of the work
        np.subtract(1, moved, out=moved)
        moved *= steps[rows]
        moved += duals[rows]
        np.maximum(moved, 0, out=moved)
        moved *= shrinkage[rows]
        duals[rows] *= 1 - _RELAXATION
        duals[rows] += moved
        return transposed @ duals[rows]

    while True:
        loss = costs @ np.maximum(1 - matrix @ weights, 0) ** 2
        objective = float(loss + weights**2 @ (0.5 / multiplicity.clip(1)))
        feasible = duals.clip(0)
        bound = feasible @ (1 - feasible / costs / 4) - (feasible @ matrix) ** 2 @ multiplicity / 2
        gap = float(np.clip(1 - bound / objective, 0, 1)) if objective else 0.0
        if stopping.ends(gap <= tolerance):
            return weights, objective, gap
        runtime.step("SVM iterations", stopping.iterations)
        duals[abs(duals) < 1e-100] = 0  # denormal numbers are very slow
        old_weights, old_duals = weights.copy(), duals.copy()
        shrinkage = _RELAXATION / (1 + steps / costs / 2)
        for _ in range(_STEPS_PER_ITERATION):
            move = (multiplicity * sums - weights) / (multiplicity * stiffness + 1)
            weights, ahead = weights + _RELAXATION * move, weights + 2 * move
            sums = reduce(np.add, map_on_cores(step_duals, parts))
        # The side that moved further gets longer steps, by less and less so that they settle.
        primal, dual = stiffness @ (weights - old_weights) ** 2, (duals - old_duals) ** 2 / steps
        factor = np.clip((dual.sum() / primal) ** 0.25, *_REBALANCING) if primal else 1
        factor **= stopping.iterations**-0.5
        steps, stiffness = steps * factor, stiffness * factor
