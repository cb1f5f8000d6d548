import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize

import ppi
from benchmarks.networks import infer, one_screen
from ppi.core import runtime
from ppi.core.errors import InputError, LimitError
from ppi.core.runtime import Runtime
from ppi.domains.methods.em import likelihood, screening
from ppi.domains.methods.em import method as em
from ppi.domains.network.problem import Problem
from tests.domains.networks import Listing, pairs_table, simulated, small_networks, tables

error_rates = st.sampled_from([(0.8, 2.5e-4), (0.3, 0.05), (0.0, 0.01), (0.5, 0.0), (0.0, 0.0)])


def run(network, rates=(0.8, 2.5e-4), **options):
    errors = {"false_negative_rate": rates[0], "false_positive_rate": rates[1]}
    return infer(*network, method="em", options={**errors, **options})


def observed_chance(listing, probability, missed, spurious):
    interacts = listing.noisy_or(probability)
    return interacts * (1 - missed) + (1 - interacts) * spurious


def log_likelihood(listing, probability, missed=0.8, spurious=2.5e-4):
    chance = observed_chance(listing, probability, missed, spurious)
    return np.log(np.where(listing.positive, chance, 1 - chance)).sum()


@pytest.mark.slow
@given(small_networks(), st.sampled_from([(0.8, 2.5e-4), (0.3, 0.05)]))
def test_plain_steps_are_the_published_ones(network, rates):
    listing, (missed, spurious) = Listing(*network), rates
    probability = np.minimum(listing.association(), 1 - 1e-6)
    for _ in range(20):
        chance = observed_chance(listing, probability, missed, spurious)
        factor = np.where(listing.positive, (1 - missed) / chance, missed / (1 - chance))
        probability = probability * (factor @ listing.matrix) / listing.matrix.sum(axis=0)
    model = run(network, rates, accelerate=False, max_iterations=20)
    assert model.summary["iterations"] == 20
    assert_allclose(listing.column(model, "probability"), probability, atol=1e-9)


@pytest.mark.slow
@given(small_networks(), error_rates, st.booleans())
def test_the_likelihood_of_all_pairs_never_falls(network, rates, accelerate):
    listing, values = Listing(*network), []
    for iterations in 0, 1, 2, 3, 5, 9, 200:
        model = run(network, rates, accelerate=accelerate, max_iterations=iterations)
        values.append(log_likelihood(listing, listing.column(model, "probability"), *rates))
        assert model.summary["objective"] == pytest.approx(values[-1], abs=1e-5)
    assert (np.diff(values) > -1e-7).all()


@pytest.mark.parametrize("seed", range(3))
def test_a_general_optimiser_cannot_improve_on_the_answer(seed):
    network = simulated(proteins=25, seed=seed)
    listing, model = Listing(*network), run(network)
    start = listing.column(model, "probability")
    polished = minimize(lambda x: -log_likelihood(listing, x), start, bounds=[(0, 1)] * len(start))
    assert model.summary["converged"]
    assert -polished.fun < model.summary["objective"] + 1e-3


@pytest.mark.parametrize("rates", [(0.8, 2.5e-4), (0.5, 0.0)])
@pytest.mark.parametrize("kept_share", [screening._KEPT_SHARE, 1e9])
def test_no_domain_pair_is_left_at_0_that_would_rise(monkeypatch, kept_share, rates):
    monkeypatch.setattr(screening, "_KEPT_SHARE", kept_share)
    monkeypatch.setattr(screening, "_FEW_PAIRS", 0)
    network = simulated(proteins=60)
    listing, model = Listing(*network), run(network, rates)
    found, value = listing.column(model, "probability"), model.summary["objective"]
    assert value == pytest.approx(log_likelihood(listing, found, *rates))
    assert (found == 0).any()
    for raised in np.eye(len(found))[found == 0]:
        assert log_likelihood(listing, found + 1e-3 * raised, *rates) < value + 1e-4


def test_a_network_that_noise_explains_has_no_domain_pair():
    rows = [(f"P{number}", f"P{number + 1}") for number in range(0, 400, 2)]
    network = tables(rows, {f"P{number}": ["common"] for number in range(400)})
    model = run(network, (0.5, 0.1))
    assert model.domain_pairs["probability"].item() == 0
    assert model.summary["objective"] == pytest.approx(200 * np.log(0.1) + 79_600 * np.log(0.9))


@pytest.mark.parametrize(("interactions", "expected"), [(1, 0.09975 / 0.19975), (3, 1.0)])
def test_a_lone_domain_pair_has_a_closed_form(interactions, expected):
    partners = "BCDEFGHIJK"
    rows = [("A", partner, float(partner in partners[:interactions])) for partner in partners]
    model = run(tables(rows, {"A": "x", **dict.fromkeys(partners, "y")}, ["strength"]))
    assert model.domain_pairs["probability"].item() == pytest.approx(expected, abs=1e-6)


def test_the_number_of_workers_changes_nothing(monkeypatch):
    monkeypatch.setattr(likelihood, "_BATCH", 200)
    results = []
    for workers in 1, 3:
        monkeypatch.setattr(runtime, "core_count", lambda workers=workers: workers)
        results.append(run(simulated()).domain_pairs)
    pd.testing.assert_frame_equal(*results, check_exact=True)


def test_a_time_limit_covers_the_rows_and_fails_where_nothing_was_solved():
    with pytest.raises(LimitError, match="before anything was solved"):
        run(simulated(), time_limit=1e-9)


@pytest.mark.slow
def test_a_model_that_stopped_early_says_so_wherever_it_is_used():
    def dawdle(progress):
        time.sleep(1.0 if progress.stage.startswith("EM") else 0)

    options, slow = {"time_limit": 1.0}, Runtime(report=dawdle)
    model = infer(*simulated(), method="em", options=options, runtime=slow)
    assert (model.summary["converged"], model.summary["stopped"]) == (False, "time limit")
    ppi.save_model(model, "early")
    answers = [
        ppi.predict("early", pairs_table([("SIM01", "SIM02")])),
        ppi.screen("early", top=1),
        ppi.lookup("early", "SIM01"),
        ppi.explain_pair("early", "SIM01", "SIM02"),
        ppi.lookup_domain("early", "DOM01"),
    ]
    for answer in answers:
        assert "stopped early" in answer.summary["notes"][0]
    assert "time limit" in ppi.get_model("early").item.details["stopped_early"]


def test_a_start_of_the_callers_own():
    network = simulated()
    problem = Problem(one_screen(*network))
    start = np.full(len(problem.candidates), 0.01)
    fit = em.fit(
        problem, em.EmOptions(max_iterations=0, accelerate=False), runtime.Runtime(), start
    )
    assert fit.objective == pytest.approx(log_likelihood(Listing(*network), start))


def test_error_rates_that_leave_no_signal_are_refused():
    with pytest.raises(InputError, match="add up to less than 1"):
        run(simulated(), (0.8, 0.2))
