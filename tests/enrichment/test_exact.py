import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from ppi.enrichment.hypergeometric import (
    Tables,
    fisher_log_p,
    interval,
    log_probability,
    odds_ratio,
)
from tests.effort import cases


def one_table(overlap, query_size, set_size, universe_size):
    return Tables(np.array([overlap]), np.array([set_size]), query_size, universe_size)


def exact_distribution(query_size, set_size, universe_size):
    """Every overlap's probability as a fraction of whole numbers."""
    outside, draws = universe_size - set_size, math.comb(universe_size, query_size)
    overlaps = range(max(0, query_size - outside), min(query_size, set_size) + 1)
    ways = {k: math.comb(set_size, k) * math.comb(outside, query_size - k) for k in overlaps}
    return {overlap: Fraction(count, draws) for overlap, count in ways.items()}


@st.composite
def margins(draw, largest):
    universe_size = draw(st.integers(1, largest))
    return draw(st.integers(0, universe_size)), draw(st.integers(1, universe_size)), universe_size


@settings(max_examples=cases(60))
@given(margins(largest=120))
def test_every_tail_equals_whole_number_arithmetic(sizes):
    query_size, set_size, universe_size = sizes
    exact = exact_distribution(*sizes)
    tables = Tables(np.array(list(exact)), np.full(len(exact), set_size), query_size, universe_size)
    for test, counted in [
        ("enrichment", lambda other, seen: other >= seen),
        ("depletion", lambda other, seen: other <= seen),
        ("two-sided", lambda other, seen: exact[other] <= exact[seen]),
    ]:
        expected = [float(sum(exact[other] for other in exact if counted(other, k))) for k in exact]
        np.testing.assert_allclose(np.exp(fisher_log_p(tables, test)), expected, rtol=1e-10)


@pytest.mark.parametrize("overlap", [2, 12, 60, 200, 240, 400])
def test_tiny_p_values_keep_their_accuracy(overlap):
    tail = sum(p for k, p in exact_distribution(500, 450, 20_000).items() if k >= overlap)
    expected = math.log(tail.numerator) - math.log(tail.denominator)
    assert overlap < 240 or expected < math.log(1e-250)
    assert overlap < 400 or expected < math.log(1e-300)
    found = fisher_log_p(one_table(overlap, 500, 450, 20_000), "enrichment")
    assert found[0] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("test", "alternative"), [("enrichment", "greater"), ("depletion", "less"), ("two-sided",) * 2]
)
@pytest.mark.parametrize("sizes", [(2000, 500), (900, 19_500), (19_000, 18_000), (300, 40)])
def test_long_and_skewed_tails_equal_scipy(test, alternative, sizes):
    edges = one_table(0, *sizes, 20_000)
    overlaps = np.linspace(edges.least[0], edges.most[0], 40).astype(int)
    tables = Tables(overlaps, np.full(40, sizes[1]), sizes[0], 20_000)
    cells = np.transpose(tables.cells).reshape(-1, 2, 2)
    expected = [stats.fisher_exact(table, alternative).pvalue for table in cells]
    np.testing.assert_allclose(np.exp(fisher_log_p(tables, test)), expected, rtol=1e-9, atol=1e-290)


def test_worked_examples():
    urn = one_table(5, 8, 10, 60)
    assert np.exp(log_probability(urn)) == pytest.approx(0.001930415, rel=1e-6)
    assert np.exp(fisher_log_p(urn, "enrichment")) == pytest.approx(0.00203332, rel=1e-6)
    assert odds_ratio(urn) == pytest.approx(14.4214, rel=1e-4)
    term = one_table(113, 528, 2545, 18374)
    assert np.exp(fisher_log_p(term, "enrichment")) == pytest.approx(1.034e-6, rel=1e-3)


@pytest.mark.parametrize(
    "counts",
    [
        (5, 8, 10, 60),
        (0, 8, 10, 60),
        (8, 8, 10, 60),
        (1, 500, 2, 20_000),
        (1, 500, 9000, 20_000),
        (449, 500, 450, 20_000),
        (1100, 2000, 10_000, 20_000),
        (7, 9, 10, 12),
    ],
)
@pytest.mark.slow
def test_odds_ratio_and_interval_equal_scipy(counts):
    table = one_table(*counts)
    expected = stats.contingency.odds_ratio(np.reshape(table.cells, (2, 2)))
    assert odds_ratio(table)[0] == pytest.approx(expected.statistic, rel=1e-7)
    for confidence in (0.95, 0.999):
        limits = np.ravel(interval(table, confidence))
        np.testing.assert_allclose(limits, expected.confidence_interval(confidence), rtol=1e-6)


def test_a_set_that_is_the_whole_universe_has_no_odds_ratio():
    assert np.isnan(odds_ratio(one_table(4, 4, 30, 30))).all()


def test_matches_r(real_data):
    for row in pd.read_csv(real_data / "r-reference/hypergeometric.tsv", sep="\t").itertuples():
        table = one_table(row.k, row.n, row.K, row.N)
        for test, expected in [
            ("enrichment", row.p_upper),
            ("depletion", row.p_lower),
            ("two-sided", row.fisher_two_sided),
        ]:
            assert np.exp(fisher_log_p(table, test)) == pytest.approx(expected, rel=1e-9)
        assert np.exp(log_probability(table)) == pytest.approx(row.dhyper, rel=1e-9)
        # R stops its searches early.
        assert odds_ratio(table) == pytest.approx(row.or_cmle, rel=1e-4)
        limits = np.ravel(interval(table, 0.95))
        np.testing.assert_allclose(limits, [row.ci95_low, row.ci95_high], rtol=2e-3)
