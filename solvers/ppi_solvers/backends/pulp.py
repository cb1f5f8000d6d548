"""CBC, GLPK and whatever else PuLP drives. Written for both PuLP 3.3 and PuLP 4."""

import math
import time
from typing import Any

import numpy as np
import pulp

from ppi_solvers.solution import Solution, SolverError, Status
from ppi_solvers.standard_form import StandardForm

_STATUSES = {1: Status.OPTIMAL, **dict.fromkeys([-1, -2, -3], Status.NO_OPTIMUM)}
_OPTIONS = {"COIN_CMD": ["primalTolerance 1e-9", "dualTolerance 1e-9"]}


def solve(form: StandardForm, deadline: float, pulp_name: str) -> Solution:
    problem, variables = _as_problem(form)
    settings: dict[str, Any] = {"msg": False, "mip": False}
    if pulp_name in _OPTIONS:
        settings["options"] = _OPTIONS[pulp_name]
    if math.isfinite(deadline):
        settings["timeLimit"] = max(math.ceil(deadline - time.monotonic()), 1)
    outcome = problem.solve(pulp.getSolver(pulp_name, **settings))
    code = int(getattr(outcome, "status", outcome))  # PuLP 4 wraps the code in statistics

    # PuLP has called a point optimal that a time limit left infeasible, so the clock decides.
    status = Status.STOPPED if time.monotonic() >= deadline else _STATUSES.get(code)
    if status is None:
        raise SolverError(f"it gave no answer (status {code})")
    # A column in no row and with no cost gets no value, and may take any.
    values = np.array([variable.varValue or 0.0 for variable in variables])
    duals = [constraint.pi for constraint in problem.constraints()]
    return Solution(status, values, None if None in duals else np.array(duals))


def _as_problem(form: StandardForm) -> tuple[Any, list[Any]]:
    problem = pulp.LpProblem("program", pulp.LpMinimize)
    bounds = zip(form.lower.tolist(), form.upper.tolist(), strict=True)
    variables = [
        problem.add_variable(f"x{column}", _finite(lower), _finite(upper))
        for column, (lower, upper) in enumerate(bounds)
    ]
    problem += _linear(variables, form.cost.tolist())
    starts, columns = form.matrix.indptr.tolist(), form.matrix.indices.tolist()
    entries = form.matrix.data.tolist()
    for row, target in enumerate(form.target.tolist()):
        span = slice(starts[row], starts[row + 1])
        total = _linear([variables[column] for column in columns[span]], entries[span])
        problem.addConstraint(total == target if form.equal[row] else total >= target, f"r{row}")
    return problem, variables


def _linear(variables: list[Any], coefficients: list[float]) -> Any:
    # lpDot does the same in both versions, but builds an expression for each term.
    build = getattr(pulp.LpAffineExpression, "from_list", pulp.LpAffineExpression)
    return build(list(zip(variables, coefficients, strict=True)))


def _finite(bound: float) -> float | None:
    return bound if math.isfinite(bound) else None
