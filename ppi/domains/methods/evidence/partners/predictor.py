"""Fitting one screen's predictor of protein pairs, and answering from what was fitted."""

import msgspec
import numpy as np

from ppi.core.blas import one_blas_thread
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Mask
from ppi.domains.methods.by_screen import Tables
from ppi.domains.methods.evidence.partners.embeddings import nearest_by_embedding
from ppi.domains.methods.evidence.partners.features import Constants, Features
from ppi.domains.methods.evidence.partners.homodimers import homodimer_odds
from ppi.domains.methods.evidence.partners.odds import Odds
from ppi.domains.methods.evidence.partners.storage import from_tables, to_tables
from ppi.domains.methods.evidence.partners.training import train
from ppi.domains.methods.evidence.partners.weights import Term
from ppi.domains.methods.shares import CAUSES, shares_of
from ppi.domains.model.prediction import Explanation, Query
from ppi.domains.network.graph import Graph
from ppi.domains.network.network import Network


class PartnerState(msgspec.Struct, frozen=True):
    """One screen's terms: for two screened proteins, and for a pair with one that was not."""

    screened: tuple[Term, ...]
    new: tuple[Term, ...]
    eigenvalues: tuple[float, ...]
    constants: Constants

    def predictor(self, network: Network, tables: Tables) -> "PartnerPredictor":
        """The network may have more proteins and domains than the one that was fitted."""
        learnt = from_tables(network, tables, np.array(self.eigenvalues), self.constants)
        graph = Graph(network.main, self.constants.shrinkage)
        return PartnerPredictor(self, Features(graph, learnt, self.constants))


@one_blas_thread()
def fit_partners(network: Network, runtime: Runtime) -> tuple[PartnerState, Tables]:
    """For the network of one screen."""
    screen, constants = network.main, Constants()
    everyone = np.ones(len(screen.members), dtype=bool)
    embeddings, count = network.side_tables.get("embeddings"), constants.nearest_by_embedding
    cosines = nearest_by_embedding(screen, embeddings, everyone, count, runtime)
    screened, new, learnt = train(screen, cosines, constants, runtime)
    state = PartnerState(screened, new, tuple(learnt.eigenvalues.tolist()), constants)
    return state, to_tables(learnt, screen)


class PartnerPredictor:
    tile_shape = (1024, 1024)

    def __init__(self, state: PartnerState, features: Features) -> None:
        graph = features.graph
        self._screened, self._unscreened = (
            graph.screen.screened,
            np.flatnonzero(~graph.screen.screened),
        )
        self.covers: Mask = self._screened | graph.screen.annotation.annotated | features.embedded
        self._for_screened, self._for_new = (
            Odds(state.screened, features),
            Odds(state.new, features),
        )
        self._homodimers = homodimer_odds(graph, state.constants.prior_homodimers)
        self._latest: tuple[Query | None, Floats] = None, np.zeros(0)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        odds = self._causes_of_pairs(first, second).sum(axis=0)
        return odds / (1 + odds)

    def shares(self, first: Ints, second: Ints) -> tuple[Floats, dict[str, Floats]]:
        causes = self._causes_of_pairs(first, second)
        odds = causes.sum(axis=0)
        return odds / (1 + odds), shares_of(causes)

    def against_all(self, query: Query) -> Floats:
        odds = self._causes(query).sum(axis=0)
        odds /= 1 + odds
        odds[~self.covers] = np.nan
        return odds

    def tile(self, rows: Ints, columns: Ints) -> Floats:
        """Rows × columns of predictions, but for a protein with itself."""
        ours, theirs = self._screened[rows], self._screened[columns]
        if ours.all() and theirs.all():
            odds = self._for_screened.of_tile(rows, columns)
        else:
            odds = self._for_new.of_tile(rows, columns)
            odds[np.ix_(ours, theirs)] = self._for_screened.of_tile(rows[ours], columns[theirs])
        return np.divide(odds, odds + 1, out=odds)

    def explain(self, query: Query, partners: Ints) -> Explanation:
        return Explanation.of_causes(shares_of(self._causes(query)[:, partners]))

    def _causes_of_pairs(self, first: Ints, second: Ints) -> Floats:
        first, second = np.minimum(first, second), np.maximum(first, second)
        odds = np.empty((len(CAUSES), len(first)))
        screened, itself = self._screened[first] & self._screened[second], first == second
        for kind, chosen in [(self._for_screened, screened), (self._for_new, ~screened)]:
            odds[:, chosen] = kind.of_pairs(first[chosen], second[chosen])
        for cause, extra in self._homodimers.items():
            odds[CAUSES.index(cause), itself] += extra[first[itself]]
        return odds

    def _causes(self, query: Query) -> Floats:
        """`CAUSES` × proteins. The last is kept, since a lookup scores and then explains."""
        asked, odds = self._latest
        if asked is query:
            return odds
        if self._is_screened(query):
            odds = self._for_screened.of_query(query, slice(None))
            odds[:, self._unscreened] = self._for_new.of_query(query, self._unscreened)
        else:
            odds = self._for_new.of_query(query, slice(None))
        for cause, extra in self._homodimers.items() if query.protein is not None else ():
            odds[CAUSES.index(cause), query.protein] += extra[query.protein]
        self._latest = query, odds
        return odds

    def _is_screened(self, query: Query) -> bool:
        return query.protein is not None and bool(self._screened[query.protein])
