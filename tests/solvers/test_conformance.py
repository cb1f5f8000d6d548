"""What every back end must do."""

import tempfile
import time

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ppi_solvers.backends.table import find_backend
from ppi_solvers.solution import Status
from ppi_solvers.solver import Solver
from tests.solvers.programs import INF, SOLVERS, descendants, program, random_fit

pytestmark = pytest.mark.slow
# Hillier and Lieberman's Wyndor Glass problem, with their optimum and shadow prices.
WYNDOR = program([-3, -5], [[1, 0], [0, 2], [3, 2]], "<<<", [4, 12, 18])
SLOW = random_fit(6000, 3000, 10)
KNOWN = {
    "at most": (WYNDOR, [2, 6], [0, -1.5, -1], -36),
    "at least": (program([2, 3], [[1, 1], [1, 3]], ">>", [4, 6]), [3, 1], [1.5, 0.5], 9),
    "equal and free": (
        program([1, 2], [[1, 1], [1, -1]], "==", [1, 5], lower=-INF),
        [3, -2],
        [1.5, -0.5],
        -1,
    ),
    "bounds": (
        program([-1, 1, 2], [[1, 1, 1]], "<", [10], [-1, -3, 2], [4, -1, 2]),
        [4, -3, 2],
        [0],
        -3,
    ),
    "a median": (program([0], [[1]] * 3, [(-1, 1)] * 3, [1, 2, 7]), [2], [-1, 0, 1], 6),
    "cheaper to fall short": (program([3], [[1]], [(0, 2)], [5]), [0], [2], 10),
    "a free gift": (program([1], [[1]], [(-INF, -0.5)], [5], 1), [1], [-0.5], -1),
    "an empty row and column": (
        program([1, 0], [[1, 0], [0, 0]], ">>", [1 / 3, -1], lower=[0, 2], upper=[9, 2]),
        [1 / 3, 2],
        [1, 0],
        1 / 3,
    ),
    "no entries": (program([1, -1], [[0, 0]], "<", [1], upper=3), [0, 3], [0], -3),
}


@pytest.fixture(scope="module", params=[*SOLVERS, "pulp-highs"])
def solver(request):
    with Solver(find_backend(request.param)) as opened:
        yield opened


@pytest.fixture
def leaves_nothing(tmp_path, monkeypatch):
    folder = tmp_path / "with a space"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    before = descendants()
    yield
    assert descendants() <= before
    assert not list(folder.iterdir())


@pytest.mark.parametrize("case", KNOWN)
def test_known_optimum_and_duals(solver, case):
    given, values, duals, objective = KNOWN[case]
    solution = solver.solve(given)
    assert solution.status is Status.OPTIMAL
    assert_allclose(solution.values, values, atol=1e-7)
    assert_allclose(solution.duals, duals, atol=1e-7)
    assert_allclose([solution.objective, solution.bound], objective, atol=1e-7)


def test_the_dual_program_swaps_values_and_duals(solver):
    solution = solver.solve(WYNDOR.dual())
    assert_allclose([*solution.values, *solution.duals], [0, -1.5, -1, 2, 6], atol=1e-7)
    assert solution.objective == pytest.approx(36)


@pytest.mark.parametrize(
    "given",
    [
        program([1, 1], [[1, 1], [1, 1]], "><", [3, 2]),
        program([1], [[0]], ">", [1]),
        program([-1, 0], [[1, -1]], "<", [1]),
        program([-1], [[0]], "<", [1]),
    ],
    ids=["infeasible", "infeasible and empty", "unbounded", "unbounded and empty"],
)
def test_no_optimum(solver, given):
    solution = solver.solve(given)
    assert (solution.status, solution.values) == (Status.NO_OPTIMUM, None)


def test_a_larger_program_is_proved(solver):
    given = random_fit(200, 80, 5)
    solution = solver.solve(given)
    errors = np.abs(given.matrix @ solution.values - given.target).sum()
    assert solution.objective == pytest.approx(errors)
    assert solution.bound == pytest.approx(errors, rel=1e-5)
    assert solver.used == {solver.backend.name}


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.parametrize("seconds", [0, 0.5])
def test_a_stopped_solve_is_not_optimal(name, seconds, leaves_nothing):
    with Solver(find_backend(name), time.monotonic() + seconds) as solver:
        solution = solver.solve(SLOW)
    assert solution.status is Status.STOPPED
    assert solution.bound < solution.objective


@pytest.mark.parametrize("name", SOLVERS)
def test_cancelling_stops_the_solver(name, leaves_nothing):
    program_name = {"cbc": "cbc", "glpk": "glpsol"}.get(name)
    started, seen = time.monotonic(), []

    def cancelled():
        if not program_name:
            return time.monotonic() > started + 0.5
        seen.extend(process for process in descendants() if process.name() == program_name)
        return bool(seen)

    with Solver(find_backend(name), cancelled=cancelled) as solver:
        assert solver.solve(SLOW).status is Status.STOPPED
    assert not any(process.is_running() for process in seen)
