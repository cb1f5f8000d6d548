"""Fitting the terms on the pairs that a part of the screen did not see."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import msgspec
import numpy as np
from scipy.sparse import csr_array

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Mask
from ppi.domains.methods.evidence.partners.affinity import domain_affinities
from ppi.domains.methods.evidence.partners.chains import Chain, Step
from ppi.domains.methods.evidence.partners.features import Constants, Features, Learnt
from ppi.domains.methods.evidence.partners.regression import regress
from ppi.domains.methods.evidence.partners.spectrum import leading_factors, regularities
from ppi.domains.methods.evidence.partners.weights import Examples, Term, fit_terms
from ppi.domains.methods.holdout import HELD_OUT_SHARE, HoldOut
from ppi.domains.network.graph import Graph
from ppi.domains.network.screen import ListedPairs, Screen
from ppi.domains.products import draw_entries

# The terms, with the weights that a screen too small to learn from keeps.
FOR_SCREENED = (
    Term("degrees", 1, 0.15),
    Term("regression", 3, 30.0),
    Term("factors", 1, 0.05),
    Term("factors", 2, 1.0),
    Term("common_partners", 1, 0.1),
    Term("same_domain", 1, 0.2),
    Term("binds_domain", 2, 2.0),
    Term("embedding_partners", 2, 0.2),
    Term("embedding_factors", 1, 0.1),
)
FOR_NEW = (
    Term("degrees", 1, 0.25),
    Term("same_domain", 1, 0.2),
    Term("binds_domain", 2, 2.0),
    Term("domain_pairs", 1, 0.1),
    Term("domain_pairs", 2, 0.1),
    Term("domain_factors", 1, 0.5),
    Term("embedding_partners", 2, 1.0),
    Term("embedding_factors", 1, 0.2),
    Term("embedding_factors", 2, 1.0),
)
_ENOUGH_INTERACTIONS = 3000
_MOST_TURNS = 4
# Unlisted pairs drawn in proportion to a feature, for each held-out interaction.
_DRAWS = {
    "degrees": 1.5,
    "regression": 3,
    "common_partners": 0.5,
    "same_domain": 0.3,
    "binds_domain": 1,
    "embedding_partners": 0.7,
}
_UNIFORM_DRAWS = 0.5
# Draws are made as for at least and at most this many interactions.
_DRAWN_FOR = (300, 10_000)


def train(
    screen: Screen, cosines: csr_array, constants: Constants, runtime: Runtime
) -> tuple[tuple[Term, ...], tuple[Term, ...], Learnt]:
    """The terms for screened proteins, those for new ones, and what the whole screen teaches."""
    quiet = replace(runtime, report=lambda progress: None)
    with ThreadPoolExecutor(1) as beside:
        # The two halves take about as long as each other.
        learnt = beside.submit(learn, Graph(screen, constants.shrinkage), cosines, quiet)
        new = beside.submit(terms_for_new, screen, cosines, constants, quiet)
        screened = terms_for_screened(screen, cosines, constants, runtime)
    return screened, new.result(), learnt.result()


def learn(
    graph: Graph, cosines: csr_array, runtime: Runtime, for_new: bool | None = None
) -> Learnt:
    """All of it, or only what the terms for new proteins need, or those for screened ones."""
    domains = len(graph.screen.annotation.domains)
    regression = csr_array(cosines.shape) if for_new else regress(graph, runtime)
    affinities = csr_array((domains, domains)) if for_new is False else domain_affinities(graph)
    factors, eigenvalues = leading_factors(graph)
    regularity = regularities(graph, factors, eigenvalues)
    return Learnt(regression, factors, eigenvalues, regularity, affinities, cosines)


def terms_for_screened(
    screen: Screen, cosines: csr_array, constants: Constants, runtime: Runtime
) -> tuple[Term, ...]:
    """For two screened proteins, by holding out pairs."""
    whole, turns = Graph(screen), []
    for held in _hold_out(screen).pairs(runtime):
        rest = Graph(screen.subset(~held), constants.shrinkage)
        if rest.degree.any():
            features = Features(rest, learn(rest, cosines, runtime, for_new=False), constants)
            seen = rest.screen.screened
            ends = screen.listed[held], seen, seen
            turns.append(_examples(whole, features, FOR_SCREENED, *ends, HELD_OUT_SHARE))
    # The whole screen's features are larger than those that the weights were fitted to.
    kept = 1 - HELD_OUT_SHARE
    return tuple(
        msgspec.structs.replace(term, weight=term.weight * kept ** (term.power / 2))
        for term in fit_terms(FOR_SCREENED, turns)
    )


def terms_for_new(
    screen: Screen, cosines: csr_array, constants: Constants, runtime: Runtime
) -> tuple[Term, ...]:
    """For a pair with a protein that was not screened, by holding out proteins."""
    # In a universe of all annotated proteins, a held-out one would pass for one without partners.
    screen = replace(screen, options=replace(screen.options, universe="network"))
    whole, turns = Graph(screen), []
    for new, held in _hold_out(screen).proteins(whole.size, runtime):
        rest = Graph(screen.subset(~held), constants.shrinkage)
        if rest.degree.any():
            features = Features(rest, learn(rest, cosines, runtime, for_new=True), constants)
            # A protein that only held-out ones bind would be known by just that.
            ends = screen.listed[held], new, rest.screen.screened | new
            turns.append(_examples(whole, features, FOR_NEW, *ends, 1))
    return fit_terms(FOR_NEW, turns)


def _hold_out(screen: Screen) -> HoldOut:
    return HoldOut(screen.listed, screen.counted, _ENOUGH_INTERACTIONS, _MOST_TURNS)


def _examples(
    whole: Graph,
    features: Features,
    terms: tuple[Term, ...],
    held: ListedPairs,
    left: Mask,
    right: Mask,
    share: float,
) -> Examples:
    """The held-out pairs of two different proteins of `right`, at least one of them in `left`.

    `share` is the part of such pairs that was held out.
    """
    listed = held[right[held.first] & right[held.second] & (held.first != held.second)]
    if not whole.lists_negatives:
        listed = listed[listed.positive]
    first, second, interacts = listed.first, listed.second, listed.positive
    stands_for = np.ones(len(listed))
    if not whole.lists_negatives:
        *drawn, rates = draw_unlisted(whole, features, left, right, len(listed))
        first, second = np.append(first, drawn[0]), np.append(second, drawn[1])
        interacts = np.append(interacts, np.zeros(len(rates), dtype=bool))
        stands_for = np.append(stands_for, share / rates)
    values = features.of_pairs({term.feature for term in terms}, first, second)
    attributes = np.array([features.attributes[:, ends] for ends in (first, second)])
    return Examples(values, attributes, interacts, stands_for)


def draw_unlisted(
    whole: Graph, features: Features, left: Mask, right: Mask, interactions: int
) -> tuple[Ints, Ints, Floats]:
    """Pairs that do not interact, and how often each is drawn on average.

    Nearly all of a feature's weight lies on few pairs, which a uniform draw would miss.
    """
    random = np.random.default_rng(interactions)
    sources = [(_rank_one(np.ones(whole.size)), _UNIFORM_DRAWS)]
    sources.append((_rank_one(features.graph.shrunk_degree), _DRAWS["degrees"]))
    for name, chain in features.matrices.items():
        if isinstance(chain, Chain) and name in _DRAWS:
            positive = replace(chain, left=Step(chain.left.matrix.maximum(0)))
            sources.append((positive, _DRAWS[name]))
    firsts, seconds, rates = [], [], []
    for chain, draws in sources:
        count = int(draws * np.clip(interactions, *_DRAWN_FOR))
        first, second, mass = draw_entries(left, chain.matrices(), right, count, random)
        firsts.append(first)
        seconds.append(second)
        rates.append(count / mass if mass else 0)
    first, second = np.concatenate(firsts), np.concatenate(seconds)
    unlisted = (first != second) & (whole.adjacency[first, second] == 0)
    first, second = first[unlisted], second[unlisted]
    expected = np.zeros(len(first))
    for (chain, _), rate in zip(sources, rates, strict=True):
        expected += rate * (chain.pairs(first, second) + left[second] * chain.pairs(second, first))
    return first, second, expected


def _rank_one(values: Floats) -> Chain:
    column = Step(csr_array(values[:, None]))
    return Chain(column, None, column)
