"""A linear classifier of weighted examples under the squared hinge loss.

The examples' costs span seven orders of magnitude, which stalls both of liblinear's solvers. The
over-relaxed primal–dual method of Chambolle and Pock, with each example's step in proportion to
about the root of its cost, shares that range between the weights and the duals.
"""

from functools import reduce

import numpy as np
from scipy.sparse import csr_array

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, batches, map_on_cores
from ppi.domains.methods.stopping import Stopping

_STEPS_PER_ITERATION, _RELAXATION = 15, 1.8
# The duals' first steps against the weights', and the least and most that an iteration multiplies
# that by. Tuned on shares of mentha, as was the power of the costs.
_BALANCE, _REBALANCING, _COST_POWER = 2.0, (0.4, 1.2), 0.6
# In entries of the matrix. Parts have a fixed size, so that no sum depends on the number of cores.
PART_SIZE = 1_500_000


def solve(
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
