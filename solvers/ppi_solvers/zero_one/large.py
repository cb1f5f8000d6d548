"""Blocks too large for simplex as they stand.

PDHG comes near an optimum, and often all the way. Where it is slow to finish, most rows and
columns are decided within a small box around its values and duals, and simplex solves the rest.
If the box holds an optimum in its interior, that answer is optimal for the whole, which the duals
then prove; if not, the box grows where it was in the way.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ppi_solvers.arrays import Floats, Mask
from ppi_solvers.program import LinearProgram
from ppi_solvers.solver import Solver
from ppi_solvers.zero_one.parts import Point, solve_directly, starting_point
from ppi_solvers.zero_one.pdhg import Iterate, iterates
from ppi_solvers.zero_one.presolve import Presolve

# PDHG's point is exact with an error under the first, or with two in a row under the second.
EXACT, ROUNDING = 1e-12, 1e-10
# Simplex takes over some rounds after the gap has shrunk to this share of its first size.
_NEAR, _MOST_ROUNDS = 5e-5, 30
# Its time grows faster than a round's, so it waits one more round for every so many binding rows.
_ROUNDS_NEAR, _ROWS_PER_ROUND, _LEAST_ROUNDS_NEAR = 4, 2_500, 16
# It also waits while the last rounds have cut the error to this share.
FAST = 0.02
# It is not tried if more rows than this rest on their kinks, unless no gap is allowed.
MOST_BINDING_ROWS = 60_000
# The box is as wide as the points have moved in this many rounds, but no narrower than these.
_ROUNDS_COMPARED, _LEAST_VALUE_RADIUS, _LEAST_DUAL_RADIUS = 3, 1e-5, 0.1
# Room for the values costs simplex little, and spares it a second box.
_WIDER_VALUES = 5
# A pull is rounding if it is under this share of the terms that it is the difference of.
_NO_PULL = 6e-8


def solve_large(solver: Solver, program: LinearProgram) -> Point:
    """Exact if simplex can take it; otherwise within the solver's gap, or as time allows."""
    solve = LargeSolve(program, solver)
    for _ in solve.rounds():
        if solve.may_stop and solve.is_within(solver.gap, solve.bound):
            break
    return solve.best


class LargeSolve:
    """`best` has the best values and the best duals so far, with their `objective` and `bound`."""

    def __init__(self, program: LinearProgram, solver: Solver) -> None:
        self._program, self._solver = program, solver
        self.best = starting_point(program)
        self.objective = program.objective(self.best.values)
        self.bound = program.bound(self.best.duals)
        # Whether an exact answer is out of reach, so that one within a gap has to do.
        self.may_stop = False

    def is_within(self, gap: float, bound: float) -> bool:
        return self.objective - bound <= gap * abs(self.objective)

    def rounds(self) -> Iterator[Iterate]:
        """PDHG's points, until `best` is exact or time is up."""
        program, solver = self._program, self._solver
        recent: deque[Iterate] = deque(maxlen=_ROUNDS_COMPARED + 1)
        near, near_rounds = _NEAR * (self.objective - self.bound), 0
        boxes_tried = False
        for count, latest in enumerate(iterates(program, solver)):
            solver.used.add("pdhg")
            before = recent[-1].error if recent else np.inf
            recent.append(latest)
            if latest.objective < self.objective:
                self.objective, self.best.values = latest.objective, latest.values
            if latest.bound > self.bound:
                self.bound, self.best.duals = latest.bound, latest.duals
            if latest.error <= EXACT or max(latest.error, before) <= ROUNDING:
                self.best = Point(latest.values, latest.duals, exact=True)
                yield latest
                return
            too_large = solver.gap > 0 and latest.binding > MOST_BINDING_ROWS
            finishing = latest.error < FAST * recent[0].error
            self.may_stop = ((too_large or boxes_tried) and not finishing) or solver.is_late()
            yield latest
            near_rounds += self.objective - self.bound <= near or count >= _MOST_ROUNDS
            waited = max(_ROUNDS_NEAR + latest.binding // _ROWS_PER_ROUND, _LEAST_ROUNDS_NEAR)
            if near_rounds >= waited and not (too_large or finishing or boxes_tried):
                boxes_tried = True
                if optimum := _solve_in_boxes(program, recent, solver.for_exact_step()):
                    self.best = optimum
                    return


def _solve_in_boxes(program: LinearProgram, recent: deque[Iterate], solver: Solver) -> Point | None:
    earlier, centre = recent[0], recent[-1]
    value_radii = _WIDER_VALUES * _radii(centre.values - earlier.values, _LEAST_VALUE_RADIUS)
    dual_radii = _radii(centre.duals - earlier.duals, _LEAST_DUAL_RADIUS)
    while not solver.expired():
        box = replace(
            program,
            lower=np.maximum(program.lower, centre.values - value_radii),
            upper=np.minimum(program.upper, centre.values + value_radii),
            dual_lower=np.maximum(program.dual_lower, centre.duals - dual_radii),
            dual_upper=np.minimum(program.dual_upper, centre.duals + dual_radii),
        )
        presolve = Presolve(box, solver)
        found = solve_directly(solver, presolve.program)
        point = Point(*presolve.restored(found.values, found.duals), found.exact)
        held_rows = _held_back(
            program.shortfalls(point.values) / (1 + program.matrix @ point.values),
            below=box.dual_lower > program.dual_lower,
            above=box.dual_upper < program.dual_upper,
        )
        held_columns = _held_back(
            -program.reduced_costs(point.duals) / (1 + program.dual_sizes(point.duals)),
            below=box.lower > program.lower,
            above=box.upper < program.upper,
        )
        if point.exact and not (held_rows.any() or held_columns.any()):
            return point
        for radii, held in (value_radii, held_columns), (dual_radii, held_rows):
            radii *= np.where(held, 16, 2 if held.any() else 1)
    return None


def _radii(moves: Floats, least: float) -> Floats:
    typical = np.sqrt(moves @ moves / max(int(np.count_nonzero(moves)), 1))
    return 4 * np.abs(moves) + max(typical, least)


def _held_back(pull: Floats, below: Mask, above: Mask) -> Mask:
    """Where a wall of the box, and not a true bound, is what resists the pull."""
    return ((pull > _NO_PULL) & above) | ((pull < -_NO_PULL) & below)
