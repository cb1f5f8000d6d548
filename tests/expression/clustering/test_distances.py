import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import nan_euclidean_distances

from ppi.core.errors import CancelledError, InputError, LimitError
from ppi.core.runtime import Runtime
from ppi.expression.clustering.distances import DISTANCES
from ppi.expression.clustering.profiles import Profiles, closest_pairs, distance_matrix

CORRELATIONS = ["pearson", "spearman", "kendall"]


def random_matrix(seed, genes=30, samples=12, missing=0.0, decimals=6):
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(genes, samples)).round(decimals)
    values[generator.random(values.shape) < missing] = np.nan
    return pd.DataFrame(values, [f"g{row}" for row in range(genes)])


def distances(matrix, name, **options):
    return distance_matrix(Profiles(matrix, distance=name, options=options), Runtime())


@pytest.mark.parametrize("name", DISTANCES.names)
@pytest.mark.parametrize("missing", [0, 0.15])
class TestEveryDistance:
    def test_is_finite_symmetric_and_zero_to_itself(self, name, missing):
        found = distances(random_matrix(0, missing=missing), name).to_numpy()
        assert np.isfinite(found).all() and (found >= 0).all()
        assert (found == found.T).all() and not found.diagonal().any()

    def test_depends_on_neither_the_order_nor_the_blocks(self, name, missing):
        matrix = random_matrix(1, genes=600, missing=missing)
        whole = distances(matrix, name)
        shuffled = distances(matrix.sample(frac=1, random_state=0), name)
        # CLARITY looks float32 correlations up on a grid.
        tolerance = 5e-3 if name == "clarity" else 1e-12
        np.testing.assert_allclose(shuffled.loc[whole.index, whole.index], whole, atol=tolerance)

    def test_finds_a_noisy_copy_closest(self, name, missing):
        matrix = random_matrix(2, samples=20, missing=missing)
        matrix.loc["copy"] = matrix.loc["g7"] + np.random.default_rng(0).normal(0, 0.01, 20)
        best = closest_pairs(Profiles(matrix, distance=name), 1, Runtime())
        assert best[["gene_a", "gene_b"]].to_numpy().tolist() == [["g7", "copy"]]


@pytest.mark.parametrize("name", CORRELATIONS)
@given(seed=st.integers(0, 999), missing=st.sampled_from([0, 0.1, 0.5]), decimals=st.integers(0, 2))
def test_correlations_equal_pandas_with_ties_and_gaps(name, seed, missing, decimals):
    matrix = random_matrix(seed, genes=12, missing=missing, decimals=decimals)
    found = distances(matrix, name)
    kept = matrix.loc[found.index].T
    shared = kept.notna().astype(int).T @ kept.notna().astype(int)
    expected = kept.corr(name).where(shared >= 3).fillna(0)
    np.testing.assert_allclose(1 - found, expected, atol=1e-9)


@pytest.mark.parametrize("samples", [200, 900])
@pytest.mark.parametrize("name", ["spearman", "kendall"])
def test_long_rows_equal_pandas(name, samples):
    matrix = random_matrix(3, genes=5, samples=samples, missing=0.1, decimals=1)
    np.testing.assert_allclose(1 - distances(matrix, name), matrix.T.corr(name), atol=1e-12)


def test_absolute_ignores_the_sign():
    matrix = random_matrix(4, missing=0.1)
    np.testing.assert_allclose(1 - distances(matrix, "absolute"), matrix.T.corr().abs(), atol=1e-12)


@pytest.mark.parametrize("missing", [0, 0.2])
def test_euclidean_equals_scikit_learn(missing):
    matrix = random_matrix(5, missing=missing)
    np.testing.assert_allclose(
        distances(matrix, "euclidean"), nan_euclidean_distances(matrix), atol=1e-9
    )


def test_rows_that_share_no_value_are_as_far_apart_as_two_rows_typically_are():
    matrix = random_matrix(5, genes=300)
    matrix.iloc[0, :6] = matrix.iloc[1, 6:] = np.nan
    found = distances(matrix, "euclidean").to_numpy()
    assert found[0, 1] == pytest.approx(np.sqrt(np.mean(found**2)), rel=0.01)


def test_close_rows_far_from_the_rest_keep_their_digits():
    matrix = pd.DataFrame([[1e8, 1e8 + 3], [1e8 + 0.003, 1e8 + 3.004], [0, 0]])
    assert distances(matrix, "euclidean").iloc[0, 1] == pytest.approx(0.005, rel=1e-4)


@pytest.mark.parametrize("name", CORRELATIONS)
@pytest.mark.parametrize("case", ["cor_ties", "cor_na"])
def test_matches_r(real_data, case, name):
    matrix, expected = (
        pd.read_csv(real_data / f"r-reference/{case}.{part}.tsv", sep="\t", index_col=0)
        for part in ("input", name)
    )
    np.testing.assert_allclose(1 - distances(matrix, name), expected, atol=1e-12)


def test_rows_and_pairs_without_a_distance_are_counted():
    gap = np.nan
    rows = {
        "early": [1, 2, 4, gap, gap, gap],
        "late": [gap, gap, gap, 3, 1, 2],
        "flat": [0.1] * 6,
        "empty": [gap] * 6,
        "short": [1, 2, gap, gap, gap, gap],
    }
    profiles = Profiles(pd.DataFrame(rows).T)
    assert distance_matrix(profiles, Runtime()).loc["early", "late"] == 1
    summary = profiles.summary()
    assert summary["pairs_without_distance"] == 1
    assert {reason: entry["examples"] for reason, entry in summary["left_out"].items()} == {
        "no values": ["empty"],
        "fewer than 3 values": ["short"],
        "constant values": ["flat"],
    }


def test_closest_pairs_equal_sorting_all_of_them():
    matrix = random_matrix(6, genes=1100)
    above = matrix.T.corr().where(~np.tri(1100, dtype=bool))
    pairs = above.stack().nlargest(50).index.tolist()
    found = closest_pairs(Profiles(matrix), 50, Runtime())
    assert list(zip(found["gene_a"], found["gene_b"], strict=True)) == pairs[:50]
    assert len(closest_pairs(Profiles(matrix.head(4)), 50, Runtime())) == 6


def test_refusals():
    matrix = random_matrix(7)
    with pytest.raises(InputError, match=r"Fewer than two of the 30 genes.*30 with fewer than 3"):
        Profiles(matrix.iloc[:, :2])
    with pytest.raises(InputError, match="g0 has an infinite value"):
        Profiles(matrix.replace(matrix.iloc[0, 0], np.inf))
    with pytest.raises(LimitError, match="most_variable"):
        distance_matrix(Profiles(matrix), Runtime(memory_limit=1000))
    stopped = Runtime()
    stopped.cancelled.set()
    with pytest.raises(CancelledError):
        distance_matrix(Profiles(matrix), stopped)
