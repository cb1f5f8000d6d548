"""Weighing the routes by hiding a part of the network from itself."""

import math

import numpy as np

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Mask, random_hashes
from ppi.domains.evidence.graph import Graph
from ppi.domains.evidence.lookalikes import find_lookalikes
from ppi.domains.evidence.routes import Routes
from ppi.domains.evidence.support import Support
from ppi.domains.evidence.weighing import Examples, Weighing
from ppi.domains.problem import Problem

_PARTS = 10
# Parts are hidden in turn until about this many interactions have been, or this many parts.
_ENOUGH_HIDDEN = 3000
_MOST_TURNS = 5
# Unlisted pairs drawn along each route, for each hidden interaction.
_DRAWS = 1.5
_FEWEST_DRAWS, _MOST_DRAWS = 500, 20_000


def weigh_for_known(support: Support, runtime: Runtime) -> Weighing:
    """For two proteins of the network, by hiding pairs."""
    network, turns = support.problem.network, _turns(support, 1 / _PARTS)
    part = np.argsort(random_hashes(len(network.listed), seed=1)) % _PARTS
    examples = []
    for turn in range(turns):
        runtime.step("Weighing routes on hidden pairs", turn, turns)
        hidden = part == turn
        if routes := _routes_without(hidden, support, runtime):
            rest = routes.graph.network.universe
            examples.append(_examples(support, routes, hidden, rest, rest, 1 / _PARTS, turn))
    return Weighing.fitted(examples, fraction=1 - 1 / _PARTS)


def weigh_for_new(support: Support, runtime: Runtime) -> Weighing:
    """For a pair with a protein that the network lacks, by hiding proteins."""
    network, graph, turns = support.problem.network, support.graph, _turns(support, 2 / _PARTS)
    # Dealt out in order of degree, so that each part gets its share of the hubs. The parts that
    # get the very greatest, or the least of them, come last.
    place = np.argsort(np.lexsort((random_hashes(graph.size, seed=2), -graph.degree)))
    examples = []
    for turn in range(turns):
        runtime.step("Weighing routes on hidden proteins", turn, turns)
        new = network.universe & (place % _PARTS == (_PARTS - turns) // 2 + turn)
        hidden = new[network.listed.first] | new[network.listed.second]
        if new.any() and (routes := _routes_without(hidden, support, runtime)):
            examples.append(_examples(support, routes, hidden, new, network.universe, 1, turn))
    return Weighing.fitted(examples)


def _turns(support: Support, share: float) -> int:
    return min(_MOST_TURNS, math.ceil(_ENOUGH_HIDDEN / (share * len(support.interactions))))


def _routes_without(hidden: Mask, support: Support, runtime: Runtime) -> Routes | None:
    """The routes of the rest of the network, if it still has an interaction."""
    rest = support.problem.network.subset(~hidden)
    if not rest.listed.positive[rest.usable].any():
        return None
    graph, problem = Graph(rest), Problem(rest, runtime=runtime)
    affinity = Support(problem, graph, support.use_strengths).affinity
    return Routes(graph, problem.candidates, affinity, find_lookalikes(graph, runtime))


def _examples(
    support: Support, routes: Routes, hidden: Mask, left: Mask, right: Mask, share: float, seed: int
) -> Examples:
    """The hidden pairs of two different proteins of `right`, at least one of them in `left`.

    `share` is the part of such pairs that was hidden.
    """
    network = support.problem.network
    listed = network.listed[hidden & network.usable]
    listed = listed[right[listed.first] & right[listed.second] & (listed.first != listed.second)]
    values = routes.pairs(listed.first, listed.second)
    interacting = values[:, listed.positive]
    if support.graph.lists_negatives:
        return Examples(interacting, values[:, ~listed.positive], np.ones((~listed.positive).sum()))
    # Nearly all of a route's weight lies on few pairs, which a uniform draw would miss.
    count = int(np.clip(_DRAWS * len(listed), _FEWEST_DRAWS, _MOST_DRAWS))
    first, second, rates = routes.draw(left, right, count, seed)
    unlisted = (first != second) & (support.graph.adjacency[first, second] == 0)
    others = routes.pairs(first[unlisted], second[unlisted])
    orders = np.where(left[second[unlisted]], 2, 1)
    return Examples(interacting, others, share / (orders * (rates @ others)))
