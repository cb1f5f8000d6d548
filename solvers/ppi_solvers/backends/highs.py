"""HiGHS, through highspy."""

import math
import time
from typing import Any

import highspy
import numpy as np

from ppi_solvers.deadline import Deadline
from ppi_solvers.errors import SolverError
from ppi_solvers.solution import Status
from ppi_solvers.standard_form import Answer, StandardForm

_STATUSES = {
    highspy.HighsModelStatus.kOptimal: Status.OPTIMAL,
    highspy.HighsModelStatus.kTimeLimit: Status.STOPPED,
    highspy.HighsModelStatus.kInterrupt: Status.STOPPED,
    highspy.HighsModelStatus.kInfeasible: Status.NO_OPTIMUM,
    highspy.HighsModelStatus.kUnbounded: Status.NO_OPTIMUM,
    highspy.HighsModelStatus.kUnboundedOrInfeasible: Status.NO_OPTIMUM,
}
_OPTIONS = {
    "output_flag": False,
    "threads": 1,
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}
# Simplex is quickest until its basis fills in; then the interior point method is, many times over.
_SIMPLEX_SECONDS = 2.0
# In entries of the matrix, and a few hundredths of a second.
_SMALL, _FEW_ITERATIONS = 12_000, 3_000


def solve(form: StandardForm, deadline: Deadline) -> Answer:
    highs: Any = highspy.Highs()
    _set(highs, **_OPTIONS, time_limit=max(deadline.seconds_left(), 0.0))
    row_count, column_count = form.matrix.shape
    passed = highs.passModel(
        column_count,
        row_count,
        form.matrix.nnz,
        highspy.MatrixFormat.kRowwise,
        highspy.ObjSense.kMinimize,
        0.0,
        form.cost,
        form.lower,
        form.upper,
        form.target,
        np.where(form.equal, form.target, np.inf),
        form.matrix.indptr,
        form.matrix.indices,
        form.matrix.data,
        np.zeros(column_count, np.int32),  # no column is an integer
    )
    _require(passed, "the program")

    # Presolve pays even on a small program if it has columns without a lower bound to remove.
    small = form.matrix.nnz <= _SMALL and np.isfinite(form.lower).all()
    if not (small and _solved_at_once(highs)):
        _run(highs, "simplex", deadline, _SIMPLEX_SECONDS)
    if highs.getModelStatus() == highspy.HighsModelStatus.kInterrupt and not deadline.expired():
        highs.clearSolver()
        _run(highs, "ipx", deadline, math.inf)

    status, point = highs.getModelStatus(), highs.getSolution()
    return Answer(
        _STATUSES.get(status),
        np.array(point.col_value) if point.value_valid else None,
        np.array(point.row_dual) if point.dual_valid else None,
        highs.modelStatusToString(status),
    )


def _solved_at_once(highs: Any) -> bool:
    """On a small program, presolve and listening for an interrupt cost more than simplex does."""
    _set(highs, solver="simplex", presolve="off", simplex_iteration_limit=_FEW_ITERATIONS)
    highs.run()
    if highs.getModelStatus() == highspy.HighsModelStatus.kOptimal:
        return True
    highs.clearSolver()
    _set(highs, presolve="choose", simplex_iteration_limit=highspy.kHighsIInf)
    return False


def _run(highs: Any, method: str, deadline: Deadline, processor_seconds: float) -> None:
    patience = time.thread_time() + processor_seconds

    def poll(_kind: Any, _message: Any, _progress: Any, request: Any, _data: Any) -> None:
        request.user_interrupt = deadline.cancelled() or time.thread_time() > patience

    _set(highs, solver=method)
    highs.setCallback(poll, None)
    highs.startCallback(highspy.cb.HighsCallbackType.kCallbackSimplexInterrupt)
    highs.startCallback(highspy.cb.HighsCallbackType.kCallbackIpmInterrupt)
    highs.run()


def _set(highs: Any, **options: object) -> None:
    for name, value in options.items():
        _require(highs.setOptionValue(name, value), f"the option {name}")


def _require(outcome: highspy.HighsStatus, subject: str) -> None:
    """HiGHS returns its errors instead of raising them."""
    if outcome == highspy.HighsStatus.kError:
        raise SolverError(f"HiGHS refused {subject}.")
