"""The network's interactions, by protein and by the domain pairs that they hold."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ppi.domains.arrays import Ints, entries_of, symmetric_matrix
from ppi.domains.model.model import Model


class Support(NamedTuple):
    """The interactions of one domain's holders: an entry for each domain on the other side,
    sorted by that domain. An interaction stands once under each, whichever way it fits."""

    other_domain: Ints
    # Two rows: the holder, and its partner.
    ends: Ints
    # A place in the network's listed pairs.
    listed: Ints

    def with_domains(self, others: Ints) -> tuple[Ints, Ints]:
        """Where the entries of each of these domains start and stop."""
        others = others.astype(self.other_domain.dtype)
        search = self.other_domain.searchsorted
        return search(others), search(others, "right")


class Observed:
    def __init__(self, model: Model) -> None:
        network = model.network
        self._annotation, self.listed = network.annotation, network.listed
        self._counted = np.zeros(len(self.listed), dtype=bool)
        for screen, places in zip(network.screens, network.places, strict=True):
            unmeasured = model.setup.numerical & np.isnan(screen.listed.strength)
            self._counted[places] |= screen.usable & screen.listed.positive & ~unmeasured
        first, second, size = self.listed.first, self.listed.second, len(self._annotation.proteins)
        numbers = np.arange(len(first), dtype=np.int32)
        self._listed_with = symmetric_matrix(first, second, numbers, size)
        self._partner_counts = model.proteins.partner_counts
        self._supports: dict[int, Support] = {}

    def support_of(self, domain: int) -> Support:
        # A domain at a time, since a command needs few and all would take longer than it does.
        if domain not in self._supports:
            self._supports[domain] = self._index_support(domain)
        return self._supports[domain]

    def listed_with(self, protein: int) -> tuple[Ints, Ints]:
        """The proteins that are listed with this one, and those pairs' places in `listed`."""
        start, stop = self._listed_with.indptr[protein : protein + 2]
        return self._listed_with.indices[start:stop], self._listed_with.data[start:stop]

    def supporting(self, ours: Ints, theirs: Ints, named: int) -> tuple[Ints, Ints]:
        """How many interactions hold each of these domain pairs, and pairs × `named` × the two
        proteins of the first few. A class of motifs, or a domain of -1, has none."""
        counts, ends = np.zeros(len(ours), dtype=int), np.zeros((len(ours), named, 2), dtype=int)
        order, places = ours.argsort(kind="stable"), np.arange(named)
        domains, starts = np.unique(ours[order], return_index=True)
        for domain, rows in zip(domains.tolist(), np.split(order, starts[1:]), strict=False):
            if 0 <= domain < len(self._annotation.domains):
                support = self.support_of(domain)
                first, stop = support.with_domains(theirs[rows])
                counts[rows] = stop - first
                if len(support.listed):
                    ends[rows] = support.ends.T.take(first[:, None] + places, axis=0, mode="clip")
        return counts, ends

    def shared_partners(self, first: Ints, second: Ints) -> tuple[Ints, Ints]:
        """The partners that each pair of two different proteins shares: the offsets at which the
        pairs start, and the partners. Those with the fewest partners, which say most, are first."""
        order, links = self._by_rarity
        second = np.where(first == second, len(order), second)
        shared = links[first].multiply(links[second])
        return shared.indptr, order[shared.indices]

    def among(self, proteins: Ints) -> Ints:
        """The listed pairs that interact and have both their proteins among these."""
        _, entries = entries_of(self._listed_with, proteins)
        entries = entries[np.isin(self._listed_with.indices[entries], proteins)]
        numbers = np.unique(self._listed_with.data[entries])
        return numbers[self.listed.positive[numbers]]

    @cached_property
    def _by_rarity(self) -> tuple[Ints, csr_array]:
        """The proteins by rising number of partners, and proteins × those: whether they interact.
        A last row is empty."""
        order, listed = self._partner_counts.argsort(kind="stable"), self.listed
        mixed, size = listed.positive & (listed.first != listed.second), len(order)
        ends, yes = (listed.first[mixed], listed.second[mixed]), np.ones(mixed.sum(), dtype=bool)
        links = symmetric_matrix(*ends, yes, size)[order].T.tocsr()
        links.resize((size + 1, size))
        return order, links

    def _index_support(self, domain: int) -> Support:
        holders, incidence = self._annotation.proteins_with(domain), self._annotation.incidence
        holder, entries = entries_of(self._listed_with, holders)
        numbers, partners = self._listed_with.data[entries], self._listed_with.indices[entries]
        interaction, entries = entries_of(incidence, partners)
        counted = self._counted[numbers][interaction]
        interaction, others = interaction[counted], incidence.indices[entries[counted]]
        keys = others.astype(np.int64) * len(self.listed) + numbers[interaction]
        once = np.unique(keys, return_index=True)[1]
        kept = interaction[once]
        ends = np.array([holders[holder[kept]], partners[kept]])
        return Support(others[once], ends, numbers[kept])
