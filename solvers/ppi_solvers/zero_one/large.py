"""Blocks too large for simplex as they stand.

PDHG nearly always reaches an optimum. Where it stalls, most rows and columns are decided within a
small box around its values and duals, and simplex solves the rest. The box grows until that answer
is optimal for the whole.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ppi_solvers.program import LinearProgram
from ppi_solvers.solver import Solver
from ppi_solvers.zero_one.parts import Point, solve_directly, starting_point
from ppi_solvers.zero_one.pdhg import Iterate, assess, iterates
from ppi_solvers.zero_one.presolve import Presolve

# PDHG's point is exact with an error under the first, or with two in a row under the second.
EXACT, ROUNDING = 1e-12, 1e-10
# Simplex takes over after this many rounds, unless the last few have cut the error to this share.
_MOST_ROUNDS, _ROUNDS_COMPARED, FAST = 30, 3, 0.02
# It is not tried if more rows than this rest on their kinks, unless no gap is allowed.
MOST_BINDING_ROWS = 60_000
# The first box has this much room for values and for duals, beyond their last rounds' moves.
_VALUE_ROOM, _DUAL_ROOM, _GROWTH = 1e-4, 0.1, 4
# The error that a solver's rounding explains.
_SOLVERS_ROUNDING = 1e-8
_ENDS = "lower", "upper", "dual_lower", "dual_upper"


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
            if count >= _MOST_ROUNDS and not (too_large or finishing or boxes_tried):
                boxes_tried = True
                if optimum := _solve_in_boxes(program, recent[0], latest, solver.for_exact_step()):
                    self.best = optimum
                    return


def _solve_in_boxes(
    program: LinearProgram, earlier: Iterate, centre: Iterate, solver: Solver
) -> Point | None:
    value_radii = _VALUE_ROOM + _GROWTH * np.abs(centre.values - earlier.values)
    dual_radii = _DUAL_ROOM + _GROWTH * np.abs(centre.duals - earlier.duals)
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
        values, duals = presolve.restored(found.values, found.duals)
        error = assess(program, values, duals, program.shortfalls(values))[0].error
        is_whole = all(np.array_equal(getattr(box, end), getattr(program, end)) for end in _ENDS)
        if found.exact and (error <= _SOLVERS_ROUNDING or is_whole):
            return Point(values, duals, exact=True)
        value_radii, dual_radii = _GROWTH * value_radii, _GROWTH * dual_radii
    return None
