"""The least norm by dual ascent."""

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize
from scipy.sparse import csr_array

from ppi_solvers.program import LinearProgram
from ppi_solvers.solver import Solver
from ppi_solvers.zero_one import ascent


def least_norm_of_a_cover():
    matrix = (np.random.default_rng(0).random((60, 40)) < 0.2).astype(float)
    face = LinearProgram(
        cost=np.zeros(40),
        lower=np.zeros(40),
        upper=np.ones(40),
        matrix=csr_array(matrix),
        target=np.ones(60),
        dual_lower=np.zeros(60),
        dual_upper=np.full(60, np.inf),
    )
    with Solver("highs") as solver:
        return matrix, ascent.least_norm(face, np.ones(40), np.ones(60, bool), solver)[0]


@pytest.mark.slow
def test_it_finds_what_scipy_does():
    matrix, values = least_norm_of_a_cover()
    covered = LinearConstraint(matrix, 1)
    found = minimize(
        lambda x: x @ x, np.ones(40), bounds=[(0, 1)] * 40, constraints=covered, tol=1e-12
    )
    assert values == pytest.approx(found.x, abs=1e-5)


@pytest.mark.slow
def test_it_gives_way_where_factorising_is_cheaper_than_going_on(monkeypatch):
    monkeypatch.setattr(ascent, "STEPS_TO_SETTLE", 0)
    monkeypatch.setattr(ascent, "FIRST_STEPS", 1)
    monkeypatch.setattr(ascent, "FACTORISATIONS", 0)
    assert least_norm_of_a_cover()[1] is None
