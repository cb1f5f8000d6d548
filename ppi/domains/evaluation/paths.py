"""L3, the baseline that counts paths of three interactions (Kovács et al. 2019)."""

import numpy as np

from ppi.domains.arrays import Floats, Ints
from ppi.domains.network.graph import Graph
from ppi.domains.network.screen import Screen
from ppi.domains.products import paired_dots, scaled


class PathsOfThree:
    """The sum of 1/√(d_u d_v) over the paths i–u–v–j."""

    def __init__(self, screen: Screen) -> None:
        graph = Graph(screen)
        self.covers = np.ones(graph.size, dtype=bool)
        self._degree, self._adjacency = graph.degree, graph.adjacency
        self._step = scaled(graph.adjacency, columns=graph.degree.clip(1) ** -0.5)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        swap = self._degree[first] < self._degree[second]
        hub, other = np.where(swap, second, first), np.where(swap, first, second)
        sums = paired_dots([self._step, self._step], self._adjacency, hub, other)
        # In single precision, sums that differ only by their order are equal.
        return sums.astype(np.float32).astype(float)

    def tile(self, rows: Ints, columns: Ints) -> Floats:
        two_steps = (self._step[rows] @ self._step).T.toarray(order="C")
        return (self._adjacency[columns] @ two_steps).T
