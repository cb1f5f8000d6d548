"""Cutting a program into independent parts of a size that suits a solver, and solving one."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from ppi_solvers.arrays import Floats, Ints
from ppi_solvers.blocks import find_blocks
from ppi_solvers.program import LinearProgram
from ppi_solvers.solution import SolverError, Status
from ppi_solvers.solver import Solver

# In entries of the matrix. Small blocks share a call, since each costs a solver time to start.
_BATCH_SIZE = 6_000
LARGE_BLOCK = 50_000


@dataclass(frozen=True, eq=False)
class Part:
    """Whole blocks of a program, and where their rows and columns stand in it."""

    program: LinearProgram
    rows: Ints
    columns: Ints


@dataclass(eq=False)
class Point:
    """Feasible values and duals, and whether they are optimal."""

    values: Floats
    duals: Floats
    exact: bool


def split(program: LinearProgram) -> tuple[list[Part], Part | None]:
    """Batches of small blocks, and the large blocks together. No row or column may be empty."""
    if not program.matrix.nnz:
        return [], None
    blocks = find_blocks(program.matrix)
    sizes = np.bincount(blocks.of_row, np.diff(program.matrix.indptr))
    large = sizes > LARGE_BLOCK
    batch = np.where(large, np.inf, np.cumsum(sizes * ~large) // _BATCH_SIZE)
    batch = np.unique(batch, return_inverse=True)[1]
    members = _members(batch[blocks.of_row]), _members(batch[blocks.of_column])
    parts = [
        Part(replace(program.of_rows(rows).of_columns(columns), offset=0), rows, columns)
        for rows, columns in zip(*members, strict=True)
    ]
    return (parts[:-1], parts[-1]) if large.any() else (parts, None)


def is_large(matrix: csr_array) -> bool:
    return matrix.nnz > LARGE_BLOCK


def has_large_block(matrix: csr_array) -> bool:
    if not is_large(matrix):
        return False
    return np.bincount(find_blocks(matrix).of_row, np.diff(matrix.indptr)).max() > LARGE_BLOCK


def _members(labels: Ints) -> list[Ints]:
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def starting_point(program: LinearProgram) -> Point:
    return Point(program.lower, np.clip(0.0, program.dual_lower, program.dual_upper), exact=False)


def solve_directly(solver: Solver, program: LinearProgram) -> Point:
    """In the dual form, where a row's two slopes are one bounded variable that simplex can flip."""
    dual = solver.solve(program.dual())
    if dual.status is Status.NO_OPTIMUM:
        raise SolverError(f"Solver {solver.backend.name} found no optimum where there is one.")
    start = starting_point(program)
    values = start.values if dual.duals is None else dual.duals
    duals = start.duals if dual.values is None else dual.values
    if dual.status is Status.OPTIMAL:
        return Point(values, duals, exact=True)
    values = min(start.values, values, key=program.objective)
    return Point(values, max(start.duals, duals, key=program.bound), exact=False)
