"""Which protein pairs touch, and through which of their domain pairs."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints, entries_of, sum_by, symmetric_matrix
from ppi.domains.methods.evidence.contacts.closeness import Closeness, Features, behind_the_best
from ppi.domains.methods.evidence.contacts.counts import ScreenCounts
from ppi.domains.methods.evidence.contacts.logistic import Logistic
from ppi.domains.methods.evidence.contacts.motif_sites import Bound, MotifSites
from ppi.domains.methods.evidence.contacts.protein_pairs import AgainstAll, PairList, ProteinPairs
from ppi.domains.model.contacts import Basis, Sites
from ppi.domains.model.losses import LossRates
from ppi.domains.model.motifs import MATCHES
from ppi.domains.network.domain_pairs import DomainPairs, combinations
from ppi.domains.network.network import Network

CHANCES, DIRECT = "contacts", "direct"


class ContactState(msgspec.Struct, frozen=True):
    """The constants that a model's answers about contacts depend on."""

    # The chance of a domain pair of which nothing is known, and its odds of being an interface.
    background: float
    background_site: float
    unlisted: Logistic
    # A domain pair is tied with the best if it has this share of its confidence.
    tie_share: float = 2 / 3
    losses: LossRates = LossRates()
    # No class of motifs gets higher odds than a domain pair that no structure shows.
    most_motif_odds: float = 4.0


class _Found(NamedTuple):
    """`Sites` in any order, with odds in the place of their confidence."""

    pair: Ints
    domain_a: Ints
    domain_b: Ints
    odds: Floats
    basis: Ints
    match_a: Ints
    match_b: Ints


def _mirrored(found: _Found) -> _Found:
    pair, domain_a, domain_b, odds, basis, match_a, match_b = found
    return _Found(pair, domain_b, domain_a, odds, basis, match_b, match_a)


