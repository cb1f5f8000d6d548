"""Optima that a separate implementation found on real networks."""

import pytest

from benchmarks.networks import infer
from tests.domains.networks import read_real

FIXED = {"threshold": 0.5}


@pytest.mark.parametrize(
    ("network", "method", "options", "objective"),
    [
        ("yeast/ito", "lpbn", {}, 38.14),
        ("yeast/ito", "lpbn", FIXED, 44.108325),
        ("yeast/ito", "emlp", {}, 5971.866924),
        ("yeast/dip", "lpbn", {}, 293.96),
        ("yeast/dip", "lpbn", FIXED, 522.685777),
        ("yeast/dip", "emlp", {}, 42986.111527),
        ("human/huri_counts", "lpbn", {}, 836.86),
        ("human/huri_counts", "lpbn", FIXED, 3564.144169),
        ("human/mentha", "lpbn", {}, 5752.58),
        ("yeast/y2h_counts", "lpnm", {}, 70.776836),
        ("yeast/krogan_scores", "lpnm", {}, 1115.153089),
        ("yeast/string_scores", "lpnm", {}, 9471.696978),
        ("human/huri_counts", "lpnm", {}, 1267.151766),
        ("human/mentha", "lpnm", {}, 22325.076316),
    ],
)
def test_known_optimum(real_data, network, method, options, objective):
    summary = infer(*read_real(real_data, network), method=method, options=options).summary
    assert summary["objective"] == pytest.approx(objective, abs=1e-6)
    assert summary["converged"] and summary["gap"] < 1e-8


@pytest.mark.parametrize("method", ["lpbn", "emlp", "lpnm", "parsimony"])
def test_many_domains_a_protein(real_data, method):
    name = "yeast/krogan_scores" if method == "lpnm" else "yeast/dip"
    network = read_real(real_data, name, "domains_interpro")
    options = {"samples": 5} if method == "parsimony" else {}
    summary = infer(*network, method=method, options=options).summary
    assert summary["converged"] and summary["gap"] < 1e-8
