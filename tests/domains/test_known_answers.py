"""Real networks, against figures from a separate implementation."""

import pandas as pd
import pytest

from benchmarks.networks import infer
from tests.domains.networks import read_real, shuffled


@pytest.mark.parametrize(
    ("network", "counts", "total"),
    [
        ("yeast/ito", (2186, 2893, 5008, 86848), 1959.508640),
        ("yeast/dip", (3840, 18217, 31123, 1166758), 9687.989395),
        ("human/huri_counts", (7586, 45180, 63694, 10445014), 9930.664691),
        ("human/mentha", (16657, 307628, 542982, 132198949), 75230.591920),
    ],
)
def test_association(real_data, network, counts, total):
    model = infer(*read_real(real_data, network), method="association")
    table, summary = model.domain_pairs, model.summary
    assert (summary["proteins"], summary["interactions"], len(table), table.pairs.sum()) == counts
    assert table["probability"].sum() == pytest.approx(total, abs=1e-6)


@pytest.mark.parametrize(
    ("network", "objective"), [("yeast/ito", -7715.2714), ("yeast/dip", -56288.6523)]
)
def test_fifty_plain_em_steps(real_data, network, objective):
    options = {"accelerate": False, "max_iterations": 50}
    model = infer(*read_real(real_data, network), method="em", options=options)
    assert model.summary["objective"] == pytest.approx(objective, abs=1e-4)


@pytest.mark.parametrize(
    ("network", "least"),
    [
        ("yeast/ito", -7709),
        ("yeast/dip", -56211),
        ("human/huri_counts", -179117),
        ("human/mentha", -1276555),
    ],
)
def test_converged_em(real_data, network, least):
    summary = infer(*read_real(real_data, network), method="em").summary
    assert summary["converged"]
    assert summary["objective"] >= least


@pytest.mark.parametrize(
    ("network", "total"),
    [
        ("yeast/y2h_counts", 1298.915972),
        ("yeast/krogan_scores", 7487.565884),
        ("human/huri_counts", 10178.971023),
        ("yeast/string_scores", 56001.383206),
    ],
)
def test_asnm(real_data, network, total):
    model = infer(*read_real(real_data, network), method="asnm")
    assert model.domain_pairs["probability"].sum() == pytest.approx(total, abs=1e-6)


@pytest.mark.parametrize("method", ["em", "svm", "dpea"])
def test_shuffling_changes_no_digit(real_data, method):
    network = read_real(real_data, "yeast/dip")
    first, second = (infer(*given, method=method) for given in (network, shuffled(*network)))
    pd.testing.assert_frame_equal(first.domain_pairs, second.domain_pairs, check_exact=True)


@pytest.mark.parametrize("method", ["association", "em", "dpea", "cosine"])
def test_interpro_annotations(real_data, method):
    summary = infer(*read_real(real_data, "yeast/dip", "domains_interpro"), method=method).summary
    assert (summary["candidates"], summary["converged"]) == (198012, True)
