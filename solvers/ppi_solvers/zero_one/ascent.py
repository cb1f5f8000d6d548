"""The least norm on a large face, by accelerated ascent in its dual.

A step is two sparse products, and takes only the rows that are nearly met, which are few. The
steps soon find those rows, but crawl where they leave a thin slab between them. An interior point
method does not mind that, so it takes over as soon as it is likely to be the quicker.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from ppi_solvers.arrays import Floats, Mask
from ppi_solvers.program import LinearProgram
from ppi_solvers.solver import Solver
from ppi_solvers.zero_one.loops import Side, StepShares, ascent_steps, by_length

FIRST_STEPS, _MOST_STEPS = 40, 300
# After so many steps the nearly binding rows are known, and what else could finish is weighed.
STEPS_TO_SETTLE = 1_500
# Factors fill in along cycles of rows and columns. Up to so many, a trial factorisation tells how
# much. Beyond, the steps get this many for each row.
_MOST_CYCLES_TRIED, _STEPS_PER_ROW = 25_000, 15
# PIQP's cost in steps, over a factorisation's operations for each entry of the matrix.
FACTORISATIONS = 15
# With full momentum, steps are stable up to 4/3 of the inverse curvature.
_STEP_SIZE = 1.3
# A row is taken in with this much room left.
_NEARLY_BINDING = 1e-2
# How far a row may be from where the optimum has it: the aim, and the most if rounding prevents it.
_EXACT, _ACCEPTED = 1e-12, 1e-9


def least_norm(
    face: LinearProgram, weights: Floats, likely: Mask, solver: Solver
) -> tuple[Floats | None, Mask]:
    """The point of least `weights @ x**2` unless that takes too long, and the rows that matter.

    The `likely` rows are taken in from the start. No weight may be 0.
    """
    duals, ahead = state = np.zeros((2, len(face.target)))
    shares = StepShares(len(duals))
    included = binding = likely
    age, count, done = 0, FIRST_STEPS, 0
    most_steps = enough_steps = math.inf
    steps = _stepper(face, weights, included, state, shares)
    while done < most_steps and not solver.expired():
        values, age = steps(age, count)
        done, count = done + count, min(2 * count, _MOST_STEPS)
        shortfalls = face.shortfalls(values)
        errors = np.abs(np.clip(shortfalls, face.dual_lower - duals, face.dual_upper - duals))
        if errors.max() <= _ACCEPTED:
            most_steps, enough_steps = math.inf, min(enough_steps, 1.5 * done)
            if errors.max() <= _EXACT or done > enough_steps:
                return values, binding
        binding = (duals != 0) | (ahead != 0) | (errors > 0) | (abs(shortfalls) < _NEARLY_BINDING)
        if errors[~included].max(initial=0) > _EXACT:
            included, steps = binding, _stepper(face, weights, binding, state, shares)
        if most_steps == math.inf and errors.max() > _ACCEPTED and done >= STEPS_TO_SETTLE:
            most_steps = _worth_of_factorising(face.matrix[binding])
    return None, binding


def _worth_of_factorising(matrix: sparse.csr_array) -> float:
    """In steps: about what an interior point method would cost on these rows."""
    rows, columns = matrix.shape
    if matrix.nnz - rows - columns > _MOST_CYCLES_TRIED:
        return _STEPS_PER_ROW * rows
    blocks = [[sparse.eye_array(columns), matrix.T], [matrix, -sparse.eye_array(rows)]]
    system = sparse.block_array(blocks, format="csc")
    factor = splu(system, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).L
    return FACTORISATIONS * float(np.square(np.diff(factor.indptr), dtype=float).sum() / matrix.nnz)


def _stepper(
    face: LinearProgram, weights: Floats, included: Mask, state: Floats, shares: StepShares
) -> Callable[[int, int], tuple[Floats, int]]:
    """A function that moves the included rows' duals in place, and gives the values they imply."""
    duals, ahead = state
    taken = np.flatnonzero(included)
    part, row_order, column_order = by_length(face.of_rows(taken))
    taken, softness = taken[row_order], 1 / weights[column_order]
    matrix, transposed = part.matrix, part.matrix.T.tocsr()
    rows = Side.of(matrix, part.target, part.dual_lower, part.dual_upper, np.empty(len(taken)))
    columns = Side.of(transposed, part.cost, part.lower, part.upper, softness)

    def steps(age: int, count: int) -> tuple[Floats, int]:
        own, own_ahead, values = duals[taken], ahead[taken], face.lower.copy()
        share = shares.of(taken)
        rows.step_size[:] = _STEP_SIZE * share / (matrix @ (transposed @ share * softness))
        age = ascent_steps(columns, rows, own, own_ahead, age, count)
        shares.record(taken, own - duals[taken])
        duals[taken], ahead[taken] = own, own_ahead
        values[column_order] = np.clip(transposed @ own * softness, part.lower, part.upper)
        return values, age

    return steps
