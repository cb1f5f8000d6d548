import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score
from sklearn.svm import LinearSVC

from benchmarks.networks import infer, one_screen
from ppi.core.errors import InputError
from ppi.domains.inference import fit_model
from tests.domains.networks import Listing, pairs_table, simulated, small_networks


@pytest.mark.slow
@given(small_networks(), st.sampled_from([0.1, 1.0, 10.0]))
def test_weights_are_scikit_learns_on_every_pair(network, cost):
    listing = Listing(*network)
    assume(not listing.positive.all())
    model = infer(*network, method="svm", options={"cost": cost, "tolerance": 1e-13})
    peer = LinearSVC(C=cost, class_weight="balanced", dual=True, tol=1e-9, max_iter=10**6)
    peer.fit(listing.matrix, listing.positive)
    assert_allclose(listing.column(model, "score"), peer.coef_[0], atol=1e-5)
    assert model.summary["intercept"] == pytest.approx(peer.intercept_[0], abs=1e-5)


def test_the_gap_of_a_stopped_fit_bounds_the_optimum():
    best, stopped = (
        infer(*simulated(), method="svm", options=options).summary
        for options in ({"tolerance": 1e-12}, {"tolerance": 0.5})
    )
    assert 0 < stopped["objective"] * (1 - stopped["gap"]) <= best["objective"]
    assert best["objective"] < stopped["objective"]


def test_a_stopped_fit_says_so_and_a_fit_of_no_steps_is_refused():
    summary = infer(*simulated(), method="svm", options={"max_iterations": 1}).summary
    assert not summary["converged"] and summary["notes"][0].startswith("Not converged")
    with pytest.raises(InputError, match="max_iterations"):
        infer(*simulated(), method="svm", options={"max_iterations": 0})


@pytest.mark.slow
def test_probabilities_are_calibrated_on_pairs_never_seen():
    interactions, domains = simulated(proteins=200, strengths=False)
    listing = Listing(interactions, domains)
    labelled = pairs_table(listing.pairs).assign(label=listing.positive.astype(int))
    network = one_screen(labelled, domains)
    held_out = np.random.default_rng(0).random(len(labelled)) < 0.3
    predictor, test = (
        fit_model(network.without(network.listed[held_out]), "svm").predictor,
        network.listed[held_out],
    )
    predicted = predictor.pairs(test.first, test.second)
    assert predicted.sum() == pytest.approx(test.positive.sum(), rel=0.25)
    assert roc_auc_score(test.positive, predicted) > 0.8


def test_rows_stepped_in_parts_give_the_same_weights(monkeypatch):
    options = {"tolerance": 1e-12}
    whole = infer(*simulated(), method="svm", options=options)
    monkeypatch.setattr("ppi.domains.methods.svm.PART_SIZE", 1500)
    in_parts = infer(*simulated(), method="svm", options=options)
    listing = Listing(*simulated())
    assert_allclose(listing.column(in_parts, "score"), listing.column(whole, "score"), atol=1e-5)
