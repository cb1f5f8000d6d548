import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.multitest import multipletests

from ppi.core.errors import InputError
from ppi.core.multiple_testing import adjust

STATSMODELS_NAMES = {"bh": "fdr_bh", "by": "fdr_by", "holm": "holm", "bonferroni": "bonferroni"}
p_value_lists = st.lists(st.floats(0, 1) | st.sampled_from([0.01, 1e-300]), min_size=1)


@pytest.mark.parametrize("correction", STATSMODELS_NAMES)
@given(p_values=p_value_lists, unlisted=st.integers(0, 30))
def test_unlisted_tests_count_as_ones(correction, p_values, unlisted):
    with np.errstate(divide="ignore"):
        expected = multipletests(p_values + [1.0] * unlisted, method=STATSMODELS_NAMES[correction])
    adjusted = adjust(p_values, correction, tests=len(p_values) + unlisted)
    np.testing.assert_allclose(adjusted, expected[1][: len(p_values)], rtol=1e-12, atol=1e-320)


def test_missing_values_stay_missing_and_are_not_tests():
    np.testing.assert_allclose(adjust([0.04, np.nan, 0.01]), [0.04, np.nan, 0.02])
    assert adjust([]).shape == (0,)


@pytest.mark.parametrize("file", ["padjust.tsv.gz", "padjust_ties_na.tsv"])
def test_matches_r(real_data, file):
    table = pd.read_csv(real_data / "r-reference" / file, sep="\t", index_col="id")
    for column in table.columns.drop("p"):
        np.testing.assert_allclose(adjust(table["p"], column.lower()), table[column], rtol=1e-12)


def test_a_p_value_out_of_range_is_refused():
    with pytest.raises(InputError, match="between 0 and 1"):
        adjust([1.2])
