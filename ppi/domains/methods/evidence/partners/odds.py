"""The odds that two proteins interact: the sum of the fitted terms, by cause."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from ppi.domains.arrays import Floats, Ints
from ppi.domains.methods.evidence.partners.features import FEATURES
from ppi.domains.methods.evidence.partners.profiles import Columns, PairList, Profiles
from ppi.domains.methods.evidence.partners.weights import Term
from ppi.domains.model.prediction import CAUSES

_CAUSE = {name: CAUSES.index(feature.cause) for name, feature in FEATURES.items()}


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
        """`CAUSES` × pairs."""
        odds = np.zeros((len(CAUSES), len(pairs.first)))
        ours = self.factors(0, pairs.profiles, pairs.first)
        theirs = self.factors(1, pairs.profiles, pairs.second)
        for (term, backwards), our, their in zip(self._directed, ours, theirs, strict=True):
            values = pairs.values(FEATURES[term.feature], backwards)
            odds[_CAUSE[term.feature]] += _part(term, values, our, their)
        return odds

    def add_block(
        self, odds: Floats, profiles: Profiles, rows: Ints, columns: Columns, theirs: Floats
    ) -> None:
        """Add to `odds`, which is `CAUSES` × rows × columns. `theirs` are the columns' factors."""
        values_of = lru_cache(1)(partial(columns.values, ours=profiles, rows=rows))
        ours = self.factors(0, profiles, rows)
        for (term, backwards), our, their in zip(self._directed, ours, theirs, strict=True):
            values, total = values_of(FEATURES[term.feature], backwards), odds[_CAUSE[term.feature]]
            if isinstance(values, np.ndarray):
                total += _part(term, values, our[:, None], their)
            elif values:
                row, column, entries = values
                total[row, column] += _part(term, entries, our[row], their[column])


def _part(term: Term, values: Floats, our: Floats, their: Floats) -> Floats:
    part = np.maximum(values, 0)
    for _ in range(term.power - 1):
        part *= values
    part *= their
    part *= our * term.weight
    return part
