"""What lookups need of a model, built once and kept with it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd

from ppi.core.frames import Columns, frame_of
from ppi.domains.arrays import Ints, entries_of, ranges, residues, rows
from ppi.domains.model.model import Model
from ppi.domains.model.prediction import Query
from ppi.domains.queries.lookup.domain_names import DomainNames
from ppi.domains.queries.lookup.names import ProteinNames

_EXAMPLES_NAMED = 3


class Observed:
    """The network's interactions, by protein and by the domain pairs that they hold."""

    def __init__(self, model: Model, proteins: ProteinNames) -> None:
        network, self.listed, self._proteins = model.network, model.network.listed, proteins
        self._annotation, self._ids = network.annotation, network.listed_ids
        self._has_strengths = "strength" in model.tables["interactions"]
        self._counted = np.zeros(len(self.listed), dtype=bool)
        for screen, places in zip(network.screens, network.places, strict=True):
            unmeasured = model.setup.numerical & np.isnan(screen.listed.strength)
            self._counted[places] |= screen.usable & screen.listed.positive & ~unmeasured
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

    def examples(self, ours: Ints, theirs: Ints) -> tuple[Ints, list[str]]:
        """How many interactions hold each domain pair, and a few of them in words."""
        counts, (pairs, first, second, _) = self.support(ours, theirs, _EXAMPLES_NAMED)
        examples, labels = [""] * len(ours), self._proteins.labels
        for pair, holder, partner in rows(pairs, labels[first], labels[second]):
            examples[pair] += f"{examples[pair] and '; '}{holder}–{partner}"
        return counts, examples

    def shared_partners(self, protein: int, others: Ints) -> tuple[Ints, Ints]:
        """The partners that a protein shares with each of the others: that one's place, and the
        partner. Those with the fewest partners, which say most, come first."""
        ours = self.listed_with(protein)
        place, shared, _ = self._between(others, ours[ours != protein])
        third = (others[place] != shared) & (others[place] != protein)
        place, shared = place[third], shared[third]
        order = np.lexsort((shared, self._proteins.partner_counts[shared], place))
        return place[order], shared[order]

    def among(self, proteins: Ints) -> Columns:
        """The interactions that have both their proteins among these."""
        places = np.unique(self._between(proteins, proteins)[2])
        return self.columns(self.listed.first[places], self.listed.second[places], places)

    def columns(self, first: Ints, second: Ints, places: Ints) -> Columns:
        """Of these interactions, with their strengths if the network has any."""
        ids, names = self._proteins.ids, self._proteins.names
        columns: Columns = {"protein_a": ids[first], "protein_b": ids[second]}
        columns |= {"name_a": names[first], "name_b": names[second]}
        return columns | ({"strength": self.listed.strength[places]} if self._has_strengths else {})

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
        found = [incidence.indices[entries], holders[holder[pair]], partners[pair], places[pair]]
        support = np.array(found, dtype=np.int32)[:, self._counted[places[pair]]]
        keys = support[0].astype(np.int64) * len(self.listed) + support[3]
        return support.take(np.unique(keys, return_index=True)[1], axis=1)


class Region(NamedTuple):
    """One occurrence of a domain. Positions count from 1, and are 0 where they are not known."""

    domain: str
    name: str
    start: int = 0
    end: int = 0


def region_columns(regions: Sequence[Region]) -> Columns:
    starts, ends = np.array([region[2:] for region in regions], dtype=np.int64).reshape(-1, 2).T
    domains, names = [region.domain for region in regions], [region.name for region in regions]
    return {"domain": domains, "name": names, "start": residues(starts), "end": residues(ends)}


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

    def listing(self, proteins: Ints) -> pd.DataFrame:
        labels = self.domains.labels
        columns = self.proteins.about(proteins) | {
            "aliases": self.proteins.aliases[proteins],
            "domains": ["; ".join(labels[self.query_of(p).domains]) for p in proteins.tolist()],
            "known_partners": self.proteins.partner_counts[proteins],
        }
        return frame_of(columns)


def _indexes(model: Model) -> tuple[Observed, ProteinNames, DomainNames]:
    with ThreadPoolExecutor(1) as other_core:
        # A model that cannot predict says so when it is asked to.
        other_core.submit(lambda: model.predictor)
        return Observed(model, proteins := ProteinNames(model)), proteins, DomainNames(model)
