import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import ppi
from ppi.core.errors import InputError
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare_matrix
from tests.expression.data import simulate


def test_intensities_are_logged_and_logarithms_are_left_alone():
    logs, _ = simulate()
    for given in (logs, 2**logs):
        assert_allclose(prepare_matrix(given)[0], logs)
    assert_allclose(prepare_matrix(logs - 8)[0], logs - 8)
    assert_allclose(prepare_matrix(2**logs, Preparation(log="no"))[0], 2**logs)


def test_negative_intensities_set_a_stated_floor_at_the_noise_level():
    raw = 2 ** simulate(genes=400)[0]
    raw.iloc[100:] = np.random.default_rng(0).normal(0, 30, (300, 30))
    prepared, summary = prepare_matrix(raw)
    assert summary["values"]["floor"] == pytest.approx(0.6745 * 30, rel=0.1)
    assert np.isfinite(prepared.to_numpy()).all()
    assert "floor" in summary["notes"][1]


def test_one_stray_negative_does_not_flatten_the_matrix():
    raw = 2 ** simulate()[0]
    raw.iloc[0, 0] = -9999
    assert prepare_matrix(raw)[1]["values"]["raised_to_floor"] <= 3


def test_useless_genes_are_set_aside_and_counted_once():
    rows = {
        "empty": [np.nan] * 4,
        "sparse": [1, np.nan, np.nan, np.nan],
        "dim": [50, 60, 70, 80],
        "flat": [200] * 4,
        "small fold": [1000, 2000, 3000, 4000],
        "small range": [100, 200, 300, 590],
        "kept": [100, 900, np.nan, 300],
    }
    options = Preparation(floor=100, min_fold=5, min_range=500)
    prepared, summary = prepare_matrix(pd.DataFrame.from_dict(rows, orient="index"), options)
    assert prepared.index.tolist() == ["kept"]
    assert {why: each["examples"] for why, each in summary["genes"]["left_out"].items()} == {
        "no values": ["empty"],
        "too many missing values": ["sparse"],
        "never above the floor": ["dim"],
        "constant": ["flat"],
        "under min_fold": ["small fold"],
        "under min_range": ["small range"],
    }


def test_standardising_and_imputing():
    matrix, _ = simulate(missing=0.1)
    by_gene = prepare_matrix(matrix, Preparation(standardize="genes"))[0]
    assert_allclose(by_gene.T, (matrix.T - matrix.T.mean()) / matrix.T.std())
    by_array = prepare_matrix(matrix, Preparation(standardize="arrays"))[0]
    assert_allclose(by_array, (matrix - matrix.mean()) / matrix.std())
    filled = prepare_matrix(matrix, Preparation(impute="median"))[0]
    assert_allclose(filled.T, matrix.T.fillna(matrix.T.median()))


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([[1, 1], [2, 2]], {}, "No gene is left"),
        ([[1, np.inf]], {}, "infinite"),
        ([[1, 2]], {"log": "yes", "floor": 0}, "above 0"),
        ([[1, 2]], {"floor": 3, "ceiling": 2}, "under the ceiling"),
    ],
)
def test_what_cannot_be_prepared_gets_a_message(values, options, message):
    with pytest.raises(InputError, match=message):
        prepare_matrix(pd.DataFrame(values), Preparation(**options))


def test_a_word_among_the_values_is_refused_before_they_are_prepared():
    matrix = pd.DataFrame({"a": [1, 2, 3, 4], "b": ["1", "2", "x", "4"]}, list("pqrs"))
    with pytest.raises(InputError, match="In column b, 'x'"):
        ppi.normalize(matrix)


def abundances(centre, spread=2.0):
    random = np.random.default_rng(0)
    return pd.DataFrame(
        2 ** random.normal(random.normal(centre, spread, (2000, 1)), 0.3, (2000, 6))
    )


@pytest.mark.parametrize("form", [np.round, np.log2, np.positive])
def test_mass_spectrometry_is_not_counted_and_its_zeros_are_not_measured(form):
    intensities = abundances(28)
    lost = np.random.default_rng(1).random(intensities.shape) < 0.05
    prepared, summary = prepare_matrix(form(intensities).mask(lost, 0), Preparation(level="no"))
    assert_allclose(prepared, np.log2(intensities).mask(lost), rtol=1e-6)
    assert "not measured" in summary["notes"][-1]


def test_a_floor_keeps_zeros_as_low_values():
    intensities = abundances(28)
    intensities.iloc[0, :2] = 0
    assert prepare_matrix(intensities, Preparation(floor=1024))[0].iloc[0, 0] == 10


def test_estimated_counts_are_counts_and_tpm_and_intensities_are_not():
    random = np.random.default_rng(0)
    counts = pd.DataFrame(random.poisson(abundances(7, 4)).astype(float))
    shared = counts * random.uniform(0.9, 1.1, counts.shape)
    for values, counted in (
        (counts.where(counts.index.to_series() % 2 == 0, shared, axis=0), True),
        (shared, True),
        (shared / shared.sum() * 1e6, False),
        (abundances(10).round(1), False),
    ):
        assert prepare_matrix(values)[1]["values"]["counts"] == counted


def test_proportions_of_one_size_are_logged():
    proportions = abundances(-3, 0.2)
    assert_allclose(prepare_matrix(proportions, Preparation(level="no"))[0], np.log2(proportions))
