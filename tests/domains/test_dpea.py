import numpy as np
from hypothesis import given
from numpy.testing import assert_allclose

from benchmarks.networks import infer
from tests.domains.networks import Listing, small_networks


def iterate(listing, probability, free):
    """The published update, until it stands still."""
    observed, pairs = listing.matrix[listing.positive], listing.matrix.sum(axis=0)
    while True:
        chances = listing.noisy_or(probability)[listing.positive]
        updated = np.where(
            free, (probability * (1 / chances @ observed) + 1) / (pairs + 2), probability
        )
        if np.abs(updated - probability).max() < 1e-10:
            return updated, np.maximum(chances, 0.001)
        probability = updated


@given(small_networks())
def test_probabilities_and_scores_are_those_of_the_published_iteration(network):
    listing = Listing(*network)
    observed = listing.matrix[listing.positive]
    fitted, chances = iterate(listing, listing.association(), True)
    scores = []
    for excluded, holders in zip(np.eye(len(fitted), dtype=bool), observed.T, strict=True):
        neighbours = observed[holders].any(axis=0) & ~excluded
        _, without = iterate(listing, np.where(excluded, 0.001, fitted), neighbours)
        scores.append(np.log(chances / without)[holders].sum())
    model = infer(*network, method="dpea")
    assert_allclose(listing.column(model, "probability"), fitted, atol=1e-6)
    assert_allclose(listing.column(model, "score"), scores, atol=1e-5)
