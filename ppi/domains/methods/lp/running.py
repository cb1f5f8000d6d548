"""Running a method's program within its limits, and reporting what is proved of the answer."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ppi.core.blas import one_blas_thread
from ppi.core.errors import ComputationError, LimitError, StateError
from ppi.core.runtime import Runtime, core_count
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.lp.options import SolverOptions
from ppi.domains.methods.stopping import OUT_OF_TIME
from ppi.domains.model.prediction import to_probability
from ppi.domains.network.problem import Problem
from ppi_solvers.solution import SolverError
from ppi_solvers.solver import Solver
from ppi_solvers.zero_one.optimum import ProvedAnswer, UnsolvedError

# Rough peak bytes of a solve, taken from human and from dense simulated networks.
_BYTES_PER_ENTRY, _BYTES_PER_ROW = 70, 250
# The relative gap that rounding in a solver can explain.
_ROUNDING = 1e-6
# Rates that differ by rounding alone become equal, so that no solver decides their ranks.
DECIMALS = 11
# A relative gap this wide says nothing of use.
_NO_PROOF = 0.5
_CAUSES = {
    "time limit": "stopped at the time limit",
    "gap": "the program is too large to solve exactly, and was left at a gap",
    "least norm": "the least-norm step failed or took too long",
}


@contextmanager
def open_solver(options: SolverOptions, runtime: Runtime) -> Iterator[Solver]:
    """The time limit starts here. No other solver is ever tried in place of the one asked for."""
    if not (backend := options.backend()).installed():
        raise StateError(
            f"Solver {backend.name!r} is not installed. "
            f"Put the program {backend.program} on the PATH ({backend.packages})."
        )
    deadline = time.monotonic() + (options.time_limit or math.inf)
    limits = backend, deadline, runtime.cancelled.is_set, options.gap
    try:
        with one_blas_thread(), Solver(*limits, core_count(), runtime.step) as solver:
            yield solver
    except UnsolvedError as error:
        raise LimitError(OUT_OF_TIME) from error
    except SolverError as error:
        raise ComputationError(str(error)) from error
    finally:
        if runtime.cancelled.is_set():  # which ended the solve as the time limit does
            runtime.step("Cancelled")


def check_program_fits(matrix: csr_array, runtime: Runtime) -> None:
    """Rows that fit may still leave no room for the copies that a program and its solve make."""
    needed = matrix.nnz * _BYTES_PER_ENTRY + matrix.shape[0] * _BYTES_PER_ROW
    if needed > runtime.memory_limit:
        raise LimitError(
            f"The linear program of this network would need about {needed / 1e9:.3g} GB, and the "
            f"memory limit is {runtime.memory_limit / 1e9:.3g} GB. Leave out the commonest "
            "domains, or use a method without a linear program, such as association."
        )


def as_ranking(answer: ProvedAnswer, solver: Solver, **more: object) -> Fit:
    """With the answer's values as scores, and its proof and `more` as the summary."""
    # No method's objective can be negative.
    bound = float(np.clip(answer.bound, 0, answer.objective))
    gap = float(answer.objective - bound)
    if answer.optimal and gap > _ROUNDING * max(answer.objective, 10):
        raise ComputationError(
            f"The answer of solver {solver.backend.name} failed its proof: its "
            f"objective is {answer.objective:.9g} and the bound is {bound:.9g}."
        )
    share = gap / answer.objective if gap > 1e-9 else 0.0
    cause = "time limit" if solver.expired() else "least norm" if answer.optimal else "gap"
    summary = {
        "stopped": "optimal" if answer.converged else cause,
        "optimal": bool(answer.optimal),
        "least_norm": bool(answer.converged),
        "bound": bound,
        "gap": share,
        "solvers_used": sorted(solver.used),
        "notes": [] if answer.converged else [f"Not converged: {_CAUSES[cause]}. {_proof(share)}"],
    }
    return Fit(
        probability=None,
        score=answer.values,
        objective=answer.objective,
        converged=answer.converged,
        summary=summary | more,
    )


def _proof(gap: float) -> str:
    if gap >= _NO_PROOF:
        return "The result may be far from the optimum."
    if gap <= _ROUNDING:
        return "The result is an optimum, but other values may be as good."
    return (
        f"The objective is proved within {100 * gap:.2g}% of the optimum, "
        "and other values may be as good."
    )


def as_fit(
    answer: ProvedAnswer, problem: Problem, solver: Solver, threshold: float | None = None
) -> Fit:
    """Given that the values are the total rates of the problem's columns."""
    probability = to_probability(np.round(problem.share_out(answer.values), DECIMALS))
    ranking = as_ranking(answer, solver)
    return replace(ranking, probability=probability, score=probability, threshold=threshold)
