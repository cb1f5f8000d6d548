"""How close two proteins stand in a network: direct partners share partners, and are no hubs."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ppi.domains.arrays import Floats, Ints, symmetric_matrix
from ppi.domains.methods.evidence.contacts.protein_pairs import PairList, ProteinPairs
from ppi.domains.network.screen import ListedPairs

Features = dict[str, NDArray[Any]]
# What a pair that shares no partner gets, so that the logarithm is finite.
_LEAST_EXCLUSIVE = 0.02


class Closeness:
    def __init__(self, listed: ListedPairs, size: int) -> None:
        edges = listed[listed.positive & (listed.first != listed.second)]
        self._links = symmetric_matrix(edges.first, edges.second, np.ones(len(edges)), size)
        degree = np.diff(self._links.indptr)
        self._log_degree, self._inverse_degree = np.log1p(degree), 1 / degree.clip(1)

    def features(self, pairs: ProteinPairs) -> Features:
        mixed, degrees = ~pairs.itself, pairs.ends(self._log_degree)
        shared = pairs.sum_over_shared(self._links, np.ones(len(self._log_degree))) * mixed
        exclusive = pairs.sum_over_shared(self._links, self._inverse_degree) * mixed
        return {
            "shared_partners": np.log(shared + 1),
            "exclusive_partners": np.log(exclusive + _LEAST_EXCLUSIVE),
            "greater_degree": np.maximum(*degrees),
            "lesser_degree": np.minimum(*degrees),
        }

    def of_pairs(self, first: Ints, second: Ints) -> Features:
        return self.features(PairList(None, first, second))  # type: ignore[arg-type]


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
