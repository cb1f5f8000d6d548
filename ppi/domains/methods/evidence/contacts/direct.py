"""Which protein pairs touch, and through which of their domain pairs."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints, entries_of, pair_keys, symmetric_matrix
from ppi.domains.methods.by_screen import Tables
from ppi.domains.methods.evidence.contacts.closeness import Closeness, gap_to_best
from ppi.domains.methods.evidence.contacts.counts import ScreenCounts
from ppi.domains.methods.evidence.contacts.motif_sites import MotifSites
from ppi.domains.methods.evidence.contacts.protein_pairs import AgainstAll, PairList, ProteinPairs
from ppi.domains.methods.evidence.contacts.sites import SiteOdds, ranked, rounded
from ppi.domains.methods.evidence.contacts.weights import Features, Weights, expit
from ppi.domains.model.contacts import Basis, Sites
from ppi.domains.model.motifs import MATCHES
from ppi.domains.network.domain_pairs import DomainPairs
from ppi.domains.network.network import Network

CONTACTS, DIRECT = "contacts", "direct"


class DomainContacts:
    """The default method's `Contacts`."""

    def __init__(self, weights: Weights, network: Network, tables: Tables) -> None:
        self._weights, self._network, self._tables = weights, network, tables
        self._incidence, self.loss_rates = network.annotation.incidence, weights.losses
        table = {name: column.to_numpy() for name, column in tables[CONTACTS].items()}
        self._size, count = self._incidence.shape
        self._pairs = DomainPairs(table["first"], table["second"], count)
        # The last entry stands for every domain pair of which nothing is known.
        self._probability = np.append(table["probability"], weights.background[0])
        self._site = np.append(table["site"], weights.background[1])
        self._basis = np.append(table["basis"], np.int8(Basis.NONE))
        same = table["first"] == table["second"]
        self._of_one, self._of_two = self._probability[:-1] * [same, ~same]
        self._motifs = MotifSites(tables, count) if MATCHES in tables else None

    def pair_features(self, pairs: ProteinPairs) -> Features:
        """What is known of two proteins apart from the network, for listed pairs and unlisted."""
        best = pairs.max_over_domains(self._incidence, self._pairs, self._of_two)
        return {
            "best_contact": np.log(np.maximum(best, self._probability[-1])),
            "known_contact": best == 1,
            "shared_domain": pairs.max_over_domains(self._incidence, self._pairs, self._of_one),
        }

    def listed_features(self, screens: Sequence[ScreenCounts]) -> Features:
        """A pair that several screens list is as close as the most favourable makes it, and one
        that interacts in none has a closeness of NaN."""
        network, listed = self._network, self._network.listed
        best, count = np.full(len(listed), np.nan), np.zeros(len(listed))
        for screen, places, counts in zip(network.screens, network.places, screens, strict=True):
            own = places[screen.counted & screen.listed.positive]
            best[own] = np.fmax(best[own], self._weights.closeness.log_odds(counts.interactions))
            count[own] += 1
        ends = listed.first, listed.second
        features = self.pair_features(PairList(*ends))
        return features | {
            "closeness": best,
            "screens": np.log(count.clip(1)),
            "gap_to_best": gap_to_best(features["best_contact"], *ends, self._size),
            "no_domains": ~network.annotation.annotated[np.array(ends)].all(axis=0),
        }

    def direct_table(self, screens: Sequence[ScreenCounts]) -> pd.DataFrame:
        log_odds = self._weights.listed.log_odds(self.listed_features(screens))
        return pd.DataFrame({"direct": expit(log_odds).astype(np.float32)})

    def unlisted_features(self, pairs: ProteinPairs, probability: Floats) -> Features:
        features = self.pair_features(pairs) | self._closeness.features(pairs)
        return features | {"prediction": np.log(probability + 1e-9)}

    @cached_property
    def listed_direct(self) -> Floats:
        return self._tables[DIRECT]["direct"].to_numpy(float)

    def direct(self, first: Ints, second: Ints, probability: Floats) -> Floats:
        return self._direct(PairList(first, second), probability)

    def direct_against_all(self, domains: Ints, protein: int | None, probability: Floats) -> Floats:
        itself = np.arange(self._size) == (-1 if protein is None else protein)
        return self._direct(AgainstAll(domains, itself), probability)

    def probability(self, first: Ints, second: Ints) -> Floats:
        return self._probability[self._pairs.find(first, second)]

    chance = probability

    def sites(self, first: Ints, second: Ints) -> Sites:
        pair, entries = entries_of(self._incidence, first)
        found = self._between_domains(pair, self._incidence.indices[entries], second)
        return ranked([found, *(self._motifs.between(first, second) if self._motifs else [])])

    def sites_with(self, domains: Ints, partners: Ints, protein: int | None = None) -> Sites:
        pair = np.arange(len(partners)).repeat(len(domains))
        found = [self._between_domains(pair, np.tile(domains, len(partners)), partners)]
        if self._motifs and protein is not None:
            found += self._motifs.between(np.full(len(partners), protein), partners)
        elif self._motifs:
            found += self._motifs.with_domains(domains, partners)
        return ranked(found)

    def _direct(self, pairs: ProteinPairs, probability: Floats) -> Floats:
        log_odds = self._weights.unlisted.log_odds(self.unlisted_features(pairs, probability))
        listed = pairs.entries(self._listed)
        return np.where(listed > 0, listed, rounded(expit(log_odds)))

    def _between_domains(self, pair: Ints, ours: Ints, partners: Ints) -> SiteOdds:
        """Each of our domains with each domain of its pair's partner."""
        row, entries = entries_of(self._incidence, partners[pair])
        pair, ours, theirs = pair[row], ours[row], self._incidence.indices[entries]
        # Two domains that both proteins have come in both orders, and are one domain pair.
        count = self._pairs.domain_count
        once = np.unique(pair * count**2 + pair_keys(ours, theirs, count), return_index=True)[1]
        pair, ours, theirs = pair[once], ours[once], theirs[once]
        numbers, none = self._pairs.find(ours, theirs), np.full(len(pair), -1)
        return SiteOdds(pair, ours, theirs, self._site[numbers], self._basis[numbers], none, none)

    @cached_property
    def _closeness(self) -> Closeness:
        return Closeness(self._network.listed, self._size)

    @cached_property
    def _listed(self) -> csr_array:
        listed, direct = self._network.listed, np.nan_to_num(self.listed_direct)
        return symmetric_matrix(listed.first, listed.second, direct, self._size)
