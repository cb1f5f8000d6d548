import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse import random_array

from ppi.core.runtime import Runtime
from ppi.domains.methods.neighbours import closest, largest_in_rows
from ppi.domains.products import draw_entries, paired_dots

seeds = st.integers(0, 1000)


def sparse(shapes, random, density=0.3):
    return [random_array(shape, density=density, format="csr", rng=random) for shape in shapes]


# At a width of 700,000, a batch holds three rows.
@pytest.mark.parametrize("width", [6, 700_000])
@settings(max_examples=20)
@given(seed=seeds, count=st.integers(0, 60))
def test_paired_dots_are_entries_of_the_dense_product(width, seed, count):
    random = np.random.default_rng(seed)
    *far, near = sparse([(9, 5), (5, 6), (8, 6)], random)
    left, right = random.integers(9, size=count), random.integers(8, size=count)
    dense = far[0].toarray() @ far[1].toarray() @ near.toarray().T
    far[1].resize(5, width)
    near.resize(8, width)
    assert_allclose(paired_dots(far, near, left, right), dense[left, right])


def test_the_largest_in_a_row_go_by_absolute_value_and_are_not_zero():
    block = np.array([[1.0, -3, 2, 1], [0, 0, 2, 0]])
    found = largest_in_rows(
        "", block.__getitem__, np.array([0, 2]), np.array([0, 1, 3, 4]), 2, 5, None
    )
    assert found.toarray()[[0, 2]].tolist() == [[0, -3, 0, 2, 0], [0, 0, 0, 2, 0]]
    assert found.nnz == 3


def test_entries_are_drawn_in_proportion():
    random = np.random.default_rng(0)
    matrices = sparse([(5, 4), (4, 6)], random, density=0.5)
    start, end = np.arange(5) > 0, np.arange(6) != 2
    dense = start[:, None] * (matrices[0] @ matrices[1]).toarray() * end
    rows, columns, total = draw_entries(start, matrices, end, 100_000, random)
    shares = np.bincount(rows * 6 + columns, minlength=30).reshape(5, 6) / 100_000
    assert total == pytest.approx(dense.sum())
    assert_allclose(shares, dense / total, atol=0.005)
    assert not shares[dense == 0].any()


@given(seeds)
def test_the_closest_are_the_largest_entries_off_the_diagonal(seed):
    random = np.random.default_rng(seed)
    outward, onward = sparse([(12, 12), (12, 12)], random)
    wanted = random.integers(1, 8)
    dense = (outward @ onward).toarray() * (1 - np.eye(12))
    rank = (-dense).argsort(axis=1).argsort(axis=1)
    found = closest(outward, onward, wanted, Runtime()).toarray()
    assert_allclose(found, dense * (rank < wanted), rtol=1e-6)
