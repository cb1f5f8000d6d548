"""Fractional covers: the least Σx that gives every row a sum of at least 1."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse

from ppi.domains.arrays import Floats, Ints, Mask, distinct
from ppi.domains.methods.lp.running import DECIMALS
from ppi.domains.network.rows import fingerprints
from ppi_solvers.program import LinearProgram
from ppi_solvers.solver import Solver
from ppi_solvers.zero_one.optimum import Optimum, ProvedAnswer, UnsolvedError, answer_from
from ppi_solvers.zero_one.parts import is_large

# In entries of the matrix. Samples are solved side by side, as blocks of one program.
_STACK_SIZE = 600_000
# Samples of fewer entries are quicker by simplex, however many there are.
SMALL_SAMPLE = 3_000
# Covering a row costs at most 1, so no optimum pays more to leave it uncovered.
_UNCOVERED_PENALTY = 2.0


def mean_cover(
    matrix: sparse.csr_array, sample: Callable[[int], Mask], count: int, solver: Solver
) -> tuple[ProvedAnswer, int]:
    """The mean of the least-norm covers of samples of the rows, and how many there was time for."""
    row_of, examples = distinct(fingerprints(matrix))
    column_of, matrix = _merged_columns(matrix[examples])
    multiplicity, alone = np.bincount(column_of).astype(float), np.diff(matrix.indptr) == 1

    def cover(stack: range) -> tuple[ProvedAnswer, int] | None:
        """The sum of these samples' covers and their number, unless time runs out."""
        if solver.expired():
            return None
        # A row of one column forces it, which covers most other rows too.
        forced, left = np.zeros((len(stack), matrix.shape[1])), []
        for ones, number in zip(forced, stack, strict=True):
            kept = np.bincount(row_of, sample(number)) > 0
            ones[matrix.indices[matrix.indptr[:-1][kept & alone]]] = 1
            left.append(matrix[kept & (matrix @ ones == 0)])
        try:
            found = _cover(left, multiplicity, solver.for_item())
        except UnsolvedError:
            return None
        if not found.converged and solver.expired():
            return None
        values = (forced + found.values.reshape(forced.shape)).sum(axis=0)
        return replace(found, values=values, bound=found.bound + forced.sum()), len(stack)

    size = max(_STACK_SIZE // matrix.nnz, 1)
    stacks = [range(count)[start : start + size] for start in range(0, count, size)]
    total, bound, solved, optimal, unique = np.zeros(matrix.shape[1]), 0.0, 0, True, True
    for found, samples in filter(None, solver.map("Solving samples", cover, stacks)):
        total, bound, solved = total + found.values, bound + found.bound, solved + samples
        optimal, unique = optimal and found.optimal, unique and found.least_norm
    if not solved:
        raise UnsolvedError
    values = (total / solved / multiplicity)[column_of].round(DECIMALS)
    unique = unique and solved == count
    return ProvedAnswer(values, total.sum() / solved, bound / solved, optimal, unique), solved


def _merged_columns(matrix: sparse.csr_array) -> tuple[Ints, sparse.csr_array]:
    column_of, examples = distinct(fingerprints(matrix.T))
    return column_of, matrix[:, examples]


def _cover(samples: list[sparse.csr_array], multiplicity: Floats, solver: Solver) -> ProvedAnswer:
    matrix = sparse.block_diag(samples, format="csr")
    multiplicity = np.tile(multiplicity, len(samples))
    # In a sample many more columns are alike than in the whole network.
    column_of, merged = _merged_columns(matrix)
    sizes = np.bincount(column_of, multiplicity)
    row_ones, column_ones = np.ones(merged.shape[0]), np.ones(merged.shape[1])
    program = LinearProgram(
        cost=column_ones,
        lower=0 * column_ones,
        upper=column_ones,
        matrix=merged,
        target=row_ones,
        dual_lower=0 * row_ones,
        dual_upper=_UNCOVERED_PENALTY * row_ones,
    )
    if is_large(merged) and merged.nnz > SMALL_SAMPLE * len(samples):
        from ppi_solvers.zero_one.large import solve_large  # numba is slow to import

        # PDHG needs only a few hundred steps for a cover: less than presolve and simplex take.
        found = answer_from(program, solve_large(solver, program), 1 / sizes, solver)
    else:
        found = Optimum(program, solver).of_least_norm(1 / sizes)
    values = (found.values / sizes)[column_of] * multiplicity
    if not found.optimal:
        # A row that was left short is made up by all its columns alike.
        shares = np.maximum(1 - matrix @ values, 0) / np.diff(matrix.indptr)
        values = np.minimum(values + (sparse.diags_array(shares) @ matrix).max(axis=0).toarray(), 1)
    return replace(found, values=values)
