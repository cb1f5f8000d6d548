import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy import stats

from ppi.core.errors import InputError, LimitError
from ppi.expression.normalization import NORMALIZATIONS, normalize_matrix
from ppi.expression.options import Preparation
from ppi.expression.smoothing import lowess
from tests.expression.data import from_r

METHODS = [name for name in NORMALIZATIONS.names if name != "none"]


def distorted(genes=600, bend=0.03):
    """Five arrays of one sample, each with an offset and a bend of its own."""
    random = np.random.default_rng(0)
    truth = random.uniform(5, 13, (genes, 1))
    values = truth + np.linspace(-1, 1, 5) * (1 + bend * (truth - 9) ** 2)
    return pd.DataFrame(values + random.normal(0, 0.03, values.shape), columns=list("abcde"))


def disagreement(matrix):
    return matrix.std(axis=1).mean()


@pytest.mark.parametrize("method", METHODS)
class TestEveryMethod:
    def test_brings_distorted_arrays_together_and_leaves_its_input_alone(self, method):
        matrix = distorted(bend=0 if method == "scaling" else 0.03)
        before = matrix.copy()
        result = normalize_matrix(matrix, method)[0]
        assert disagreement(result) < 0.1 * disagreement(before)
        assert result.corrwith(before).min() > 0.99
        assert matrix.equals(before)

    def test_keeps_missing_values_missing_and_makes_no_others(self, method):
        matrix = distorted()
        matrix.iloc[::7, 1] = matrix.iloc[3] = np.nan
        result = normalize_matrix(matrix, method)[0]
        assert np.array_equal(result.isna(), matrix.isna())

    def test_gives_intensities_back_as_intensities(self, method):
        raw = 2 ** distorted(bend=0)
        result = normalize_matrix(raw, method)[0]
        assert disagreement(np.log2(result)) < 0.1
        assert result.median().mean() == pytest.approx(raw["c"].median(), rel=0.25)

    def test_does_not_depend_on_the_order_of_genes(self, method):
        matrix = distorted()
        shuffled = normalize_matrix(matrix.sample(frac=1, random_state=0), method)[0]
        assert_allclose(shuffled.sort_index(), normalize_matrix(matrix, method)[0], atol=1e-9)

    def test_leaves_a_single_array_as_it_is(self, method):
        matrix = distorted()[["a"]]
        assert_allclose(normalize_matrix(matrix, method)[0], matrix, atol=1e-8)

    @given(values=arrays(float, (30, 3), elements=st.sampled_from([-50, 0, 1, 2, 300, 4e4])))
    def test_gives_numbers_or_a_message_for_heavily_tied_values(self, method, values):
        try:
            result = normalize_matrix(pd.DataFrame(values), method)[0]
        except InputError:
            return
        assert np.isfinite(result.to_numpy()).all()


def test_quantile_gives_tied_values_the_target_at_their_mean_rank():
    matrix = pd.DataFrame({"a": [5, 2, 3, 4], "b": [4, 1, 4, 2], "c": [3, 4, 6, 8]})
    result = normalize_matrix(matrix)[0]
    assert_allclose(result["a"], [17 / 3, 2, 3, 14 / 3])
    assert_allclose(result["b"], [31 / 6, 2, 31 / 6, 3])


def test_scaling_reaches_the_trimmed_mean_that_is_asked_for():
    result = normalize_matrix(2 ** distorted(), "scaling", {"target": 500})[0]
    assert_allclose(stats.trim_mean(result, 0.02), 500)


def test_the_invariant_set_is_not_misled_by_real_changes_as_quantiles_are():
    matrix = distorted(bend=0)
    raised = np.arange(len(matrix)) % 12 == 0
    matrix.loc[raised, "e"] += 4
    invariant, quantile = (normalize_matrix(matrix, m)[0] for m in ("invariant-set", "quantile"))
    assert (invariant["e"] - invariant["c"])[raised].median() == pytest.approx(4, abs=0.1)
    assert disagreement(invariant[~raised]) < 0.5 * disagreement(quantile[~raised])


def test_lowess_ignores_outliers_and_follows_a_line():
    x = np.random.default_rng(0).uniform(0, 10, 300)
    y = 2 * x + np.random.default_rng(1).normal(0, 0.01, 300)
    y[:10] += 100
    assert_allclose(lowess(x, y, 0.5), 2 * x, atol=0.02)


@pytest.mark.slow
def test_loess_by_pairs_refuses_a_thousand_arrays_at_once():
    with pytest.raises(LimitError, match="Use the method loess"):
        normalize_matrix(pd.DataFrame(np.ones((7000, 1000))), "loess-pairs")


def test_a_logarithm_stays_when_asked_for():
    matrix = pd.DataFrame({"a": [4.0, -3, 64], "b": [8, 2, 1024]})
    done, summary = normalize_matrix(
        matrix, "none", preparation=Preparation(log="yes", floor=2, ceiling=512)
    )
    assert done.to_numpy().tolist() == [[2, 3], [1, 1], [6, 9]]
    assert summary["values"]["raised_to_floor"] == 1


@pytest.mark.parametrize(
    ("method", "given", "expected"),
    [
        ("quantile", "quantile_ties.input", "quantile_ties.limma"),
        ("quantile", "quantile_floor.input", "quantile_floor.preprocessCore"),
        ("quantile", "quantile_na.input", "quantile_na.limma"),
        ("loess", "loess.input", "loess.fast"),
        ("loess-pairs", "loess.input", "loess.pairs"),
    ],
)
def test_matches_r(real_data, method, given, expected):
    result = normalize_matrix(from_r(real_data, given), method)[0]
    assert_allclose(result, from_r(real_data, expected), rtol=0, atol=1e-8)


def test_contrast_matches_affy(real_data):
    result = normalize_matrix(from_r(real_data, "contrast.input"), "contrast")[0]
    assert_allclose(result, from_r(real_data, "contrast.maffy"), rtol=5e-4)
