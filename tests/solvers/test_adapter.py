"""What the adapter does whatever the back end."""

import os
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose

from ppi_solvers.backends import highs
from ppi_solvers.backends.table import all_backends, find_backend
from ppi_solvers.solution import Solution, SolverError, Status
from ppi_solvers.solver import Solver
from tests.solvers.programs import INF, SOLVER_NAMES, descendants, needs, program, random_fit

DIET = program([2, 3], [[1, 1], [1, 3]], ">>", [4, 6])


def claim(monkeypatch, status, values, duals):
    answer = Solution(status, np.array(values, float), np.array(duals, float))
    monkeypatch.setattr(highs, "solve", lambda form, deadline: answer)


@pytest.mark.parametrize(
    ("values", "duals"),
    [([0, 0], [1.5, 0.5]), ([6, 0], [1.5, 0.5]), ([3, 1], [3, 0]), ([np.nan, 1], [1.5, 0.5])],
    ids=["infeasible", "not the best", "infeasible duals", "not a number"],
)
def test_a_false_claim_of_optimality_is_refused(monkeypatch, values, duals):
    claim(monkeypatch, Status.OPTIMAL, values, duals)
    with pytest.raises(SolverError, match="optimal that is not"):
        Solver(find_backend("highs")).solve(DIET)


def test_a_stopped_solve_keeps_only_what_is_feasible(monkeypatch):
    claim(monkeypatch, Status.STOPPED, [0, 0], [1, 0])
    solution = Solver(find_backend("highs")).solve(DIET)
    assert (solution.values, solution.objective, solution.bound) == (None, INF, 4)


def test_a_missing_solver_is_not_replaced(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    installed = {backend.name: backend.installed() for backend in all_backends()}
    assert list(installed)[:4] == SOLVER_NAMES
    assert installed["highs"] and installed["pulp-highs"] and not installed["glpk"]
    assert find_backend("pulp-/bin/sh") is None


@pytest.mark.slow
def test_a_crash_costs_one_solve():
    before = descendants()
    with Solver(find_backend("scipy")) as solver:
        solver.solve(DIET)
        (child,) = descendants() - before
        assert os.getpgid(child.pid) == os.getpgrp()
        child.kill()
        with pytest.raises(SolverError, match="died"):
            solver.solve(DIET)
        assert solver.solve(DIET).objective == pytest.approx(9)


@pytest.mark.slow
@needs("cbc")
def test_a_solver_does_not_outlive_a_killed_caller(tmp_path):
    script = (
        "from tests.solvers.programs import random_fit; from ppi_solvers.solver import Solver;"
        "from ppi_solvers.backends.table import find_backend;"
        "Solver(find_backend('cbc')).solve(random_fit(6000, 3000, 10))"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", script], env=environment) as caller:
        while len(family := psutil.Process(caller.pid).children(recursive=True)) < 2:
            assert caller.poll() is None
            time.sleep(0.05)
        caller.kill()
    alive = psutil.wait_procs(family[1:], timeout=10)[1]
    assert not alive
    assert not list(tmp_path.iterdir())


def test_least_norm():
    # x0 + x1 = 3 is shared in inverse proportion to the weights; x2 is held at 0 without force.
    face = program([0, 0, 0, 0], [[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1]], "=><", [3, 1, 7])
    values = Solver(find_backend("highs")).least_norm(face, np.array([1.0, 2, 1, 1]))
    assert_allclose(values, [2, 1, 0, 0], atol=1e-10)


def test_least_norm_of_nothing():
    nothing = program([0, 0], [[1, 1]] * 2, "><", [3, 2])
    assert Solver(find_backend("highs")).least_norm(nothing, np.ones(2)) is None


def test_highs_turns_to_interior_point_when_simplex_is_slow(monkeypatch):
    given = random_fit(300, 100, 4)
    by_simplex = Solver(find_backend("highs")).solve(given)
    monkeypatch.setattr(highs, "SMALL", 0)
    monkeypatch.setattr(highs, "SIMPLEX_SECONDS", 0)
    by_interior_point = Solver(find_backend("highs")).solve(given)
    assert by_interior_point.status is Status.OPTIMAL
    assert by_interior_point.objective == pytest.approx(by_simplex.objective)
