"""The feasible point of least norm, by PIQP's interior point method."""

from typing import Any

import numpy as np
import piqp
from scipy import sparse

from ppi_solvers.arrays import Floats
from ppi_solvers.program import LinearProgram

# Tolerances, and whether to refine each step. Constraints that disagree by rounding need the later.
_ATTEMPTS = ((1e-9, False), (1e-9, True), (1e-8, True), (1e-7, True))
# How far a polished point, and any point, may break a constraint.
_POLISHED, _ACCEPTED = 1e-9, 1e-6
_SAME_NORM = 1e-10
# An interior point ends about this far from a constraint that holds it without force.
_TOUCHING = (2e-5, 1e-6)


def solve(constraints: LinearProgram, weights: Floats) -> Floats | None:
    """Minimise `weights @ x**2`. Costs and finite penalties are ignored. None if that fails."""
    attempts = (_interior_point(constraints, weights, *attempt) for attempt in _ATTEMPTS)
    values = next((found for found in attempts if found is not None), None)
    if values is None:
        return None
    feasible = []
    for distance in _TOUCHING:
        polished = _polished(constraints, weights, values, distance)
        if np.isfinite(constraints.objective(polished, _POLISHED)):
            feasible.append(polished)
            # A greater norm shows that some constraint was held that should have been left free.
            if weights @ (polished**2 - values**2) <= _SAME_NORM:
                break
    if feasible:
        return min(feasible, key=lambda point: weights @ point**2)
    return values if np.isfinite(constraints.objective(values, _ACCEPTED)) else None


def _interior_point(
    constraints: LinearProgram, weights: Floats, tolerance: float, refine: bool
) -> Floats | None:
    at_least, at_most = np.isinf(constraints.dual_upper), np.isinf(constraints.dual_lower)
    equal, one_sided = at_least & at_most, at_least ^ at_most
    solver = _solver(
        weights,
        sparse.csc_matrix(constraints.matrix[equal]),
        constraints.target[equal],
        sparse.csc_matrix(constraints.matrix[one_sided]),
        np.where(at_least, constraints.target, -np.inf)[one_sided],
        np.where(at_most, constraints.target, np.inf)[one_sided],
        constraints.lower,
        constraints.upper,
        eps_abs=tolerance,
        eps_duality_gap_abs=tolerance,
        eps_duality_gap_rel=1e-13,
        iterative_refinement_always_enabled=refine,
        max_iter=80,
    )
    if solver.solve() != piqp.PIQP_SOLVED:
        return None
    return np.clip(solver.result.x, constraints.lower, constraints.upper)


def _polished(
    constraints: LinearProgram, weights: Floats, values: Floats, distance: float
) -> Floats:
    """The least norm if whatever nearly holds with equality does so exactly. Zeros become 0."""
    low, high = values - constraints.lower < distance, constraints.upper - values < distance
    polished = np.select([low, high], [constraints.lower, constraints.upper], values)
    free = ~(low | high)
    if free.any():
        tight = np.abs(constraints.shortfalls(values)) < distance
        tight &= abs(constraints.matrix) @ free > 0
        equations = constraints.restricted(tight, free, polished, np.zeros(len(tight)))
        # Equations alone need no path to their answer, so the steps start almost unregularised.
        slight = dict.fromkeys(["delta_init", "rho_init", "reg_lower_limit"], 1e-11)
        system = weights[free], sparse.csc_matrix(equations.matrix), equations.target
        solver = _solver(*system, eps_abs=1e-12, check_duality_gap=False, max_iter=2, **slight)
        solver.solve()
        polished[free] = solver.result.x
    polished = np.clip(polished, constraints.lower, constraints.upper)
    return polished if np.abs(polished - values).max() < 3 * distance else values


def _solver(weights: Floats, /, *constraints: Any, **settings: Any) -> Any:
    solver = piqp.SparseSolver()
    for name, value in {"eps_rel": 0.0, "num_threads": 1, **settings}.items():
        setattr(solver.settings, name, value)
    solver.setup(sparse.diags(weights, format="csc"), np.zeros(len(weights)), *constraints)
    return solver
