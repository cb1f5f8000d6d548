"""Fractional covers: the least Σx that gives every row a sum of at least 1."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from scipy import sparse

from ppi.domains.arrays import Floats, Ints, Mask, distinct
from ppi.domains.methods.lp.proof import DECIMALS
from ppi.domains.network.rows import fingerprints
from ppi_solvers.errors import UnsolvedError
from ppi_solvers.program import LinearProgram
from ppi_solvers.zero_one.optimum import Optimum, ProvedAnswer, answer_from
from ppi_solvers.zero_one.parts import is_large
from ppi_solvers.zero_one.session import Session

# In entries of the matrix. Samples are solved side by side, as blocks of one program.
_STACK_SIZE = 600_000
# Samples of fewer entries are quicker by simplex, however many there are.
_SMALL_SAMPLE = 3_000
# So many stacks are drawn at a time, and shared among the cores.
_STACKS_AT_ONCE = 20
# Covering a row costs at most 1, so no optimum pays more to leave it uncovered.
_UNCOVERED_PENALTY = 2.0


def mean_cover(
    matrix: sparse.csr_array, samples: Iterator[Mask], count: int, session: Session
) -> tuple[ProvedAnswer, int]:
    """The mean of the least-norm covers of samples of the rows, and how many there was time for."""
    row_of, examples = distinct(fingerprints(matrix))
    column_of, matrix = _merged_columns(matrix[examples])
    multiplicity = np.bincount(column_of).astype(float)
    stack_size = max(_STACK_SIZE // matrix.nnz, 1)
    kept_rows = (np.bincount(row_of, sample) > 0 for sample in samples)
    stacks = iter(lambda: list(islice(kept_rows, stack_size)), [])
    cover = partial(_total_cover, matrix, multiplicity, session.for_one_thread())
    total, solved = ProvedAnswer(np.zeros(matrix.shape[1]), 0.0, 0.0, True, True), 0
    while wave := list(islice(stacks, _STACKS_AT_ONCE)):
        stage = f"Samples {solved + 1} to {solved + sum(map(len, wave))} of {count}"
        for stack, found in zip(wave, session.map(stage, cover, wave), strict=True):
            if found:
                total, solved = total + found, solved + len(stack)
        if session.expired():
            break
    if not solved:
        raise UnsolvedError("Time ran out before any sample was solved.")
    mean = total.scaled(1 / solved)
    values = (mean.values / multiplicity)[column_of].round(DECIMALS)
    return replace(mean, values=values, least_norm=mean.least_norm and solved == count), solved


def _total_cover(
    matrix: sparse.csr_array, multiplicity: Floats, session: Session, stack: list[Mask]
) -> ProvedAnswer | None:
    """The sum of the samples' covers, or None if time ran out."""
    if session.expired():
        return None
    # A row of one column forces it, which covers most other rows too.
    alone = np.diff(matrix.indptr) == 1
    forced, left = np.zeros((len(stack), matrix.shape[1])), []
    for ones, kept in zip(forced, stack, strict=True):
        ones[matrix.indices[matrix.indptr[:-1][kept & alone]]] = 1
        left.append(matrix[kept & (matrix @ ones == 0)])
    together = left[0] if len(left) == 1 else sparse.block_diag(left, format="csr")
    try:
        found = _cover(together, multiplicity, len(stack), session)
    except UnsolvedError:
        return None
    if not found.converged and session.expired():
        return None
    values = (forced + found.values.reshape(forced.shape)).sum(axis=0)
    return replace(
        found, values=values, objective=float(values.sum()), bound=found.bound + forced.sum()
    )


def _merged_columns(matrix: sparse.csr_array) -> tuple[Ints, sparse.csr_array]:
    column_of, examples = distinct(fingerprints(matrix.T))
    return column_of, matrix[:, examples]


def _cover(
    matrix: sparse.csr_array, multiplicity: Floats, samples: int, session: Session
) -> ProvedAnswer:
    multiplicity = np.tile(multiplicity, samples)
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
    if is_large(merged) and merged.nnz > _SMALL_SAMPLE * samples:
        from ppi_solvers.zero_one.large import solve_large  # numba is slow to import

        # PDHG needs only a few hundred steps for a cover: less than presolve and simplex take.
        found = answer_from(program, solve_large(program, session), 1 / sizes, session)
    else:
        found = Optimum(program, session).of_least_norm(1 / sizes)
    values = (found.values / sizes)[column_of] * multiplicity
    if not found.optimal:
        # A row that was left short is made up by all its columns alike.
        shares = np.maximum(1 - matrix @ values, 0) / np.diff(matrix.indptr)
        values = np.minimum(values + (sparse.diags_array(shares) @ matrix).max(axis=0).toarray(), 1)
    return replace(found, values=values)
