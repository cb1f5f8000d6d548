"""How close two proteins stand in a network: direct partners share partners, and are no hubs."""

import numpy as np
import pandas as pd

from ppi.domains.arrays import sum_by
from ppi.domains.methods.evidence.contacts.protein_pairs import PairList, ProteinPairs
from ppi.domains.methods.evidence.contacts.weights import Features
from ppi.domains.network.screen import ListedPairs

# What a pair that shares no partner gets, so that the logarithm is finite.
_LEAST_ALLOCATION = 0.02


class Closeness:
    def __init__(self, listed: ListedPairs, size: int) -> None:
        self._links = listed[listed.positive].links(size)
        degree = np.diff(self._links.indptr)
        self._log_degree, self._inverse_degree = np.log1p(degree), 1 / degree.clip(1)

    def features(self, pairs: ProteinPairs) -> Features:
        """The resource allocation index is Σ 1/degree over the shared partners."""
        shared = pairs.sum_over_shared(self._links, np.ones(len(self._log_degree)))
        allocation = pairs.sum_over_shared(self._links, self._inverse_degree)
        shared[pairs.itself] = allocation[pairs.itself] = 0
        return {
            "shared_partners": np.log(shared + 1),
            "resource_allocation": np.log(allocation + _LEAST_ALLOCATION),
            "degrees": np.add(*pairs.ends(self._log_degree)),
            "greater_degree": np.maximum(*pairs.ends(self._log_degree)),
            "homodimer": pairs.itself,
        }


def interaction_features(listed: ListedPairs, size: int, use_strengths: bool) -> Features:
    """For all the interactions of one screen. A homodimer's other features are 0."""
    pairs = PairList(listed.first, listed.second)
    features = Closeness(listed, size).features(pairs)
    ends, shared = np.array([pairs.first, pairs.second]), np.expm1(features["shared_partners"])
    degree = sum_by(ends.ravel(), np.tile(~pairs.itself, 2), size)
    features["overlap"] = shared / degree[ends].min(axis=0).clip(1)
    # The two proteins' clustering coefficients: in a dense complex, fewer of the pairs touch.
    triangles = sum_by(ends.ravel(), np.tile(shared, 2), size)
    features["clustering"] = (triangles / (degree * (degree - 1)).clip(1))[ends].sum(axis=0)
    # By rank, since one database's 0.4 is not another's; the few best count most.
    strength = pd.Series(listed.strength if use_strengths else np.full(len(listed), np.nan))
    surprise = -np.log1p(-(strength.rank() - 0.5) / max(strength.count(), 1))
    features["strength"] = (surprise - surprise.mean()).fillna(0).to_numpy()
    features = {name: values * ~pairs.itself for name, values in features.items()}
    return features | {"homodimer": pairs.itself, "expanded": listed.expanded}
