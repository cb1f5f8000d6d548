"""The default method's predictor of protein pairs, for one screen.

    odds(i, j) = Σ weight · exp(a · z_i + b · z_j) · max(F[i, j], 0) ** power

The sum is over terms, each of one feature F, and z are a protein's attributes. The features include
a ridge regression on partners (EASE, Steck 2019) and a low-rank approximation of the network. The
weights and the slopes a and b are fitted to held-out pairs. It has no options.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial

import msgspec
import numpy as np

from ppi.core.blas import one_blas_thread
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Mask, batches, map_batches
from ppi.domains.methods.by_screen import Tables
from ppi.domains.methods.evidence.partners.features import FEATURES, Features, homodimer_odds
from ppi.domains.methods.evidence.partners.learnt import Constants, Learnt, nearest_by_embedding
from ppi.domains.methods.evidence.partners.profiles import Columns, PairList, Profiles
from ppi.domains.methods.evidence.partners.training import train
from ppi.domains.methods.evidence.partners.weights import Term
from ppi.domains.model.prediction import CAUSES, Explanation, Query, shares_of
from ppi.domains.network.graph import Graph
from ppi.domains.network.network import Network

_CAUSE = {name: CAUSES.index(feature.cause) for name, feature in FEATURES.items()}
_PAIRS_AT_ONCE = 200_000
# Few enough to stay in the processor's cache.
_CELLS_AT_ONCE = 150_000


class _Odds:
    """The sum of the terms, by cause. A term's weight is a product of one factor a protein."""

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


class PartnerState(msgspec.Struct, frozen=True):
    """One screen's terms: for two screened proteins, and for a pair with one that was not."""

    screened: tuple[Term, ...]
    new: tuple[Term, ...]
    eigenvalues: tuple[float, ...]
    constants: Constants

    def predictor(self, network: Network, tables: Tables) -> "PartnerPredictor":
        """The network may have more proteins and domains than the one that was fitted."""
        learnt = Learnt.from_tables(network, tables, np.array(self.eigenvalues), self.constants)
        graph = Graph(network.main, self.constants.shrinkage)
        return PartnerPredictor(self, Features(graph, learnt, self.constants))


@one_blas_thread()
def fit_partners(network: Network, runtime: Runtime) -> tuple[PartnerState, Tables]:
    """For the network of one screen."""
    screen, constants = network.main, Constants()
    embeddings, count = network.side_tables.get("embeddings"), constants.nearest_by_embedding
    cosines = nearest_by_embedding(screen, embeddings, screen.members, count, runtime)
    screened, new, learnt = train(screen, cosines, constants, runtime)
    state = PartnerState(screened, new, tuple(learnt.eigenvalues.tolist()), constants)
    return state, learnt.to_tables(screen.annotation)


class _Partners:
    """Some proteins, prepared once to be scored against many others."""

    def __init__(self, profiles: Profiles, ids: Ints, screened: Mask, odds: list[_Odds]) -> None:
        order, new = np.argsort(screened, kind="stable"), int((~screened).sum())
        # The new proteins come first. `place` leads back to the order that was given.
        self.ids, self.place, self._odds = ids[order], np.argsort(order), odds
        self._groups = [
            (part, Columns(profiles, self.ids[part])) for part in (slice(new), slice(new, None))
        ]
        self._factors = [kind.factors(1, profiles, self.ids) for kind in odds]

    def odds(self, profiles: Profiles, rows: Ints, screened: bool) -> Floats:
        """`CAUSES` × rows × `ids`, for rows that were all screened or all not."""
        odds = np.zeros((len(CAUSES), len(rows), len(self.ids)))
        for both, (part, columns) in zip((0, int(screened)), self._groups, strict=True):
            theirs = self._factors[both][:, part]
            self._odds[both].add_block(odds[:, :, part], profiles, rows, columns, theirs)
        return odds


