"""The steps for matrices of ones, beside scipy and PIQP on the program as it stands."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ppi_solvers.backends.table import find_backend
from ppi_solvers.blocks import find_blocks
from ppi_solvers.solver import Solver
from ppi_solvers.zero_one import ascent, face, parts, pdhg
from ppi_solvers.zero_one.parts import Point
from tests.solvers.programs import program


def random_ones(rows, columns, per_row, seed):
    picked = np.random.default_rng(seed).integers(columns, size=rows * per_row)
    where = np.arange(rows).repeat(per_row), picked
    return sparse.csr_array((np.ones(len(picked)), where), (rows, columns)).sign()


@pytest.mark.parametrize("seed", range(3))
def test_blocks_are_the_connected_components(seed):
    matrix = random_ones(60, 150, 2, seed)
    blocks = find_blocks(matrix)
    count, labels = connected_components(matrix.T @ matrix)
    assert blocks.total == count and np.array_equal(blocks.of_column, labels)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_pdhg_closes_in_on_the_optimum_from_both_sides(seed):
    targets = np.random.default_rng(seed).random(300)
    senses = [(0, 2), (-1, 0), (-1, 1)] * 100
    given = program(np.zeros(100), random_ones(300, 100, 3, seed), senses, targets, 0, 1)
    optimum = Solver(find_backend("highs")).solve(given).objective
    points = list(islice(pdhg.iterates(given, Solver(find_backend("highs"))), 30))
    assert all(point.bound - 1e-9 <= optimum <= point.objective + 1e-9 for point in points)
    assert min(point.objective - point.bound for point in points) < 1e-7 * optimum


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_dual_ascent_finds_the_interior_point_methods_least_norm(seed):
    random, matrix = np.random.default_rng(seed), random_ones(120, 200, 4, seed)
    inside, weights = random.random(200), random.uniform(0.1, 1, 200)
    given = program(np.zeros(200), matrix, "=><" * 40, matrix @ inside, 0, 1)
    values, _ = ascent.least_norm(
        given, weights, given.dual_upper > 0, Solver(find_backend("highs"))
    )
    assert_allclose(values, Solver(find_backend("highs")).least_norm(given, weights), atol=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize(("senses", "least"), [("==", [1, 0, 1]), ("=>", [0, 0, 2])])
def test_a_column_outside_the_norm_is_held_only_if_no_optimum_moves_it(monkeypatch, senses, least):
    monkeypatch.setattr(parts, "LARGE_BLOCK", 0)
    rows = [[1, 0, 1], [0, 1, 1]]
    given = program([0, 0, 0], rows, senses, [2, 1], 0, [3, 0, 3])
    known = Point(np.array([1.0, 0, 1]), np.zeros(2), exact=True)
    found = face.least_norm(given, known, np.array([1.0, 1, 0]), Solver(find_backend("highs")))
    assert_allclose(found, least, atol=1e-7)
