import pandas as pd
import pytest

from benchmarks.networks import infer
from ppi.core.errors import InputError, LimitError
from ppi.core.runtime import Runtime
from ppi.domains.network.screen import NetworkOptions
from ppi.domains.simulation import SimulationOptions, simulate
from tests.domains.networks import domain_pairs_of, domain_sets


def draw(**options):
    return simulate(SimulationOptions(**options))


def test_the_seed_decides_everything():
    first, again, other = (draw(proteins=100, strengths=True, seed=seed) for seed in (1, 1, 2))
    for name, table in vars(first).items():
        pd.testing.assert_frame_equal(table, getattr(again, name))
        assert not table.equals(getattr(other, name))


def test_planted_pairs_interact_as_often_as_stated():
    drawn = draw(proteins=600, families=12, planted=5, domains_per_protein=1, noise=0, missed=0.5)
    options = NetworkOptions(universe="annotated")
    model = infer(drawn.interactions, drawn.domains, method="association", network=options)
    both = model.domain_pairs.merge(drawn.planted, on=["domain_a", "domain_b"], how="outer")
    assert both["probability_x"].tolist() == pytest.approx(both["probability_y"] / 2, abs=0.05)


def test_noise_is_the_share_that_no_planted_pair_explains():
    drawn = draw(noise=0.4, strengths=True)
    held = domain_sets(drawn.domains)
    planted = set(zip(drawn.planted["domain_a"], drawn.planted["domain_b"], strict=True))
    false = drawn.interactions.apply(
        lambda row: planted.isdisjoint(domain_pairs_of(held[row.protein_a], held[row.protein_b])),
        axis=1,
    )
    strength = drawn.interactions["strength"]
    assert false.mean() == pytest.approx(0.4, abs=0.02)
    assert strength.between(0, 1, inclusive="right").all()
    assert strength[false].mean() < 0.2 < 0.5 < strength[~false].mean()


def test_stickiness_makes_hubs():
    def highest_degree(stickiness):
        interactions = draw(noise=0.9, stickiness=stickiness).interactions
        return interactions.stack().value_counts().max()

    assert highest_degree(1.5) > 3 * highest_degree(0)


def test_domains_are_heavy_tailed_and_do_not_overlap():
    domains = draw().domains
    counts = domains["domain"].value_counts()
    assert counts.max() > 10 * counts.median()
    assert (domains["start"] > domains.groupby("protein")["end"].shift(fill_value=0)).all()


def test_impossible_requests_are_refused():
    with pytest.raises(InputError, match="Cannot plant 4 pairs"):
        draw(families=2, planted=4)
    for options in {"proteins": 10**12}, {"proteins": 10**5, "families": 1}, {"noise": 1 - 1e-9}:
        with pytest.raises(LimitError):
            simulate(SimulationOptions(**options), Runtime(memory_limit=10**9))