class PartnerPredictor:
    def __init__(self, state: PartnerState, features: Features) -> None:
        screen, self._features = features.graph.screen, features
        self._screened, self._profiles = screen.screened, features.profiles
        embedded = features.learnt.cosines @ screen.screened > 0
        self.covers: Mask = screen.screened | screen.annotation.annotated | embedded
        # By whether both proteins were screened.
        self._odds = [_Odds(terms, self._profiles) for terms in (state.new, state.screened)]
        self._homodimers = homodimer_odds(features.graph, state.constants.prior_homodimers)
        self._latest: tuple[Query | None, Floats] = None, np.zeros(0)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        # In one order, so that a pair's order changes no digit.
        first, second = np.minimum(first, second), np.maximum(first, second)

        def of_batch(batch: slice) -> Floats:
            return _probability(self._odds_of_pairs(first[batch], second[batch]))

        work = batches(np.ones(len(first)), _PAIRS_AT_ONCE)
        return np.concatenate(list(map_batches("Predicting", of_batch, work, None)))

    def against_all(self, query: Query) -> Floats:
        probability = _probability(self._odds_of_query(query))[self._everyone.place]
        return np.where(self.covers, probability, np.nan)

    def tile(self, rows: Ints, columns: Ints) -> Floats:
        partners, values = self._partners(columns), np.empty((len(rows), len(columns)))
        height = max(_CELLS_AT_ONCE // len(columns), 1)
        for screened in (False, True):
            chosen = np.flatnonzero(self._screened[rows] == screened)
            for start in range(0, len(chosen), height):
                strip = chosen[start : start + height]
                odds = self._odds_of_rows(rows[strip], partners)
                values[strip] = _probability(odds).take(partners.place, axis=1)
        return values

    def explain(self, query: Query, partners: Ints) -> Explanation:
        odds = self._odds_of_query(query)[:, self._everyone.place[partners]]
        return Explanation.of_causes(shares_of(odds))

    def _odds_of_pairs(self, first: Ints, second: Ints) -> Floats:
        odds = np.empty((len(CAUSES), len(first)))
        both = self._screened[first] & self._screened[second]
        for kind, chosen in zip(self._odds, (~both, both), strict=True):
            odds[:, chosen] = kind.of_pairs(PairList(self._profiles, first[chosen], second[chosen]))
        return self._with_self_pairs(odds, first == second, first[first == second])

    def _odds_of_rows(self, rows: Ints, partners: _Partners) -> Floats:
        odds = partners.odds(self._profiles, rows, self._screened[rows[0]])
        itself = rows[:, None] == partners.ids
        return self._with_self_pairs(odds, itself, rows[itself.any(axis=1)])

    def _odds_of_query(self, query: Query) -> Floats:
        """The last is kept, since a lookup scores and then explains."""
        asked, odds = self._latest
        if asked is not query:
            if query.protein is None:
                profiles = self._features.of_domains(query.domains)
                odds = self._everyone.odds(profiles, np.array([0]), screened=False)
            else:
                odds = self._odds_of_rows(np.array([query.protein]), self._everyone)
            self._latest = query, odds
        return odds[:, 0]

    def _with_self_pairs(self, odds: Floats, itself: Mask, proteins: Ints) -> Floats:
        """A protein's neighbours say nothing of whether it binds itself."""
        places, flat = np.flatnonzero(itself), odds.reshape(len(CAUSES), -1)
        flat[CAUSES.index("neighbours"), places] = 0
        for cause, extra in self._homodimers.items():
            flat[CAUSES.index(cause), places] += extra[proteins]
        return odds

    def _partners(self, ids: Ints) -> _Partners:
        return _Partners(self._profiles, ids, self._screened[ids], self._odds)

    @cached_property
    def _everyone(self) -> _Partners:
        return self._partners(np.arange(len(self.covers)))


def _probability(odds_by_cause: Floats) -> Floats:
    odds = odds_by_cause.sum(axis=0)
    return odds / (1 + odds)
