"""Neither the solver nor the order and names of the input change a result."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.networks import infer
from tests.domains.networks import read_real, shuffled, simulated
from tests.solvers.programs import INSTALLED, needs

pytestmark = pytest.mark.slow
CASES = {
    "lpbn": ("lpbn", {}),
    "lpbn, fixed": ("lpbn", {"threshold": 0.5}),
    "emlp": ("emlp", {}),
    "lpnm": ("lpnm", {}),
}
OTHER_SOLVERS = [name for name in INSTALLED if name != "highs"]


def scores(network, method, options, old_names=None):
    model = infer(*network, method=method, options=options)
    assert model.summary["converged"]
    table = model.domain_pairs
    ends = table[["domain_a", "domain_b"]].map((old_names or {}).get if old_names else str)
    index = pd.MultiIndex.from_arrays(np.sort(ends.to_numpy(str), axis=1).T)
    return pd.Series(table["score"].to_numpy(), index).sort_index()


def renamed(interactions, domains):
    """The network under random names, and each domain's old name."""
    ends = ["protein_a", "protein_b"]
    old = sorted({*interactions[ends].stack(), *domains["protein"], *domains["domain"]})
    new = dict(
        zip(old, map("N{}".format, np.random.default_rng(0).permutation(len(old))), strict=True)
    )
    interactions = interactions.assign(**{end: interactions[end].map(new) for end in ends})
    domains = domains[["protein", "domain"]].map(new.get)
    return (interactions, domains), {name: before for before, name in new.items()}


def assert_one_answer(network, method, options, solvers):
    expected = scores(network, method, options)
    other, old_names = renamed(*shuffled(*network))
    found = [scores(other, method, options, old_names)]
    found += [scores(network, method, {**options, "solver": solver}) for solver in solvers]
    for each in found:
        pd.testing.assert_series_equal(each, expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("case", CASES)
def test_simulated(case):
    assert_one_answer(simulated(proteins=80, families=30), *CASES[case], OTHER_SOLVERS)


@needs("cbc")
@pytest.mark.parametrize("method", ["lpem", "parsimony"])
def test_methods_that_build_on_a_program(method):
    network = simulated()
    by_highs, by_cbc = (scores(network, method, {"solver": name}) for name in ("highs", "cbc"))
    pd.testing.assert_series_equal(by_highs, by_cbc, rtol=0, atol=1e-6)


@pytest.mark.parametrize("case", CASES)
def test_yeast(real_data, case):
    network = read_real(real_data, "yeast/krogan_scores" if case == "lpnm" else "yeast/dip")
    assert_one_answer(network, *CASES[case], OTHER_SOLVERS)


def test_a_best_threshold_among_many_close_kinks():
    # Here the optimal face's constraints disagree by rounding.
    assert_one_answer(simulated(proteins=600), "lpbn", {}, solvers=[])
