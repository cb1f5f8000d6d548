"""`direct` and the interfaces of protein pairs, against a calculation with sets and loops."""

import functools
import itertools
import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks.networks import infer
from ppi.domains.methods.evidence.contacts.weights import shipped_weights

SIZE = 40
WEIGHTS = shipped_weights()


class World:
    """A random network with homodimers, proteins without domains and some known contacts."""

    def __init__(self):
        random = np.random.default_rng(0)
        ends = np.sort(
            [*random.integers(SIZE, size=(150, 2)), *([n, n] for n in range(0, SIZE, 9))]
        )
        self.edges = set(map(tuple, ends.tolist()))
        held = [(p, d) for p in range(SIZE) for d in random.permutation(25)[: p % 4]]
        self.model = infer(
            pd.DataFrame(sorted(self.edges), columns=["protein_a", "protein_b"]).map(
                "P{:02}".format
            ),
            pd.DataFrame(held, columns=["protein", "domain"]).map("P{:02}".format),
            structures=pd.DataFrame({"domain_a": ["P01", "P03"], "domain_b": ["P02", "P07"]}),
        )
        assert len(self.model.annotation.proteins) == SIZE
        self.domains = [self.model.annotation.domains_of(p).tolist() for p in range(SIZE)]
        rows = self.model.tables["contacts"].itertuples()
        self.table = {(row.first, row.second): (row.probability, row.site) for row in rows}

    def partners(self, protein):
        return {p for edge in self.edges if protein in edge for p in edge} - {protein}

    def held(self, ours, theirs):
        """Each domain pair's probability, and its odds of being the interface."""
        pairs = {(min(pair), max(pair)) for pair in itertools.product(ours, theirs)}
        return {pair: self.table.get(pair, WEIGHTS.background) for pair in pairs}

    def users(self, *pair):
        return math.prod(sum(domain in own for own in self.domains) for domain in pair)

    def clustering(self, protein):
        pairs = [*itertools.combinations(sorted(self.partners(protein)), 2)]
        return sum(pair in self.edges for pair in pairs) / max(len(pairs), 1)

    def features(self, first, second, domains=None):
        ours, theirs = self.partners(first), self.partners(second)
        shared = set() if first == second else ours & theirs
        held = self.held(self.domains[first] if domains is None else domains, self.domains[second])
        listed = [(pair, x) for pair, x in held.items() if pair in self.table]
        best = max([WEIGHTS.background[0], *(x[0] for (a, b), x in held.items() if a != b)])
        return {
            "shared_partners": math.log(1 + len(shared)),
            "resource_allocation": math.log(0.02 + sum(1 / len(self.partners(p)) for p in shared)),
            "degrees": math.log((1 + len(ours)) * (1 + len(theirs))),
            "greater_degree": math.log(1 + max(len(ours), len(theirs))),
            "homodimer": first == second,
            "best_contact": math.log(best),
            "known_contact": best == 1,
            "rare_contact": max(
                [0, *(x[0] / self.users(a, b) ** (1 / 3) for (a, b), x in listed if a != b)]
            ),
            "shared_domain": max([0, *(x[0] for (a, b), x in held.items() if a == b)]),
        }

    def unlisted(self, first, second, predicted, domains=None):
        features = self.features(first, second, domains)
        features["prediction"] = (1 - features["rare_contact"]) * math.log(predicted + 1e-9)
        return 1 / (1 + math.exp(-weighed(WEIGHTS.unlisted, features)))

    @functools.cached_property
    def listed(self):
        features, direct = {edge: self.features(*edge) for edge in self.edges}, {}
        for (first, second), own in features.items():
            ours, theirs = self.partners(first), self.partners(second)
            overlap = len(ours & theirs) / max(min(len(ours), len(theirs)), 1)
            near = {"homodimer": 1} if first == second else own | {"overlap": overlap}
            closeness = weighed(WEIGHTS.closeness, near)
            more = {
                "closeness": closeness,
                "saturation": math.log(1 + math.exp(closeness + 4)),
                "clustering": (first != second)
                * (self.clustering(first) + self.clustering(second)),
            }
            direct[first, second] = 1 / (1 + math.exp(-weighed(WEIGHTS.listed, own | more)))
        return direct


def weighed(regression, features):
    """The network has one screen, no strengths and no expanded pairs, so those features are 0."""
    terms = (weight * features.get(name, 0) for name, weight in regression.weights.items())
    return regression.intercept + sum(terms)


@pytest.fixture(scope="module")
def world():
    return World()


def test_direct_by_a_list_and_against_all(world):
    first, second = np.indices((SIZE, SIZE)).reshape(2, -1)
    predicted = np.random.default_rng(1).random(SIZE**2) ** 4
    expected = [
        world.listed.get((min(a, b), max(a, b))) or world.unlisted(a, b, probability)
        for a, b, probability in zip(first.tolist(), second.tolist(), predicted, strict=True)
    ]
    contacts = world.model.contacts
    by_list = contacts.direct(first, second, predicted)
    assert_allclose(by_list, expected, rtol=1e-5)
    rows = [
        contacts.direct_against_all(
            np.array(domains, dtype=int), protein, predicted[first == protein]
        )
        for protein, domains in enumerate(world.domains)
    ]
    assert np.concatenate(rows).tolist() == by_list.tolist()
    assert not len(contacts.direct(first[:0], second[:0], predicted[:0]))


def test_direct_of_a_bare_set_of_domains(world):
    found = world.model.contacts.direct_against_all(np.array([1, 3]), None, np.full(SIZE, 0.1))
    assert_allclose(found, [world.unlisted(None, p, 0.1, [1, 3]) for p in range(SIZE)], rtol=1e-6)


def test_confidence_is_a_domain_pairs_share_of_the_odds(world):
    contacts, everyone = world.model.contacts, np.arange(SIZE)
    for protein, domains in enumerate(world.domains):
        sites = contacts.sites(np.full(SIZE, protein), everyone)
        by_domains = contacts.sites_with(np.array(domains, dtype=int), everyone, protein)
        assert all(np.array_equal(x, vars(by_domains)[name]) for name, x in vars(sites).items())
        for partner in range(SIZE):
            odds = {pair: x[1] for pair, x in world.held(domains, world.domains[partner]).items()}
            own = sites[sites.pair == partner]
            pairs = [tuple(sorted(pair)) for pair in zip(own.domain_a, own.domain_b, strict=True)]
            assert pairs == sorted(odds, key=lambda pair: (-odds[pair], pair))
            expected = [odds[pair] / (1 + sum(odds.values())) for pair in pairs]
            assert_allclose(own.confidence, expected, rtol=1e-6)


def test_a_known_contact_counts_by_how_few_other_protein_pairs_could_use_it():
    def answers(rivals):
        rows = [
            ("a", "A"),
            ("b", "B"),
            ("c", "C"),
            *((f"r{n}", "AB"[n % 2]) for n in range(rivals)),
        ]
        model = infer(
            pd.DataFrame({"protein_a": ["a", "b"], "protein_b": ["c", "c"]}),
            pd.DataFrame(rows, columns=["protein", "domain"]),
            structures=pd.DataFrame({"domain_a": ["A", "A"], "domain_b": ["B", "C"]}),
        )
        pairs = np.array([0, 0]), np.array([1, 2])
        direct = model.contacts.direct(*pairs, np.full(2, 1e-4))
        return np.append(direct, model.contacts.sites(*pairs).confidence)

    assert (answers(0) > answers(10)).all() and (answers(10) > answers(200)).all()
