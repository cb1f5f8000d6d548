import numpy as np
from hypothesis import given
from numpy.testing import assert_allclose

from benchmarks.networks import infer
from tests.domains.networks import Listing, small_networks


@given(small_networks())
def test_association(network):
    listing = Listing(*network)
    model = infer(*network, method="association")
    assert_allclose(listing.column(model, "probability"), listing.association())


@given(small_networks())
def test_asnm(network):
    listing = Listing(*network, listed=True)
    expected = [listing.strength[holders].mean() for holders in listing.matrix.T]
    assert_allclose(listing.column(infer(*network, method="asnm"), "probability"), expected)


@given(small_networks())
def test_apm(network):
    listing = Listing(*network, listed=True)
    parts = 1 - (1 - listing.strength) ** [1 / len(holds) for holds in listing.holds]
    expected = [parts[holders].mean() for holders in listing.matrix.T]
    assert_allclose(listing.column(infer(*network, method="apm"), "probability"), expected)


@given(small_networks())
def test_cosine(network):
    listing = Listing(*network)
    interactions = [
        holds for holds, yes in zip(listing.holds, listing.positive, strict=True) if yes
    ]

    def total(domain):
        return sum(any(domain in pair for pair in holds) for holds in interactions)

    expected = [
        sum((a, b) in holds for holds in interactions) / np.sqrt(total(a) * total(b))
        for a, b in listing.candidates
    ]
    assert_allclose(listing.column(infer(*network, method="cosine"), "score"), expected)
