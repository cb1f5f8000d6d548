"""The odds that two proteins interact: the sum of the fitted terms, by cause."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from ppi.domains.arrays import Floats, Ints
from ppi.domains.methods.evidence.partners.features import FEATURES
from ppi.domains.methods.evidence.partners.profiles import Feature, PairList, Profiles
from ppi.domains.methods.evidence.partners.weights import Term
from ppi.domains.methods.shares import CAUSES


class Odds:
    """A term's weight for a pair is the product of a factor of each protein."""

    def __init__(self, terms: Sequence[Term], profiles: Profiles) -> None:
        self._directed = [
            (term, backwards)
            for term in terms
            if FEATURES[term.feature].left in profiles
            for backwards in FEATURES[term.feature].directions
        ]
        slopes = [
            (t.second, t.first) if back else (t.first, t.second) for t, back in self._directed
        ]
        self._slopes = np.swapaxes(slopes, 0, 1)

    def factors(self, side: int, profiles: Profiles, proteins: Ints) -> Floats:
        """Directed terms × proteins, as the first (0) or the second (1) of their pairs."""
        attributes = profiles["attributes"][proteins].T.copy()
        return np.exp(np.einsum("ta,ap->tp", self._slopes[side], attributes))

    def of_pairs(self, pairs: PairList) -> Floats:
        odds = np.zeros((len(CAUSES), len(pairs.first)))
        ours = self.factors(0, pairs.profiles, pairs.first)
        self.add(pairs.values, ours, self.factors(1, pairs.profiles, pairs.second), odds)
        return odds

    def add(
        self,
        values_of: Callable[[Feature, bool], Floats | None],
        ours: Floats,
        theirs: Floats,
        odds: Floats,
    ) -> None:
        """Add to `odds`, which is `CAUSES` × pairs. The pairs may have any shape, to which both
        proteins' `factors` broadcast."""
        values_of = lru_cache(1)(values_of)
        for (term, backwards), our, their in zip(self._directed, ours, theirs, strict=True):
            feature = FEATURES[term.feature]
            if (values := values_of(feature, backwards)) is not None:
                part = np.maximum(values, 0)
                for _ in range(term.power - 1):
                    part *= values
                part *= their
                part *= our * term.weight
                odds[CAUSES.index(feature.cause)] += part
