import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from ppi.domains.evaluation.metrics import RankedExamples, calibration, jackknife, precision_at


@given(seed=st.integers(0, 1000), levels=st.sampled_from([1, 3, 1000]))
def test_measures_are_scikit_learns_with_ties_and_weights(seed, levels):
    random = np.random.default_rng(seed)
    scores, weights = random.integers(levels, size=50) * 1.0, random.random(50)
    positive = np.append([True, False], random.random(48) < 0.3)
    assert RankedExamples(scores, positive).measures(weights) == pytest.approx(
        {
            "average_precision": average_precision_score(positive, scores, sample_weight=weights),
            "roc_auc": roc_auc_score(positive, scores, sample_weight=weights),
        }
    )


def test_the_curve_encloses_the_roc_area():
    random = np.random.default_rng(0)
    positive = random.random(5000) < 0.2
    scores = (positive + random.normal(size=5000)).clip(0.5)
    curve = RankedExamples(scores, positive).curve(np.ones(5000))
    area = np.trapezoid([0, *curve["recall"]], [0, *curve["false_positive_rate"]])
    assert area == pytest.approx(roc_auc_score(positive, scores), abs=0.002)


@pytest.mark.parametrize("rank", range(1, 7))
def test_precision_at_a_rank_is_the_mean_over_all_ways_to_break_ties(rank):
    scores, positive = np.array([3.0, 2, 2, 2, 1, 1]), np.array([0, 1, 1, 0, 1, 0], dtype=bool)
    orders = (np.lexsort((tie, -scores)) for tie in itertools.permutations(range(6)))
    expected = np.mean([positive[order[:rank]].mean() for order in orders])
    assert precision_at(scores, positive, rank) == pytest.approx(expected)
    assert np.isnan(precision_at(scores, positive, 7))


def test_intervals_cover_the_truth_when_pairs_of_one_protein_are_alike():
    random, covered = np.random.default_rng(0), []
    for _ in range(150):
        first, second = random.integers(100, size=(2, 2000))
        own = random.uniform(0, 0.5, 100)
        values = own[first] + own[second]
        found = jackknife(first, second, lambda kept, v=values: {"mean": v[kept].mean()})
        covered.append(found["mean_low"] <= 0.5 <= found["mean_high"])
    assert 0.9 <= np.mean(covered) < 1


def test_calibration_bins_hold_equal_mass_and_count_what_happened():
    random = np.random.default_rng(0)
    chances = random.random(50_000) ** 3
    table = calibration(chances, random.random(50_000) < chances / 2, np.full(50_000, 2.0))
    assert table["bin"].tolist() == list(range(1, 11))
    assert table["pairs"].sum() == 100_000
    assert table["expected"].tolist() == pytest.approx([chances.sum() / 5] * 10, rel=0.01)
    assert (table["observed"] / table["expected"]).tolist() == pytest.approx([0.5] * 10, rel=0.15)
