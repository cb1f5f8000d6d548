"""The default method's and blend's predictions, against the page that states them."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import coo_array
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors

from benchmarks.networks import infer, one_screen
from ppi.core.runtime import Runtime
from ppi.domains.methods.blend.method import Quadratic
from ppi.domains.methods.evidence.partners.features import ATTRIBUTES, FEATURES, Features
from ppi.domains.methods.evidence.partners.learnt import (
    Constants,
    Learnt,
    domain_affinities,
    leading_factors,
    nearest_by_embedding,
    regress,
)
from ppi.domains.methods.evidence.partners.profiles import Columns, PairList
from ppi.domains.methods.evidence.partners.training import examples
from ppi.domains.methods.evidence.partners.weights import Examples, Term, fit_terms
from ppi.domains.model.prediction import Query
from ppi.domains.network.graph import Graph
from ppi.domains.network.screen import NetworkOptions
from tests.domains.networks import pairs_table, simulated, tables

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
both_methods = pytest.mark.parametrize("method", ["evidence", "blend"])


def with_clans(**options):
    interactions, domains = simulated(**options)
    names = sorted(set(domains["domain"]))[::2]
    return (
        interactions,
        domains,
        pd.DataFrame({"domain": names, "clan": [f"C{n % 3}" for n in range(len(names))]}),
    )


def vectors(proteins, values):
    return pd.DataFrame(values).rename(columns=str).assign(protein=list(proteins))


def graph_of(**options):
    return Graph(one_screen(*simulated(**options)).main)


@pytest.fixture(scope="module")
def features_and_dense():
    interactions, domains, clans = with_clans()
    domains = domains[~domains["protein"].str.endswith("7")]
    screen = one_screen(interactions, domains, domain_names=clans).main
    graph, annotation = Graph(screen), screen.annotation
    embeddings = vectors(annotation.proteins, np.random.default_rng(0).normal(size=(graph.size, 4)))
    cosines = nearest_by_embedding(screen, embeddings, screen.members, 5)
    learnt = Learnt.of(graph, cosines, FEATURES, Runtime())
    partners, has = graph.adjacency.toarray(), annotation.incidence.toarray()
    degree, shrunk = partners.sum(axis=1), graph.shrunk_degree
    in_clan = [has[:, annotation.clans == clan].any(axis=1) for clan in range(3)]
    families = np.column_stack([has, *in_clan]) / np.sqrt(has.sum(axis=1, keepdims=True).clip(1))
    offered = (np.sqrt(shrunk) * screen.screened) @ families
    alike = families / (offered + np.sqrt(degree.sum() / screen.screened.sum())) @ families.T
    affinity, of_domains = learnt.affinities.toarray().astype(float), families[:, : has.shape[1]]
    smooth = learnt.factors * learnt.eigenvalues @ learnt.factors.T
    borrowing = cosines.toarray().astype(float) ** 4
    borrowing /= borrowing.sum(axis=1, keepdims=True) + 0.01
    return Features(graph, learnt, Constants()), {
        "degrees": np.outer(shrunk, shrunk) / degree.sum(),
        "regression": learnt.regression.toarray() @ partners,
        "factors": smooth,
        "common_partners": partners / degree.clip(1) @ partners,
        "same_domain": alike,
        "binds_domain": alike @ partners,
        "domain_pairs": of_domains @ np.maximum(affinity, affinity.T) @ of_domains.T,
        "domain_factors": alike @ smooth,
        "embedding_partners": borrowing @ partners,
        "embedding_factors": borrowing @ smooth,
    }


@pytest.mark.parametrize("name", FEATURES)
def test_features_equal_their_dense_formulas(features_and_dense, name):
    features, dense = features_and_dense
    profiles, everyone = features.profiles, np.arange(features.graph.size)
    pairs = PairList(profiles, everyone.repeat(len(everyone)), np.tile(everyone, len(everyone)))
    columns = Columns(profiles, everyone[::-2])
    assert dense[name].any()
    for backwards, expected in [(False, dense[name]), (True, dense[name].T)]:
        assert_allclose(pairs.values(FEATURES[name], backwards), expected.ravel(), atol=1e-12)
        block = columns.values(FEATURES[name], backwards, profiles, everyone)
        if isinstance(block, tuple):
            block = coo_array((block[2], block[:2]), expected[:, ::-2].shape).toarray()
        assert_allclose(block.clip(0), expected[:, ::-2].clip(0), atol=1e-12)


def test_drawn_pairs_estimate_sums_over_all_unlisted_pairs(features_and_dense):
    features, dense = features_and_dense
    graph = features.graph
    left, right = np.arange(graph.size) % 2 == 0, np.ones(graph.size, dtype=bool)
    held = graph.listed[np.zeros(10_000, dtype=int)]
    found = examples(graph, features.profiles, held, left, right, 1)
    wanted = np.triu((left | left[:, None]) & (graph.adjacency.toarray() == 0), 1)
    for values in [np.ones(wanted.shape), dense["common_partners"], dense["same_domain"]]:
        total = values[found.pairs.first, found.pairs.second] @ (
            found.stands_for * ~found.interacts
        )
        assert total == pytest.approx(values[wanted].sum(), rel=0.03)


@pytest.mark.parametrize("proteins", [60, 900], ids=["all are regressors", "some are not"])
def test_the_regression_is_ridge_regression_of_a_protein_on_the_others(proteins):
    random = np.random.default_rng(0)
    names = [f"P{number}" for number in range(proteins)]
    edges = random.choice(names, (max(proteins, 200), 2))
    graph = Graph(one_screen(*tables(edges, dict.fromkeys(names, "x"))).main)
    partners, degree = graph.adjacency.toarray(), graph.degree
    found = regress(graph, Runtime()).toarray()
    by_degree = np.argsort(-degree, kind="stable")[: np.count_nonzero(degree)]
    chosen = by_degree[: int(12 * np.sqrt(degree.sum() / 2))]
    assert (len(chosen) < len(by_degree)) == (proteins == 900)
    for protein in by_degree[:: len(by_degree) // 10]:
        others = chosen[chosen != protein]
        scale = np.sqrt(15 + 0.7 * degree[others])
        weights = (degree.clip(1) / graph.mean_degree) ** -0.35
        ridge = Ridge(1, fit_intercept=False)
        ridge.fit(partners[:, others] / scale, partners[protein], weights)
        expected = np.zeros(graph.size)
        expected[others] = ridge.coef_ / scale
        kept = found[protein] != 0
        assert kept.sum() <= 32
        assert_allclose(found[protein, kept], expected[kept], atol=1e-6)
        assert np.abs(expected[~kept]).max() <= 1e-6 + np.sort(np.abs(expected))[-32]


def test_the_factors_are_the_leading_eigenvectors():
    graph = graph_of(proteins=300)
    root = np.sqrt(graph.degree + graph.mean_degree)
    values, eigenvectors = np.linalg.eigh(graph.adjacency.toarray() / np.outer(root, root))
    leading = np.argsort(-np.abs(values))[:8]
    factors, found = leading_factors(graph)
    assert_allclose(found[:8], values[leading], rtol=1e-3)
    assert np.abs(factors[:, 0] / root @ eigenvectors[:, leading[0]]) == pytest.approx(1, abs=1e-3)


def test_affinities_equal_those_worked_out_by_hand():
    network = one_screen(*tables(["AB", "CB"], {"A": "x", "B": "y", "C": "xz"}))
    affinity = domain_affinities(Graph(network.main))
    half = 0.5**0.5
    x, y, z = np.array([1.5 + half, 1.5, 0.5 + half]) ** -0.75
    expected = [[0, (half + 0.5) * x * y, 0], [0, 0, 0.5 * y * z], [0, 0, 0]]
    assert_allclose(affinity.toarray(), expected, rtol=1e-6)


@pytest.mark.parametrize("scale", [1, 1e30, 1e-30])
def test_nearest_neighbours_by_embedding_are_scikit_learns(scale):
    screen = graph_of().screen
    values = np.random.default_rng(0).normal(3, 1, size=(len(screen.members), 6))
    table = vectors(screen.annotation.proteins, values * scale).iloc[::-1]
    found = nearest_by_embedding(screen, table, screen.members, 3).toarray()
    centred = values[screen.screened] - values[screen.screened].mean(axis=0)
    graph = NearestNeighbors(n_neighbors=3, metric="cosine").fit(centred)
    distances = graph.kneighbors_graph(mode="distance").toarray()
    expected = np.where(distances > 0, 1 - distances, 0)
    assert_allclose(found[np.ix_(screen.screened, screen.screened)], expected, atol=1e-5)
    assert not found[:, ~screen.screened].any()


def test_the_terms_that_made_the_examples_are_found():
    random, count = np.random.default_rng(0), 100_000
    # Pair k is of the proteins k and count + k.
    common, directed = random.exponential(size=count), random.normal(size=(2, count))
    attributes, ones = np.zeros((2 * count, len(ATTRIBUTES))), np.ones((2 * count, 1))
    attributes[:, 0] = random.normal(size=2 * count)
    ours, theirs = attributes[:, 0].reshape(2, -1)
    odds = 0.03 * common * np.exp(0.4 * (ours + theirs))
    odds += 0.05 * (directed.clip(0) ** 3 * np.exp(-0.5 * np.array([theirs, ours]))).sum(axis=0)
    interacts = random.random(count) < odds / (1 + odds)
    profiles = {
        "attributes": attributes,
        "partners": ones,
        "rare_partners": np.tile(common, 2)[:, None],
        "coefficients": directed.reshape(-1, 1),
    }
    pairs = PairList(profiles, np.arange(count), count + np.arange(count))
    made = Examples(pairs, interacts, np.ones(count))
    linear, cubic = fit_terms([Term("common_partners", 1, 1), Term("regression", 3, 1)], [made])
    assert_allclose([linear.weight, cubic.weight], [0.03, 0.05], rtol=0.1)
    slopes = linear.first[0], linear.second[0], cubic.first[0], cubic.second[0]
    assert_allclose(slopes, [0.4, 0.4, 0, -0.5], atol=0.06)


def test_the_quadratic_is_ridge_regression_on_clues_and_products():
    random = np.random.default_rng(0)
    clues = random.normal(size=(2, 3000))
    target = 0.3 * clues[0] - 0.2 * clues[0] * clues[1] + random.normal(0, 0.1, 3000)
    a, b = clues - clues.mean(axis=1, keepdims=True)
    terms = np.column_stack([a, b, a * a, a * b, b * b])
    terms /= terms.std(axis=0) * np.sqrt([20, 20, 1000, 1000, 1000])
    fitted = Quadratic.fitted(clues, target)
    predicted = fitted.intercept + fitted.moves(clues).sum(axis=0)
    assert_allclose(predicted, Ridge(1).fit(terms, target).predict(terms), atol=2e-3)


@both_methods
def test_a_protein_outside_the_network_is_just_its_domains(method):
    interactions, domains, clans = with_clans(proteins=200)
    model = infer(interactions, domains, method=method, domain_names=clans)
    outside = np.flatnonzero(~model.network.main.screened)[:10]
    assert len(outside)
    for protein in outside:
        bare = model.predictor.against_all(Query(model.annotation.domains_of(protein)))
        others = np.delete(np.arange(len(bare)), protein)
        assert_allclose(bare[others], model.predictor.pairs(np.full_like(others, protein), others))


def test_blend_gives_a_domain_pair_the_strength_of_two_new_proteins_with_only_those_domains():
    interactions, domains, clans = with_clans(proteins=200)
    names = domains["domain"].unique()
    lone = [pd.DataFrame({"protein": side + names, "domain": names}) for side in "ab"]
    model = infer(interactions, pd.concat([domains, *lone]), method="blend", domain_names=clans)
    table = model.domain_pairs
    asked = pairs_table(zip("a" + table["domain_a"], "b" + table["domain_b"], strict=True))
    assert_allclose(table["probability"], model.predict(asked)["probability"])


def test_no_pair_gets_0_and_a_new_domain_pair_is_explained_by_degrees():
    interactions, domains = simulated()
    strangers = pd.DataFrame({"protein": ["X", "Y"], "domain": ["x", "y"]})
    model = infer(interactions, pd.concat([domains, strangers]))
    every = pairs_table(itertools.combinations(model.annotation.proteins, 2))
    assert model.predict(every)["probability"].between(0, 1, inclusive="neither").all()
    x, y = model.annotation.proteins.get_indexer(["X", "Y"])
    why = model.predictor.explain(model.query(x), np.array([y]))
    assert why.other["degrees"] == pytest.approx([1])


def test_complexes_are_explained_by_neighbours_and_families_by_their_domains():
    random = np.random.default_rng(0)
    complexes = [itertools.combinations([f"c{k}_{n}" for n in range(8)], 2) for k in range(40)]
    blocks = [
        itertools.product(*([f"{x}{k}_{n}" for n in range(12)] for x in "ab")) for k in range(10)
    ]
    edges = [pair for pair in itertools.chain(*complexes) if random.random() < 0.7]
    edges += [pair for pair in itertools.chain(*blocks) if random.random() < 0.15]
    held = {p: [p if p[0] == "c" else p.split("_")[0]] for edge in edges for p in edge}
    model = infer(*tables(edges, held | {"new": ["a0"]}))

    def why(*names):
        query, partner = model.annotation.proteins.get_indexer(names)
        return model.predictor.explain(model.query(query), np.array([partner]))

    unlisted = next(
        p for p in itertools.combinations([f"c0_{n}" for n in range(8)], 2) if p not in edges
    )
    assert why(*unlisted).other["neighbours"] > 0.7
    family = why("new", next(name for name in held if name.startswith("b0")))
    assert family.other["domains"] > 0.7


def test_a_wider_universe_does_not_inflate_a_new_proteins_partners():
    def partners(universe):
        model = infer(*simulated(proteins=200), network=NetworkOptions(universe=universe))
        return sum(model.predictor.against_all(Query(np.array([d]))).sum() for d in range(20))

    assert 0.5 < partners("annotated") / partners("network") < 1.1


def test_a_family_of_homodimers_is_recognised():
    edges = [(f"{x}{n}", f"z{n}") for x in "ab" for n in range(20)]
    edges += [(f"a{n}", f"a{n}") for n in range(1, 16)]
    model = infer(*tables(edges, {protein: protein[0] for edge in edges for protein in edge}))
    likely, unlikely = model.predict(pairs_table([("a0", "a0"), ("b0", "b0")]))["probability"]
    assert likely > 0.4 > 0.1 > unlikely


def families_without_domains():
    """Family a0 binds b0, and so on. Only the embeddings tell a protein's family."""
    random = np.random.default_rng(0)
    blocks = ([[f"{x}{k}_{n}" for n in range(15)] for x in "ab"] for k in range(8))
    every = itertools.chain(*(itertools.product(*block) for block in blocks))
    edges = [pair for pair in every if random.random() < 0.3]
    names = [f"{x}{k}_{n}" for x in "ab" for k in range(8) for n in range(16)]
    values = np.repeat(random.normal(size=(16, 12)), 16, axis=0) + random.normal(0, 0.3, (256, 12))
    return *tables(edges, dict.fromkeys(edges[0], "d")), vectors(names, values)


def test_a_protein_without_domains_is_predicted_from_its_partners():
    interactions, domains, _ = families_without_domains()
    model = infer(interactions, domains)
    asked = pairs_table(itertools.product(["a3_1"], model.annotation.proteins))
    chances = model.predict(asked)["probability"]
    assert roc_auc_score(asked["protein_b"].str.startswith("b3"), chances) > 0.95


def test_a_new_protein_borrows_the_partners_of_its_nearest_neighbours():
    interactions, domains, embeddings = families_without_domains()
    domains = pd.concat([domains, pd.DataFrame({"protein": ["a3_15"], "domain": ["new"]})])
    model = infer(interactions, domains, embeddings=embeddings)
    asked = pairs_table(itertools.product(["a3_15"], model.annotation.proteins))
    chances, right = model.predict(asked)["probability"], asked["protein_b"].str.startswith("b3")
    assert roc_auc_score(right, chances) > 0.98
    assert 0.15 < chances[right].mean() < 0.45
