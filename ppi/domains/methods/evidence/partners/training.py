"""Fitting the terms' weights on held-out pairs and proteins, with features from the rest."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import msgspec
import numpy as np
from scipy.sparse import csr_array

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Ints, Mask
from ppi.domains.methods.evidence.partners.features import FEATURES, Features
from ppi.domains.methods.evidence.partners.learnt import Constants, Learnt
from ppi.domains.methods.evidence.partners.profiles import Feature, PairList, Profiles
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
    Feature("degrees", "ones", "ones", symmetric=True): 0.5,
    FEATURES["degrees"]: 1.5,
    FEATURES["regression"]._replace(left="positive_coefficients"): 3,
    FEATURES["common_partners"]: 0.5,
    FEATURES["same_domain"]: 0.3,
    FEATURES["binds_domain"]: 1,
    FEATURES["embedding_partners"]: 0.7,
}
# Draws are made as for at least and at most this many interactions.
_DRAWN_FOR = (300, 10_000)


def train(
    screen: Screen, cosines: csr_array, constants: Constants, runtime: Runtime
) -> tuple[tuple[Term, ...], tuple[Term, ...], Learnt]:
    """The terms for screened proteins, those for new ones, and what is learnt from all pairs."""
    quiet = replace(runtime, report=lambda progress: None)

    def features_of(part: Screen, terms: tuple[Term, ...], runtime: Runtime) -> Features:
        graph, names = Graph(part, constants.shrinkage), {term.feature for term in terms}
        return Features(graph, Learnt.of(graph, cosines, names, runtime), constants)

    def fitted(terms: tuple[Term, ...], runtime: Runtime) -> tuple[Term, ...]:
        """For screened proteins by holding out pairs, and for new ones by holding out proteins."""
        by_pair, part = terms is FOR_SCREENED, screen
        if not by_pair:
            # Among all annotated proteins, a held-out one would pass for one without partners.
            part = replace(screen, options=replace(screen.options, universe="network"))
        whole, turns, share = Graph(part), [], HELD_OUT_SHARE if by_pair else 1
        hold_out = HoldOut(part, part.counted, _ENOUGH_INTERACTIONS, _MOST_TURNS)
        for new, held in hold_out.pairs(runtime) if by_pair else hold_out.proteins(runtime):
            if Graph(rest := part.subset(~held)).degree.any():
                # A protein that only held-out ones bind would be known by just that.
                profiles, asked = features_of(rest, terms, runtime).profiles, rest.screened | new
                left = asked if by_pair else new
                turns.append(examples(whole, profiles, part.listed[held], left, asked, share))
        return fit_terms(terms, turns)

    with ThreadPoolExecutor(1) as other_thread:
        # The two halves take about as long as each other.
        whole = other_thread.submit(features_of, screen, FOR_SCREENED + FOR_NEW, quiet)
        new = other_thread.submit(fitted, FOR_NEW, quiet)
        # The whole screen's features are larger than those that the weights were fitted to.
        screened = tuple(
            msgspec.structs.replace(t, weight=t.weight * (1 - HELD_OUT_SHARE) ** (t.power / 2))
            for t in fitted(FOR_SCREENED, runtime)
        )
    return screened, new.result(), whole.result().learnt


def examples(
    whole: Graph, profiles: Profiles, held: ListedPairs, left: Mask, right: Mask, share: float
) -> Examples:
    """The held-out pairs of two different proteins of `right`, at least one of them in `left`.

    `share` is the part of such pairs that was held out. Unless negatives are listed, they are an
    importance sample: nearly all of a feature's sum lies on few pairs, which a uniform one misses.
    """
    listed = held[right[held.first] & right[held.second] & (held.first != held.second)]
    if whole.screen.lists_negatives:
        pairs = PairList(profiles, listed.first, listed.second)
        return Examples(pairs, listed.positive, np.ones(len(listed)))
    listed, positive = listed[listed.positive], profiles["coefficients"].maximum(0)
    profiles = {**profiles, "ones": np.ones((whole.size, 1)), "positive_coefficients": positive}
    first, second, rates = _draw_unlisted(whole, profiles, left, right, len(listed))
    pairs = PairList(profiles, np.append(listed.first, first), np.append(listed.second, second))
    # How often each pair is drawn on average, in either order.
    expected = np.zeros(len(pairs.first))
    for feature, rate in rates.items():
        backwards = left[pairs.second] * pairs.values(feature, True)
        expected += rate * (pairs.values(feature, False) + backwards)
    stands_for = np.append(np.ones(len(listed)), share / expected[len(listed) :])
    return Examples(pairs, np.arange(len(stands_for)) < len(listed), stands_for)


def _draw_unlisted(
    whole: Graph, profiles: Profiles, left: Mask, right: Mask, interactions: int
) -> tuple[Ints, Ints, dict[Feature, float]]:
    """Pairs that do not interact, and the draws that were made for each unit of each feature."""
    random, drawn, rates = np.random.default_rng(interactions), [], dict[Feature, float]()
    for feature, draws in _DRAWS.items():
        if feature.left in profiles:
            matrices = [csr_array(profiles[feature.left]), csr_array(profiles[feature.right].T)]
            count = int(draws * np.clip(interactions, *_DRAWN_FOR))
            *ends, mass = draw_entries(left, matrices, right, count, random)
            drawn.append(ends)
            rates |= {feature: count / mass} if mass else {}
    first, second = np.hstack(drawn)
    unlisted = (first != second) & (whole.adjacency[first, second] == 0)
    return first[unlisted], second[unlisted], rates
