"""The one type of solution, and the check that every solver's answer must pass."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ppi_solvers.arrays import Floats
from ppi_solvers.program import LinearProgram

# Relative. CBC reports eight digits, so nothing much finer can be checked.
TOLERANCE = 1e-6


class SolverError(Exception):
    """A solver failed, or gave an answer that did not pass the check."""


class Status(StrEnum):
    OPTIMAL = "optimal"
    STOPPED = "stopped"  # by the time limit
    NO_OPTIMUM = "infeasible or unbounded"  # not every solver says which


@dataclass(frozen=True)
class Solution:
    """Once checked, `values` and `duals` are feasible or None, and bracket the optimum."""

    status: Status
    values: Floats | None = None
    duals: Floats | None = None
    objective: float = np.inf
    bound: float = -np.inf


def checked(program: LinearProgram, claim: Solution, solver: str) -> Solution:
    """A solver's claim, with what is infeasible left out and both objectives recomputed."""
    if claim.status is Status.NO_OPTIMUM:
        return Solution(claim.status)
    objective, bound = np.inf, -np.inf
    if (values := _within(claim.values, program.lower, program.upper)) is not None:
        objective = program.objective(values, _tolerance(program.target, values))
    if (duals := _within(claim.duals, program.dual_lower, program.dual_upper)) is not None:
        bound = program.bound(duals, _tolerance(program.cost, duals))
    values, duals = values if objective < np.inf else None, duals if bound > -np.inf else None
    if claim.status is Status.OPTIMAL and objective - bound > _rounding(program, values, duals):
        raise SolverError(
            f"Solver {solver} called an answer optimal that is not: its objective"
            f" is {objective:.9g} and its duals prove {bound:.9g}."
        )
    return Solution(claim.status, values, duals, objective, bound)


def solved_without_entries(program: LinearProgram) -> Solution:
    """Solvers differ on an empty matrix, where each row and column just goes to its better end."""
    values = _better_end(-program.cost, program.lower, program.upper)
    duals = _better_end(program.target, program.dual_lower, program.dual_upper)
    if not (np.isfinite(values).all() and np.isfinite(duals).all()):
        return Solution(Status.NO_OPTIMUM)
    return Solution(Status.OPTIMAL, values, duals, program.objective(values), program.bound(duals))


def _better_end(pull: Floats, lower: Floats, upper: Floats) -> Floats:
    return np.select([pull > 0, pull < 0], [upper, lower], np.clip(0.0, lower, upper))


def _rounding(program: LinearProgram, values: Floats | None, duals: Floats | None) -> float:
    """The duality gap that rounding in the terms that make it up would explain."""
    if values is None or duals is None:
        return 0.0
    sizes = np.nan_to_num(np.abs([values, program.lower, program.upper]), posinf=0).max(axis=0)
    return TOLERANCE * (1 + (np.abs(program.cost) + np.abs(duals) @ abs(program.matrix)) @ sizes)


def _within(point: Floats | None, lower: Floats, upper: Floats) -> Floats | None:
    if point is None or not np.isfinite(point).all():
        return None
    return np.clip(point, lower, upper)


def _tolerance(*sizes: Floats) -> float:
    return TOLERANCE * max(np.abs(size).max(initial=1) for size in sizes)
