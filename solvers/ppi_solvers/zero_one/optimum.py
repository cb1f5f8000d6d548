"""Solving a program whose matrix is of ones, with a proof, and choosing among its optima."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from ppi_solvers.arrays import Floats
from ppi_solvers.program import LinearProgram
from ppi_solvers.solver import Solver
from ppi_solvers.zero_one.face import least_norm
from ppi_solvers.zero_one.parts import Part, Point, solve_directly, split
from ppi_solvers.zero_one.presolve import Presolve


class UnsolvedError(Exception):
    """Time ran out while some part of the program still had nothing but its starting values."""


@dataclass(frozen=True, eq=False)
class ProvedAnswer:
    """Feasible values with their objective. No values have an objective under `bound`."""

    values: Floats
    objective: float
    bound: float
    optimal: bool
    least_norm: bool

    @property
    def converged(self) -> bool:
        return self.optimal and self.least_norm

    def scaled(self, factor: float) -> Self:
        values, objective = self.values * factor, self.objective * factor
        return replace(self, values=values, objective=objective, bound=self.bound * factor)


def answer_from(
    program: LinearProgram, point: Point, weights: Floats, solver: Solver
) -> ProvedAnswer:
    """For a program that was solved in one piece: of least `weights @ x**2`, if it was exactly."""
    _require_progress(program, point)
    least = least_norm(program, point, weights, solver)
    values = point.values if least is None else least
    objective, bound = program.objective(values), program.bound(point.duals)
    return ProvedAnswer(values, objective, bound, point.exact, least is not None)


def _require_progress(program: LinearProgram, point: Point) -> None:
    if not point.exact and np.array_equal(point.values, program.lower):
        raise UnsolvedError


class Optimum:
    """The best `values` and `duals` that the solver's limits allow; optimal if `exact`.

    The program's bounds and penalties must be finite. `objective` and `bound` are recomputed from
    it as it was given, so the proof rests on no presolve and no solver.
    """

    def __init__(self, program: LinearProgram, solver: Solver, stage: str = "Solving") -> None:
        self._program, self._solver = program, solver
        solver.report(f"{stage}: presolve", 0, 0)
        self._presolve = Presolve(program, solver)
        offset = self._presolve.program.offset
        self._parts, large = split(self._presolve.program)
        del self._presolve.program  # as large as its parts together
        programs, solve = [part.program for part in self._parts], partial(solve_directly, solver)
        self._points = list(solver.map(f"{stage}: small blocks", solve, programs))
        if large:
            from ppi_solvers.zero_one.large import solve_large  # numba is slow to import

            # With the rest as its offset, a relative gap in this part is one in the whole.
            costs = map(LinearProgram.objective, programs, (point.values for point in self._points))
            whole = replace(large.program, offset=offset + sum(costs))
            self._parts.append(large)
            self._points += solver.map(
                f"{stage}: large blocks", partial(solve_large, solver), [whole]
            )
        for part, point in zip(self._parts, self._points, strict=True):
            _require_progress(part.program, point)
        self.exact = all(point.exact for point in self._points)
        self.values, self.duals = self._joined([None] * len(self._parts))
        self.objective, self.bound = program.objective(self.values), program.bound(self.duals)

    def of_least_norm(self, weights: Floats) -> ProvedAnswer:
        """The optimum of least `weights @ x**2`, in every part that was solved exactly."""
        reduced_weights = weights[self._presolve.columns]

        def choose(solved: tuple[Part, Point]) -> Floats | None:
            part, point = solved
            return least_norm(part.program, point, reduced_weights[part.columns], self._solver)

        # The large part is last, and should start first.
        solved = list(zip(self._parts, self._points, strict=True))
        chosen = list(self._solver.map("Least norm", choose, solved[::-1]))[::-1]
        values, _ = self._joined(chosen)
        unique = all(least is not None for least in chosen)
        return ProvedAnswer(values, self._program.objective(values), self.bound, self.exact, unique)

    def _joined(self, chosen: list[Floats | None]) -> tuple[Floats, Floats]:
        """Values and duals for the whole program, with any values chosen for each part."""
        values, duals = np.empty(len(self._presolve.columns)), np.empty(len(self._presolve.rows))
        for part, point, own in zip(self._parts, self._points, chosen, strict=True):
            values[part.columns] = point.values if own is None else own
            duals[part.rows] = point.duals
        return self._presolve.restored(values, duals)
