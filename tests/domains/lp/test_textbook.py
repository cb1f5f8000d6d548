"""Each method gives the least-norm optimum of the program with a row for every protein pair."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks import textbook
from benchmarks.networks import infer
from ppi.domains.methods.lp import level
from ppi_solvers.zero_one import ascent, large, parts
from tests.domains.lp.reference import (
    assert_least_norm_optimum,
    column,
    lowest_best_threshold,
    rates_of,
)
from tests.domains.networks import simulated, small_networks, tables

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error::RuntimeWarning")]
networks = small_networks() | st.builds(
    simulated,
    proteins=st.just(30),
    families=st.just(14),
    planted=st.just(6),
    seed=st.integers(0, 999),
)
margin_options = st.fixed_dictionaries(
    {
        "threshold": st.sampled_from([None, None, 0.5, 0.2]),
        "margin": st.sampled_from([0.01, 0.1]),
        "negative_weight": st.sampled_from([1, 0.3, 2]),
    }
)


def check_margins(network, method, options, **bounds):
    model, pairs = infer(*network, method=method, options=options), textbook.list_pairs(*network)
    book, rates = textbook.lpbn(pairs, **options, **bounds), rates_of(model, pairs)
    assert_least_norm_optimum(model, book, rates)
    assert model.summary["threshold"] == pytest.approx(lowest_best_threshold(book, rates), abs=1e-6)
    return model


def check_lpnm(network):
    model, pairs = infer(*network, method="lpnm"), textbook.list_pairs(*network)
    assert_least_norm_optimum(model, textbook.lpnm(pairs), rates_of(model, pairs))
    return model


@given(networks, margin_options)
def test_lpbn(network, options):
    check_margins(network, "lpbn", options)


@given(networks, margin_options)
def test_emlp(network, options):
    em = infer(*network, method="em", options={"accelerate": False, "max_iterations": 50})
    rates = -np.log1p(-np.minimum(column(em, textbook.list_pairs(*network)), 0.999))
    check_margins(network, "emlp", options, lower=0.95 * rates, upper=1.05 * rates)


@given(networks)
def test_lpnm(network):
    check_lpnm(network)


@given(networks)
def test_parsimony_with_every_interaction_kept(network):
    model = infer(*network, method="parsimony", options={"reliability": 1, "samples": 2})
    pairs = textbook.list_pairs(*network)
    assert_least_norm_optimum(model, textbook.parsimony(pairs), column(model, pairs, "score"))


def test_parsimony_averages_over_samples():
    # x–y explains both. An interaction that is kept alone is shared by its two domain pairs.
    network = tables(["AB", "AC"], {"A": "x", "B": "yv", "C": "yw"})
    model = infer(*network, method="parsimony", options={"samples": 4000})
    scores = model.domain_pairs.set_index(["domain_a", "domain_b"])["score"].to_dict()
    expected = {("x", "y"): 1 / 4 + 2 / 8, ("v", "x"): 1 / 8, ("w", "x"): 1 / 8}
    assert scores == pytest.approx(expected, abs=0.02)
    assert model.summary["objective"] == pytest.approx(3 / 4, abs=0.02)


@pytest.fixture
def every_block_large(monkeypatch):
    monkeypatch.setattr(parts, "LARGE_BLOCK", 2)
    monkeypatch.setattr("ppi.domains.methods.lp.cover.SMALL_SAMPLE", 0)


@pytest.fixture
def pdhg_never_finishes(monkeypatch):
    for name in "EXACT", "ROUNDING", "FAST":
        monkeypatch.setattr(large, name, -1)
    monkeypatch.setattr(level, "ROUNDS_TO_PROVE", 0)


@given(networks, margin_options)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_lpbn_by_the_way_of_large_blocks(every_block_large, network, options):
    check_margins(network, "lpbn", options)


@pytest.mark.parametrize("finish", ["pdhg", "simplex", "piqp"])
def test_each_way_to_finish_a_large_block_gives_the_same(
    every_block_large, request, monkeypatch, finish
):
    if finish == "simplex":
        request.getfixturevalue("pdhg_never_finishes")
    if finish == "piqp":
        monkeypatch.setattr(ascent, "STEPS_TO_SETTLE", 0)
        monkeypatch.setattr(ascent, "FIRST_STEPS", 1)
        monkeypatch.setattr(ascent, "FACTORISATIONS", 0)
    network = simulated(families=20, planted=12)
    models = [check_margins(network, "lpbn", {"threshold": t}) for t in (None, 0.5)]
    models.append(check_lpnm(network))
    cover = infer(*network, method="parsimony", options={"reliability": 1, "samples": 2})
    pairs = textbook.list_pairs(*network)
    assert_least_norm_optimum(cover, textbook.parsimony(pairs), column(cover, pairs, "score"))
    assert all("pdhg" in model.summary["solvers_used"] for model in models)
    assert "dual ascent" in models[1].summary["solvers_used"]


@pytest.mark.parametrize("large_blocks", [False, True])
def test_a_best_threshold_far_above_the_margin(large_blocks, request):
    # A binds the protein with all six domains and none with five: 6θ ≥ b + c and 5θ ≤ b − c.
    if large_blocks:
        request.getfixturevalue("every_block_large")
    held = {"A": "x", "B": "pqrstu"}
    held |= {name: "pqrstu".replace(name.lower(), "") for name in "PQRSTU"}
    pairs, domains = tables([f"A{name}" for name in "BPQRSTU"], held)
    model = check_margins((pairs.assign(strength=[1.0] + [0.0] * 6), domains), "lpbn", {})
    assert model.summary["threshold"] == pytest.approx(-np.expm1(-0.11))


@pytest.mark.parametrize(
    ("threshold", "limit"),
    [
        (None, "zero_one.large.MOST_BINDING_ROWS"),
        (0.5, "zero_one.large.MOST_BINDING_ROWS"),
        (0.5, "solver.EXACT_SECONDS"),
    ],
)
def test_a_block_too_large_for_simplex_is_left_at_a_true_gap(
    every_block_large, pdhg_never_finishes, monkeypatch, threshold, limit
):
    network = simulated(proteins=200, families=40, planted=40)
    monkeypatch.setattr(f"ppi_solvers.{limit}", 0)
    monkeypatch.setattr("ppi_solvers.solver.LATE_SHARE", 0)
    exact, rough = (
        infer(*network, method="lpbn", options={"threshold": threshold, "gap": gap}).summary
        for gap in (0, 0.05)
    )
    assert exact["converged"] and not rough["converged"]
    assert rough["stopped"] == "gap" and "gap" in rough["notes"][0]
    assert rough["gap"] <= 0.05
    assert rough["bound"] - 1e-9 <= exact["objective"] <= rough["objective"] + 1e-9
