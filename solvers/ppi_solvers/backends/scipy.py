"""scipy.optimize.linprog."""

import time

import numpy as np
from scipy.optimize import linprog

from ppi_solvers.solution import Solution, SolverError, Status
from ppi_solvers.standard_form import StandardForm

_STATUSES = {0: Status.OPTIMAL, 1: Status.STOPPED, 2: Status.NO_OPTIMUM, 3: Status.NO_OPTIMUM}


def solve(form: StandardForm, deadline: float) -> Solution:
    equal = form.equal
    found = linprog(
        form.cost,
        A_ub=-form.matrix[~equal],
        b_ub=-form.target[~equal],
        A_eq=form.matrix[equal],
        b_eq=form.target[equal],
        bounds=np.column_stack([form.lower, form.upper]),
        options={
            "time_limit": max(deadline - time.monotonic(), 0.0),
            "primal_feasibility_tolerance": 1e-9,
            "dual_feasibility_tolerance": 1e-9,
        },
    )
    if found.status not in _STATUSES:
        raise SolverError(f"it gave no answer ({found.message})")
    duals = None
    if found.x is not None:
        duals = np.empty(len(equal))
        duals[equal], duals[~equal] = found.eqlin.marginals, -found.ineqlin.marginals
    return Solution(_STATUSES[found.status], found.x, duals)
