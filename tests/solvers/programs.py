"""Programs written the usual way, and a look at what a solve leaves behind."""

import numpy as np
import psutil
import pytest
from scipy import sparse

from ppi_solvers.backends.table import BACKENDS, find_backend
from ppi_solvers.program import LinearProgram

INF = np.inf
SOLVER_NAMES = [backend.name for backend in BACKENDS]
INSTALLED = [name for name in SOLVER_NAMES if find_backend(name).installed()]
_DUAL_RANGES = {">": (0, INF), "<": (-INF, 0), "=": (-INF, INF)}


def needs(name):
    return pytest.mark.skipif(name not in INSTALLED, reason=f"{name} is not installed")


SOLVERS = [pytest.param(name, marks=needs(name)) for name in SOLVER_NAMES]


def program(cost, rows, senses, target, lower=0, upper=INF):
    """A sense is one of > < =, or the pair of the limits of a row's dual."""
    ranges = np.array([_DUAL_RANGES.get(sense, sense) for sense in senses], float).reshape(-1, 2)
    ones = np.ones(len(cost))
    return LinearProgram(
        cost=cost * ones,
        lower=lower * ones,
        upper=upper * ones,
        matrix=sparse.csr_array(rows, dtype=float),
        target=np.array(target, float),
        dual_lower=ranges[:, 0],
        dual_upper=ranges[:, 1],
    )


def random_fit(rows, columns, per_row, seed=0):
    """Least absolute deviations on a random matrix, which fills in and makes simplex slow."""
    generator = np.random.default_rng(seed)
    matrix = sparse.random_array((rows, columns), density=per_row / columns, rng=generator)
    return program(np.zeros(columns), matrix, [(-1, 1)] * rows, generator.random(rows), -5, 5)


def descendants():
    return set(psutil.Process().children(recursive=True))
