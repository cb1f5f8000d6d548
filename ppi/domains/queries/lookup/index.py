"""What lookups need of a model, built once and kept with it."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ppi.domains.arrays import Ints, entries_of, ranges
from ppi.domains.model.model import Model
from ppi.domains.model.prediction import Query
from ppi.domains.queries.lookup.domain_names import DomainNames
from ppi.domains.queries.lookup.names import ProteinNames


class Observed:
    """The network's interactions, by protein and by the domain pairs that they hold."""

    def __init__(self, model: Model) -> None:
        network = model.network
        self._annotation, self.listed, self._ids = (
            network.annotation,
            network.listed,
            network.listed_ids,
        )
        self._counted = np.zeros(len(self.listed), dtype=bool)
        for screen, places in zip(network.screens, network.places, strict=True):
            unmeasured = model.setup.numerical & np.isnan(screen.listed.strength)
            self._counted[places] |= screen.usable & screen.listed.positive & ~unmeasured
        self._partner_counts = model.network.partner_counts
        self._supports: dict[int, Ints] = {}

    def listed_with(self, protein: int, interacting: bool = True) -> Ints:
        """A protein's known partners, or else those that are listed as not interacting with it."""
        _, partners, places = self._ids.with_any(np.array([protein]))
        return partners[self.listed.positive[places] == interacting]

    def support(self, ours: Ints, theirs: Ints, limit: int) -> tuple[Ints, Ints]:
        """How many interactions hold each of these domain pairs, and the first `limit` of each as
        four rows: the domain pair's place, the holders of its two domains, and a place in `listed`.
        A class of motifs, or a domain of -1, has none."""
        counts, found = np.zeros(len(ours), dtype=int), [np.zeros((4, 0), dtype=int)]
        for domain in set(ours[(ours >= 0) & (ours < len(self._annotation.domains))].tolist()):
            # A domain at a time, since a command needs few and all would take longer than it does.
            if domain not in self._supports:
                self._supports[domain] = self._index_support(domain)
            support, own = self._supports[domain], (ours == domain).nonzero()[0]
            others = theirs[own].astype(support.dtype)
            starts, stops = (support[0].searchsorted(others, side) for side in ("left", "right"))
            counts[own] = stops - starts
            place, entries = ranges(starts, np.minimum(stops, starts + limit))
            found.append(np.vstack([own[place], support[1:, entries]]))
        return counts, np.concatenate(found, axis=1)

    def shared_partners(self, protein: int, others: Ints) -> tuple[Ints, Ints]:
        """The partners that a protein shares with each of the others: that one's place, and the
        partner. Those with the fewest partners, which say most, come first."""
        ours = self.listed_with(protein)
        place, shared, _ = self._between(others, ours[ours != protein])
        third = (others[place] != shared) & (others[place] != protein)
        place, shared = place[third], shared[third]
        order = np.lexsort((shared, self._partner_counts[shared], place))
        return place[order], shared[order]

    def among(self, proteins: Ints) -> Ints:
        """The places in `listed` of the interactions that have both their proteins among these."""
        return np.unique(self._between(proteins, proteins)[2])

    def _between(self, first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
        """The interactions of two sets: a place in the first, a protein of the second, and a
        place in `listed`."""
        place, partners, places = self._ids.with_any(first)
        kept = np.isin(partners, second, kind="table") & self.listed.positive[places]
        return place[kept], partners[kept], places[kept]

    def _index_support(self, domain: int) -> Ints:
        """The interactions of a domain's holders, once under each domain on the other side, and
        sorted by it. The rows are that domain, the holder, its partner, and a place in `listed`."""
        holders, incidence = self._annotation.proteins_with(domain), self._annotation.incidence
        holder, partners, places = self._ids.with_any(holders)
        pair, entries = entries_of(incidence, partners)
        rows = [incidence.indices[entries], holders[holder[pair]], partners[pair], places[pair]]
        support = np.array(rows, dtype=np.int32)[:, self._counted[places[pair]]]
        keys = support[0].astype(np.int64) * len(self.listed) + support[3]
        return support.take(np.unique(keys, return_index=True)[1], axis=1)


class Region(NamedTuple):
    """One occurrence of a domain. Positions count from 1, and are 0 where they are not known."""

    domain: str
    name: str
    start: int = 0
    end: int = 0


class LookupIndex:
    """A model with its indexes. Proteins and domains are ids of its annotation.

    It costs nothing to make again, and threads may share it.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.observed, self.proteins, self.domains = model.cached(_indexes)

    def query_of(self, protein: int) -> Query:
        """For the predictor. A protein that has only a name or a sequence is a new one to it."""
        is_known = protein < len(self.model.annotation.proteins)
        return self.model.query(protein) if is_known else Query(np.zeros(0, dtype=np.int32))

    def regions_of(self, protein: int) -> list[Region]:
        """A protein's domains, from its start to its end."""
        names, copies = self.domains, self.model.annotation.copies_in(protein)
        return [Region(names.ids[domain], names.names[domain], *span) for domain, *span in copies]

    def length_of(self, protein: int) -> int | None:
        return self.model.network.lengths.get(self.proteins.ids[protein]) or None


def _indexes(model: Model) -> tuple[Observed, ProteinNames, DomainNames]:
    with ThreadPoolExecutor(1) as other_core:
        # A model that cannot predict says so when it is asked to.
        other_core.submit(lambda: model.predictor)
        return Observed(model), ProteinNames(model), DomainNames(model)
