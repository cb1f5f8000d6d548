"""How close two proteins stand in a network: direct partners share partners, and are no hubs."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints, entries_of, sum_by, symmetric_matrix
from ppi.domains.network.screen import ListedPairs
from ppi.domains.products import paired_dots, scaled

Features = dict[str, NDArray[Any]]
# What a pair that shares no partner gets, so that the logarithm is finite.
_LEAST_EXCLUSIVE = 0.02


class Closeness:
    def __init__(self, listed: ListedPairs, size: int) -> None:
        edges = listed[listed.positive & (listed.first != listed.second)]
        self._adjacency = symmetric_matrix(edges.first, edges.second, np.ones(len(edges)), size)
        self.degree = np.diff(self._adjacency.indptr)
        self._log_degree, self._rarity = np.log1p(self.degree), 1 / self.degree.clip(1)

    def of_pairs(self, first: Ints, second: Ints) -> Features:
        # Each pair costs the partners of its second protein.
        swap = self.degree[first] < self.degree[second]
        hub, other = np.where(swap, second, first), np.where(swap, first, second)
        shared = paired_dots([self._with_rarity], self._adjacency, hub, other) * (first != second)
        degrees = self._log_degree[first], self._log_degree[second]
        return _features(shared.real, shared.imag, *degrees)

    def against_all(self, protein: int | None) -> Features:
        """None is a protein without partners."""
        size, links = len(self.degree), self._adjacency
        if protein is None:
            return _features(np.zeros(size), np.zeros(size), 0.0, self._log_degree)
        partners = links.indices[links.indptr[protein] : links.indptr[protein + 1]]
        through, entries = entries_of(links, partners)
        reached = links.indices[entries]
        common = np.bincount(reached, minlength=size).astype(float)
        exclusive = sum_by(reached, self._rarity[partners][through], size)
        common[protein] = exclusive[protein] = 0
        return _features(common, exclusive, self._log_degree[protein], self._log_degree)

    def of_tile(self, rows: Ints, columns: Ints) -> Features:
        """Rows × columns, in single precision."""
        ours, theirs = self._with_rarity[rows], self._adjacency[columns].T.tocsr()
        shared = (ours.astype(np.complex64) @ theirs.astype(np.float32)).toarray()
        degree = self._log_degree.astype(np.float32)
        return _features(shared.real, shared.imag, degree[rows, None], degree[columns])

    @cached_property
    def _with_rarity(self) -> csr_array:
        """One product with it sums two things: a count as the real part, and the rarity."""
        return scaled(self._adjacency.astype(complex), columns=1 + 1j * self._rarity)


def _features(common: Any, exclusive: Any, ours: Any, theirs: Any) -> Features:
    return {
        "shared_partners": np.log(common + 1),
        "exclusive_partners": np.log(exclusive + _LEAST_EXCLUSIVE),
        "greater_degree": np.maximum(ours, theirs),
        "lesser_degree": np.minimum(ours, theirs),
    }


def interaction_features(pairs: ListedPairs, size: int, use_strengths: bool) -> Features:
    """For all the interactions of one screen."""
    first, second, itself = pairs.first, pairs.second, pairs.first == pairs.second
    features = Closeness(pairs, size).of_pairs(first, second)
    # By rank, since one database's 0.4 is not another's; the few best count most.
    strength = pd.Series(pairs.strength if use_strengths else np.full(len(pairs), np.nan))
    surprise = -np.log1p(-(strength.rank() - 0.5) / max(strength.count(), 1))
    features["strength"] = (surprise - surprise.mean()).fillna(0).to_numpy()
    cosine = (
        features["shared_partners"] - (features["greater_degree"] + features["lesser_degree"]) / 2
    )
    for name, values in [("closeness", cosine), ("strength", features["strength"])]:
        features[f"{name}_behind"] = behind_the_best(values, first, second, size)
    features = {name: values * ~itself for name, values in features.items()}
    return features | {"homodimer": itself, "expanded": pairs.expanded}


def behind_the_best(values: Floats, first: Ints, second: Ints, size: int) -> Floats:
    """How far each pair falls short of the best pair of two different members that shares one of
    its own: at most 0."""
    best, mixed = np.full(size, -np.inf), first != second
    for end in first, second:
        np.maximum.at(best, end[mixed], values[mixed])
    return np.minimum(values - np.maximum(best[first], best[second]), 0)
