"""HiGHS, through highspy."""

import math
import time
from collections.abc import Callable
from typing import Any

import highspy
import numpy as np

from ppi_solvers.solution import Solution, SolverError, Status
from ppi_solvers.standard_form import StandardForm

_STATUSES = {
    highspy.HighsModelStatus.kOptimal: Status.OPTIMAL,
    highspy.HighsModelStatus.kInterrupt: Status.STOPPED,
    highspy.HighsModelStatus.kInfeasible: Status.NO_OPTIMUM,
    highspy.HighsModelStatus.kUnbounded: Status.NO_OPTIMUM,
    highspy.HighsModelStatus.kUnboundedOrInfeasible: Status.NO_OPTIMUM,
}
_OPTIONS = {
    "output_flag": False,
    "threads": 1,
    "solver": "simplex",
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}
# Simplex is quickest until its basis fills in; then the interior point method is, many times over.
SIMPLEX_SECONDS = 2.0
# In entries of the matrix. Up to here, presolve and listening for an interrupt cost more than
# simplex does, unless there are columns without a lower bound to remove.
SMALL = 12_000


def solve(form: StandardForm, expired: Callable[[], bool]) -> Solution:
    highs: Any = highspy.Highs()
    small = form.matrix.nnz <= SMALL and np.isfinite(form.lower).all()
    for name, value in {**_OPTIONS, "presolve": "off" if small else "choose"}.items():
        highs.setOptionValue(name, value)
    entries = form.matrix.nnz, form.matrix.indptr, form.matrix.indices, form.matrix.data
    most = np.where(form.equal, form.target, np.inf)
    columns_added = highs.addCols(len(form.cost), form.cost, form.lower, form.upper, 0, [], [], [])
    rows_added = highs.addRows(len(form.target), form.target, most, *entries)
    if highspy.HighsStatus.kError in (columns_added, rows_added):
        raise SolverError("HiGHS refused the program.")
    patience = time.thread_time() + SIMPLEX_SECONDS

    def poll(_kind: Any, _message: Any, _progress: Any, request: Any, _data: Any) -> None:
        request.user_interrupt = expired() or time.thread_time() > patience

    if not small:
        highs.setCallback(poll, None)
        highs.startCallback(highspy.cb.HighsCallbackType.kCallbackSimplexInterrupt)
        highs.startCallback(highspy.cb.HighsCallbackType.kCallbackIpmInterrupt)
    highs.run()
    if highs.getModelStatus() == highspy.HighsModelStatus.kInterrupt and not expired():
        patience = math.inf
        highs.clearSolver()
        highs.setOptionValue("solver", "ipx")
        highs.run()

    status, point = highs.getModelStatus(), highs.getSolution()
    if status not in _STATUSES:
        raise SolverError(f"HiGHS gave no answer ({highs.modelStatusToString(status)}).")
    values = np.array(point.col_value) if point.value_valid else None
    duals = np.array(point.row_dual) if point.dual_valid else None
    return Solution(_STATUSES[status], values, duals)
