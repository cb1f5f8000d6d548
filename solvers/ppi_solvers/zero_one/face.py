"""The least norm among all optima of a program whose matrix is of ones.

One optimal dual tells which constraints all optima share. Most columns follow from those alone,
and a quadratic program settles the rest.
"""

from dataclasses import replace
from itertools import product

import numpy as np

from ppi_solvers.arrays import Floats, Ints, Mask
from ppi_solvers.program import LinearProgram
from ppi_solvers.solver import Solver
from ppi_solvers.zero_one.parts import Point, is_large

# A dual this near a bound is on it.
_DUAL_TOLERANCE = 1e-6
# A solver's point this near a constraint is on it.
_TOUCHING = 1e-7
_ROUNDING = 1e-10
_WORTH_ANOTHER_PASS = 0.97
# A row comes into a large quadratic program with this much room left, as a share of its target.
_NEARLY_BINDING = 2e-3


def least_norm(
    program: LinearProgram, optimum: Point, weights: Floats, solver: Solver
) -> Floats | None:
    """The optimum of least `weights @ x**2`, or None if it was not found."""
    if not optimum.exact:
        return None
    solver = solver.for_exact_step()
    face, known = _optimal_face(program, optimum.duals), optimum.values
    large = is_large(program.matrix) and not _can_move(face, known, weights == 0, solver)
    face, columns, values = _narrowed(_pinned(face, known, weights == 0) if large else face)
    if not len(columns):
        return values
    least, weights, included = None, weights[columns], _likely_rows(face, known[columns])
    if large:
        from ppi_solvers.zero_one import ascent  # numba is slow to import

        solver.used.add("dual ascent")
        least, included = ascent.least_norm(face, weights, included, solver)
    elif not is_large(face.matrix):
        included[:] = True
    if least is None and (least := _by_interior_point(face, included, weights, solver)) is None:
        return None
    values[columns] = least
    return values


def _pinned(face: LinearProgram, known: Floats, columns: Mask) -> LinearProgram:
    """With these columns held where they are at a known point of the face."""
    known = np.clip(known, face.lower, face.upper)
    return replace(
        face,
        lower=np.where(columns, known, face.lower),
        upper=np.where(columns, known, face.upper),
        # Rows that disagree by rounding would make the duals rise for ever, so they give way.
        target=face.target - np.clip(face.shortfalls(known), face.dual_lower, face.dual_upper),
    )


def _by_interior_point(
    face: LinearProgram, included: Mask, weights: Floats, solver: Solver
) -> Floats | None:
    """The rows that are not `included` are added only as they are met."""
    while True:
        if (least := solver.least_norm(face.of_rows(included), weights)) is None:
            return None
        shortfalls = face.shortfalls(least)
        broken = np.abs(np.clip(shortfalls, face.dual_lower, face.dual_upper)) > _ROUNDING
        if (included | ~broken).all():
            return least
        included = included | broken | (np.abs(shortfalls) < _NEARLY_BINDING * np.abs(face.target))


def _likely_rows(face: LinearProgram, known: Floats) -> Mask:
    return (face.dual_upper > 0) | (face.shortfalls(known) < _TOUCHING)


def _can_move(face: LinearProgram, known: Floats, columns: Mask, solver: Solver) -> bool:
    """Whether one of these columns may differ between the face's points.

    The face is convex, so only the directions from a known point count, and only what it touches.
    """
    if not columns.any():
        return False
    face, left, _ = _narrowed(face.of_rows(_likely_rows(face, known)))
    known, columns = known[left], columns[left]
    touched = np.abs(face.shortfalls(known)) < _TOUCHING
    directions = replace(face.of_rows(touched), target=np.zeros(touched.sum()))
    ends = (
        np.where(known - face.lower < _TOUCHING, 0, -np.inf),
        np.where(face.upper - known < _TOUCHING, 0, np.inf),
    )
    for column, sign in product(np.flatnonzero(columns), (1.0, -1.0)):
        one = np.arange(len(known)) == column
        lower, upper = (np.where(one, end.clip(-1, 1), end) for end in ends)
        furthest = solver.solve(replace(directions, cost=sign * one, lower=lower, upper=upper))
        if furthest.bound < -0.5:
            return True
    return False


def _optimal_face(program: LinearProgram, duals: Floats) -> LinearProgram:
    """A program without costs, whose constraints hold at the optima and nowhere else."""
    reduced = program.reduced_costs(duals)
    # Rounding in the duals grows with their size and their number.
    column_tolerance = _DUAL_TOLERANCE * (1 + program.dual_sizes(duals) / 10)
    row_tolerance = _DUAL_TOLERANCE * (1 + np.abs(duals) / 10)
    return LinearProgram(
        cost=np.zeros(len(reduced)),
        lower=np.where(reduced < -column_tolerance, program.upper, program.lower),
        upper=np.where(reduced > column_tolerance, program.lower, program.upper),
        matrix=program.matrix,
        target=program.target,
        dual_lower=np.where(duals > program.dual_lower + row_tolerance, -np.inf, 0),
        dual_upper=np.where(duals < program.dual_upper - row_tolerance, np.inf, 0),
    )


def _narrowed(face: LinearProgram) -> tuple[LinearProgram, Ints, Floats]:
    """The part of a face in which the least norm is still to be found, and that part's columns.

    The values are those of all other columns, which the constraints force or nothing holds up.
    """
    columns, values = np.arange(len(face.cost)), face.lower.copy()
    size = np.inf
    while 0 < face.matrix.nnz < _WORTH_ANOTHER_PASS * size:
        size = face.matrix.nnz
        face = _with_implied_bounds(face)
        at_least = (face.dual_upper > 0) & (face.shortfalls(face.lower) > _ROUNDING)
        free = (at_least @ face.matrix > 0) & (face.upper - face.lower > _ROUNDING)
        highest = np.where(free, face.upper, face.lower)
        at_most = (face.dual_lower < 0) & (face.shortfalls(highest) < -_ROUNDING)
        rows = (at_least | at_most) & (face.matrix @ free > 0)
        values[columns] = face.lower
        face = face.restricted(rows, free, face.lower, np.zeros(len(rows)))
        columns = columns[free]
    return face, columns, values


def _with_implied_bounds(face: LinearProgram) -> LinearProgram:
    excess_room = np.where(face.dual_lower < 0, face.shortfalls(face.lower), np.inf)
    upper = face.lower + _least_room(face, excess_room, face.upper - face.lower)
    shortfall_room = np.where(face.dual_upper > 0, -face.shortfalls(upper), np.inf)
    lower = upper - _least_room(face, shortfall_room, upper - face.lower)
    return replace(face, lower=np.maximum(lower, face.lower), upper=upper)


def _least_room(face: LinearProgram, row_room: Floats, widths: Floats) -> Floats:
    """No column can move further than any of its rows has room for."""
    np.minimum.at(widths, face.matrix.indices, np.repeat(row_room, np.diff(face.matrix.indptr)))
    return np.maximum(widths, 0)
