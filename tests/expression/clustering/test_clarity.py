import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.stats import false_discovery_control, spearmanr

from benchmarks.enrichment import TIMES, shifted_pairs
from ppi.core.errors import InputError, LimitError
from ppi.core.runtime import Runtime
from ppi.expression.clustering.clarity import ClarityOptions, clarity_details
from ppi.expression.clustering.profiles import Profiles, closest_pairs
from tests.expression.clustering.matrices import cluster


def test_finds_planted_shifts_that_pearson_misses():
    shifts = [1, 2, 3, 4] * 5
    matrix = shifted_pairs(300, shifts)
    planted = {(2 * pair, 2 * pair + 1): shift for pair, shift in enumerate(shifts)}

    def best(distance):
        table = closest_pairs(Profiles(matrix, distance=distance), 20, Runtime())
        return table.set_index(["gene_a", "gene_b"])

    found = best("clarity")["shift"].to_dict()
    assert len(found.items() & planted.items()) >= 18
    assert not planted.keys() & set(best("pearson").index)


def test_the_best_pairs_of_noise_are_corrected_for_all_pairs():
    matrix = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 12))).rename(index=str)
    profiles = Profiles(matrix, distance="clarity")
    few, every = (closest_pairs(profiles, count, Runtime()) for count in (5, 780))
    assert few["p_value"].min() < 0.01 < 0.2 < few["q_value"].min()
    np.testing.assert_allclose(every["q_value"], false_discovery_control(every["p_value"]))
    assert (few["q_value"] >= every["q_value"][:5]).all()


def test_shifted_copies_cluster_together():
    generator = np.random.default_rng(2)
    signals = generator.normal(size=(3, TIMES + 4))
    rows = [signal[shift : shift + TIMES] for signal in signals for shift in range(5)]
    matrix = pd.DataFrame(rows + generator.normal(0, 0.1, (15, TIMES)))
    expected = [1] * 5 + [2] * 5 + [3] * 5
    assert (
        cluster(matrix, options={"clusters": 3}, distance="clarity").table["cluster"].tolist()
        == expected
    )
    assert cluster(matrix, options={"clusters": 3}).table["cluster"].tolist() != expected


def test_the_reported_window_is_the_best_of_its_length():
    left, right = np.random.default_rng(3).normal(size=(2, 8, 10))
    details = clarity_details(left, right, ClarityOptions(min_window=6, max_shift=2))
    for ours, theirs, row in zip(left, right, details.itertuples(), strict=True):
        starts = range(10 - row.window + 1)
        placed = {
            (a + 1, b - a): spearmanr(
                ours[a : a + row.window], theirs[b : b + row.window]
            ).statistic
            for a in starts
            for b in starts
            if abs(a - b) <= 2
        }
        assert row.correlation == pytest.approx(max(placed.values()), abs=1e-6)
        assert row.correlation == pytest.approx(placed[row.start, row.shift], abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("spoil", ["nothing", "gaps", "ties"])
def test_p_values_of_unrelated_series_are_not_too_small(spoil):
    generator = np.random.default_rng(4)
    values = generator.normal(size=(2, 20_000, TIMES))
    if spoil == "gaps":
        values[generator.random(values.shape) < 0.2] = np.nan
    if spoil == "ties":
        values = np.maximum(values, 0.5)
    p_values = clarity_details(*values, ClarityOptions())["p_value"]
    for level in (0.002, 0.01, 0.1):
        share = (p_values <= level).mean()
        assert share < 1.4 * level
        assert spoil != "nothing" or share > 0.6 * level


def test_refusals():
    matrix = pd.DataFrame(np.random.default_rng(5).normal(size=(4, 130)))
    with pytest.raises(LimitError, match="at most 120 times"):
        cluster(matrix, distance="clarity")
    with pytest.raises(InputError, match="shortest window is 9, but there are 8 times"):
        cluster(matrix.iloc[:, :8], distance="clarity", distance_options={"min_window": 9})
    with pytest.raises(InputError, match="not samples"):
        cluster(matrix, "sample", distance="clarity")


@pytest.mark.parametrize("smoothness", [0.5, 0.9])
def test_p_values_of_smooth_unrelated_series_are_right_too(smoothness):
    noise = np.random.default_rng(6).normal(size=(400, TIMES + 60))
    matrix = pd.DataFrame(lfilter([1], [1, -smoothness], noise)[:, 60:])
    profiles = Profiles(matrix, distance="clarity")
    p_values = closest_pairs(profiles, 2000, Runtime())["p_value"]
    for level in (0.002, 0.01):
        assert 0.6 * level < (p_values <= level).sum() / (400 * 399 / 2) < 1.4 * level


def test_a_given_smoothness_is_that_of_the_null():
    pairs = lfilter([1], [1, -0.8], np.random.default_rng(8).normal(size=(2, 4000, TIMES + 40)))
    fitting, rough = (
        clarity_details(*pairs[..., 40:], ClarityOptions(smoothness=given))["p_value"] < 0.05
        for given in (0.8, 0)
    )
    assert fitting.mean() == pytest.approx(0.05, abs=0.015) and rough.mean() > 0.1


@pytest.mark.slow
def test_each_pair_has_the_null_of_its_own_smoothness():
    random = np.random.default_rng(7)
    rough, other = random.normal(size=(2, 20_000, TIMES))
    walks = random.normal(size=(2, 20_000, TIMES)).cumsum(axis=2)
    for left, right in ((rough, other), (rough, walks[0]), walks):
        p_values = clarity_details(left, right, ClarityOptions())["p_value"]
        assert 0.0003 < (p_values < 0.001).mean() < 0.002
