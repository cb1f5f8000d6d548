"""The odds that a protein binds itself, beyond what the features of any pair say."""

import numpy as np

from ppi.domains.arrays import Floats
from ppi.domains.network.graph import Graph


def homodimer_odds(graph: Graph, prior: float) -> dict[str, Floats]:
    """By cause, for each protein: from its degree, and from how often the other proteins with its
    domains bind themselves. They are 0 in a screen that lists no self pair."""
    screen, annotation = graph.screen, graph.screen.annotation
    listed = screen.listed[screen.counted & (screen.listed.first == screen.listed.second)]
    binds = np.bincount(listed.first, listed.positive, graph.size)
    tested = (
        np.bincount(listed.first, minlength=graph.size)
        if graph.screen.lists_negatives
        else graph.tested
    )
    propensity = np.sqrt(graph.shrunk_degree)
    against = propensity * (tested - binds)
    rate = binds.sum() / (against.sum() + np.sqrt(graph.mean_degree))
    protein, domain = annotation.incidence.nonzero()
    others = (binds @ annotation.incidence)[domain] - binds[protein]
    expected = rate * ((against @ annotation.incidence)[domain] - against[protein])
    unit = rate * propensity[protein] / (expected + prior) / annotation.domain_counts[protein]
    plain = rate * propensity * ~annotation.annotated
    return {
        "degrees": np.bincount(protein, unit * prior, graph.size) + plain,
        "domains": np.bincount(protein, unit * others, graph.size),
    }