class DomainContacts:
    def __init__(
        self, state: ContactState, network: Network, tables: Mapping[str, pd.DataFrame]
    ) -> None:
        self._state, self._network, self._tables = state, network, tables
        self.loss_rates = state.losses
        self._incidence, table = network.annotation.incidence, tables[CHANCES]
        first, second = table["first"].to_numpy(), table["second"].to_numpy()
        self.pairs = DomainPairs(first, second, self._incidence.shape[1])
        # The last entry stands for every domain pair of which nothing is known.
        self._chance = np.append(table["probability"].to_numpy(), np.float32(state.background))
        self._site = np.append(table["site"].to_numpy(), np.float32(state.background_site))
        self._basis = np.append(table["basis"].to_numpy(), np.int8(Basis.NONE))
        self._motifs = MotifSites(tables, state.most_motif_odds) if MATCHES in tables else None

    @cached_property
    def listed_direct(self) -> Floats:
        return self._tables[DIRECT]["direct"].to_numpy(float)

    def direct(self, first: Ints, second: Ints, probability: Floats) -> Floats:
        return self._direct(PairList(self._network.annotation, first, second), probability)

    def direct_against_all(self, domains: Ints, protein: int | None, probability: Floats) -> Floats:
        return self._direct(AgainstAll(self._network.annotation, domains, protein), probability)

    unlisted_direct, unlisted_against_all = direct, direct_against_all

    def _direct(self, pairs: ProteinPairs, probability: Floats) -> Floats:
        unlisted = _rounded(self._state.unlisted.chance(self._features(pairs, probability)))
        listed = pairs.entries(self._listed)
        return np.where(listed > 0, listed, unlisted)

    def unlisted_features(self, first: Ints, second: Ints, probability: Floats) -> Features:
        return self._features(PairList(self._network.annotation, first, second), probability)

    def _features(self, pairs: ProteinPairs, probability: Floats) -> Features:
        features = self._closeness.features(pairs) | self.domain_features(pairs)
        return features | {"prediction": np.log(probability + 1e-9), "homodimer": pairs.itself}

    def domain_features(self, pairs: ProteinPairs) -> Features:
        best, alike = (pairs.max_over_domains(self.pairs, values) for values in self._by_kind)
        return {
            "best_contact": np.log(np.maximum(best, self._chance[-1])),
            "known_contact": best == 1,
            "shared_domain": alike,
        }

    def sites(self, first: Ints, second: Ints) -> Sites:
        found = [self._between_domains(*self._combinations(first, second))]
        if self._motifs:
            found += self._through_motifs(first, second)
        return self._ranked(found)

    def sites_with(self, domains: Ints, partners: Ints, protein: int | None = None) -> Sites:
        pair, entries = entries_of(self._incidence, partners)
        theirs = self._incidence.indices[entries].repeat(len(domains))
        found = [
            self._between_domains(pair.repeat(len(domains)), np.tile(domains, len(pair)), theirs)
        ]
        if self._motifs and protein is not None:
            found += self._through_motifs(np.full(len(partners), protein), partners)
        elif self._motifs:
            found.append(
                _mirrored(self._as_sites(self._motifs.bound_by_domains(partners, domains)))
            )
        return self._ranked(found)

    def chance(self, first: Ints, second: Ints) -> Floats:
        return self._chance[self.pairs.find(first, second)].astype(float)

    def _between_domains(self, pair: Ints, ours: Ints, theirs: Ints) -> _Found:
        # Two domains that both proteins have come in both orders, and are one domain pair.
        count = self.pairs.domain_count
        low, high = np.minimum(ours, theirs), np.maximum(ours, theirs)
        order = np.lexsort((ours, high, low, pair))
        keys = (pair[order].astype(np.int64) * count + low[order]) * count + high[order]
        once = order[np.diff(keys, prepend=-1) > 0]
        pair, ours, theirs = pair[once], ours[once], theirs[once]
        numbers, none = self.pairs.find(ours, theirs), np.full(len(pair), -1)
        odds = self._site[numbers].astype(float)
        return _Found(pair, ours, theirs, odds, self._basis[numbers], none, none)

    def _through_motifs(self, first: Ints, second: Ints) -> list[_Found]:
        assert self._motifs
        theirs = self._motifs.bound(second, first)
        # In a protein's pair with itself, the two directions are one.
        theirs = theirs.chosen((first != second)[theirs.pair])
        return [
            self._as_sites(self._motifs.bound(first, second)),
            _mirrored(self._as_sites(theirs)),
        ]

    def _as_sites(self, bound: Bound) -> _Found:
        motif, count = self.pairs.domain_count + bound.motif, len(bound.pair)
        basis, none = np.full(count, Basis.MOTIF, dtype=np.int8), np.full(count, -1)
        return _Found(bound.pair, motif, bound.domain, bound.odds, basis, bound.match, none)

    def _ranked(self, parts: list[_Found]) -> Sites:
        found = _Found(*map(np.concatenate, zip(*parts, strict=True)))
        # Equals stand in one order, whichever of the two proteins is the first.
        order = np.lexsort((np.maximum(found.match_a, found.match_b), -found.odds, found.pair))
        pair, ours, theirs, odds, *rest = _Found._make(column[order] for column in found)
        close = odds >= self._state.tie_share * odds[pair.searchsorted(pair)]
        tied = close & (sum_by(pair, close)[pair] > 1)
        confidence = _rounded(odds / (1 + sum_by(pair, odds)[pair]))
        return Sites(pair, ours, theirs, confidence, tied, *rest)

    def _combinations(self, first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
        offsets, ours, theirs = combinations(self._incidence, first, second)
        return np.arange(len(first)).repeat(np.diff(offsets)), ours, theirs

    @cached_property
    def _closeness(self) -> Closeness:
        return Closeness(self._network.listed, self._incidence.shape[0])

    @cached_property
    def _by_kind(self) -> tuple[Floats, Floats]:
        same = self.pairs.first == self.pairs.second
        return self._chance[:-1] * ~same, self._chance[:-1] * same

    @cached_property
    def _listed(self) -> csr_array:
        listed, direct = self._network.listed, np.nan_to_num(self.listed_direct)
        return symmetric_matrix(listed.first, listed.second, direct, self._incidence.shape[0])


def _rounded(chances: Floats) -> Floats:
    """To the precision in which chances are stored, so that equals are equal by every route."""
    return chances.astype(np.float32).astype(float)


def listed_features(
    network: Network, screens: Sequence[ScreenCounts], contacts: DomainContacts
) -> tuple[Ints, Features]:
    """A row for each interaction of each screen: its place in the network's listed pairs, and its
    features."""
    listed, size = network.listed, len(network.annotation.proteins)
    places = np.concatenate(
        [
            own[screen.counted & screen.listed.positive]
            for screen, own in zip(network.screens, network.places, strict=True)
        ]
    )
    features = {
        name: np.concatenate([screen.interactions[name] for screen in screens])
        for name in screens[0].interactions
    }
    first, second, annotated = (
        listed.first[places],
        listed.second[places],
        network.annotation.annotated,
    )
    features |= contacts.domain_features(PairList(network.annotation, first, second))
    return places, features | {
        "contact_behind": behind_the_best(features["best_contact"], first, second, size),
        "no_domains": ~(annotated[first] & annotated[second]),
        "screens": np.log(np.bincount(places)[places]),
    }


def direct_table(
    network: Network, screens: Sequence[ScreenCounts], contacts: DomainContacts, listed: Logistic
) -> pd.DataFrame:
    """An interaction that several screens list is as likely as the most favourable makes it."""
    places, features = listed_features(network, screens, contacts)
    direct = np.full(len(network.listed), np.nan)
    np.fmax.at(direct, places, listed.chance(features))
    return pd.DataFrame({"direct": direct.astype(np.float32)})
