"""The sum of the fitted terms: for some pairs, for one protein with others, and for a tile."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ppi.domains.arrays import Floats, Ints
from ppi.domains.methods.evidence.partners.chains import LowRank
from ppi.domains.methods.evidence.partners.features import FEATURES, Features
from ppi.domains.methods.evidence.partners.weights import Term
from ppi.domains.methods.shares import CAUSES
from ppi.domains.model.prediction import Query

_PAIRS_AT_ONCE = 1_000_000
_ROWS_IN_CACHE = 32


@dataclass(frozen=True, eq=False)
class _Direction:
    """A term, taken one way. Its weight for a pair is the product of a factor of each protein."""

    term: Term
    backwards: bool
    our_slopes: Floats
    # For each protein.
    ours: Floats
    theirs: Floats

    @property
    def cause(self) -> int:
        return CAUSES.index(FEATURES[self.term.feature].cause)

    def raised(self, values: Floats) -> Floats:
        positive = np.maximum(values, 0)
        result = positive if self.term.power == 1 else positive * positive
        for _ in range(self.term.power - 2):
            result *= positive
        return result


class Odds:
    def __init__(self, terms: Sequence[Term], features: Features) -> None:
        self._features, self._directions = features, list[_Direction]()
        self._names = [name for name in FEATURES if any(term.feature == name for term in terms)]
        for term in terms:
            slopes = np.array([term.first, term.second])
            factors = np.exp(np.einsum("sa,ap", slopes, features.attributes).T, order="C")
            for backwards in FEATURES[term.feature].directions:
                ours, theirs = (1, 0) if backwards else (0, 1)
                direction = _Direction(
                    term, backwards, slopes[ours], factors[ours], factors[theirs]
                )
                self._directions.append(direction)

    def of_pairs(self, first: Ints, second: Ints) -> Floats:
        """`CAUSES` × pairs."""
        odds = np.zeros((len(CAUSES), len(first)))
        for start in range(0, len(first), _PAIRS_AT_ONCE):
            batch = slice(start, start + _PAIRS_AT_ONCE)
            values = self._features.of_pairs(self._names, first[batch], second[batch])
            for way in self._directions:
                if way.term.feature in values:
                    weights = way.term.weight * way.ours[first[batch]] * way.theirs[second[batch]]
                    raised = way.raised(values[way.term.feature][int(way.backwards)])
                    odds[way.cause, batch] += weights * raised
        return odds

    def of_query(self, query: Query, partners: Ints | slice) -> Floats:
        """`CAUSES` × partners."""
        odds = np.zeros((len(CAUSES), len(self._features.graph.degree[partners])))
        if not odds.size:
            return odds
        attributes, rows = self._features.of_query(self._names, query, partners)
        for way in self._directions:
            if (row := rows.get((way.term.feature, way.backwards))) is not None:
                part = way.raised(row)
                part *= way.theirs[partners]
                part *= way.term.weight * np.exp(way.our_slopes @ attributes)
                odds[way.cause] += part
        return odds

    def of_tile(self, rows: Ints, columns: Ints) -> Floats:
        """Rows × columns. It is wrong for a protein with itself."""
        odds, dense = np.zeros((len(rows), len(columns))), []
        for way in self._directions if odds.size else ():
            matrix, power = self._features.matrices.get(way.term.feature), way.term.power
            ours, theirs = way.term.weight * way.ours[rows], way.theirs[columns]
            if isinstance(matrix, LowRank):
                # The weights go into the factors, which are far smaller than their product.
                left, right = matrix.factors(way.backwards)
                left = left[rows] * ours[:, None] ** (1 / power)
                right = right[columns] * theirs[:, None] ** (1 / power)
                dense += [(left, right.T.copy(), power)] if left.any() and right.any() else []
            elif matrix:
                tile = matrix.tile(rows, columns, way.backwards)
                counts, places = np.diff(tile.indptr), tile.indices.astype(np.intp)
                values = way.raised(tile.data)
                values *= ours.repeat(counts)
                values *= theirs.take(places)
                places += np.arange(0, odds.size, len(columns)).repeat(counts)
                np.add.at(odds.ravel(), places, values)
        for start in range(0, len(rows), _ROWS_IN_CACHE):
            strip = slice(start, start + _ROWS_IN_CACHE)
            for left, right, power in dense:
                part = np.dot(left[strip], right)
                np.maximum(part, 0, out=part)
                odds[strip] += part if power == 1 else part**power
        return odds
