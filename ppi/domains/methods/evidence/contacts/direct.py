"""Which protein pairs touch, and through which of their domain pairs."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints, entries_of, sum_by
from ppi.domains.methods.evidence.contacts.closeness import Closeness, Features, behind_the_best
from ppi.domains.methods.evidence.contacts.counts import ScreenCounts
from ppi.domains.methods.evidence.contacts.logistic import Logistic
from ppi.domains.methods.evidence.contacts.motif_sites import Bound, MotifSites
from ppi.domains.model.contacts import Basis, Sites
from ppi.domains.model.losses import LossRates
from ppi.domains.model.motifs import MATCHES
from ppi.domains.network.domain_pairs import DomainPairs, combination_batches, combinations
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

    def unlisted_direct(self, first: Ints, second: Ints, probability: Floats) -> Floats:
        features = self.unlisted_features(first, second, probability)
        return _rounded(self._state.unlisted.chance(features))

    def unlisted_features(self, first: Ints, second: Ints, probability: Floats) -> Features:
        features = self._closeness.of_pairs(first, second) | self.domain_features(first, second)
        return features | _of_prediction(probability, first == second)

    def unlisted_against_all(
        self, domains: Ints, protein: int | None, probability: Floats
    ) -> Floats:
        by_domain = np.zeros(self.pairs.domain_count)
        for domain in domains.tolist():
            others, numbers = self.pairs.partners_of(domain)
            mixed = others != domain
            others = others[mixed]
            by_domain[others] = np.maximum(by_domain[others], self._chance[numbers[mixed]])
        best, alike = np.zeros((2, len(probability)))
        np.maximum.at(best, self._owners, by_domain[self._incidence.indices])
        for domain in domains.tolist():
            sharing = self._network.annotation.proteins_with(domain)
            alike[sharing] = np.maximum(alike[sharing], self._chance[self._diagonal[domain]])
        itself = np.arange(len(best)) == protein
        features = self._closeness.against_all(protein) | self._of_domains(best, alike)
        return _rounded(self._state.unlisted.chance(features | _of_prediction(probability, itself)))

    def unlisted_tile(self, rows: Ints, columns: Ints, probability: Floats) -> NDArray[np.float32]:
        ours, theirs = self._incidence[rows], self._incidence[columns]
        across, down = np.unique(ours.indices), np.unique(theirs.indices)
        by_domains = self._between_different[down][:, across].toarray()
        best = _greatest(ours, across, _greatest(theirs, down, by_domains).T.copy())
        alike, holders = np.zeros_like(best), theirs.T.tocsr()
        row, own = entries_of(ours, np.arange(len(rows)))
        place, entries = entries_of(holders, ours.indices[own])
        chances = self._chance[self._diagonal[ours.indices[own]]]
        cells = row[place] * len(columns) + holders.indices[entries]
        np.maximum.at(alike.ravel(), cells, chances[place])
        features = self._closeness.of_tile(rows, columns) | self._of_domains(best, alike)
        features |= _of_prediction(probability.astype(np.float32), np.zeros((), dtype=bool))
        return self._state.unlisted.chance(features, np.float32)

    def domain_features(self, first: Ints, second: Ints) -> Features:
        """From the best chance among each protein pair's domain pairs."""
        best = np.zeros((2, len(first)))
        for batch in combination_batches(self._incidence, first, second):
            pair, ours, theirs = self._combinations(first[batch], second[batch])
            chance = self.chance(ours, theirs)
            np.maximum.at(best, ((ours == theirs).astype(int), pair + batch.start), chance)
        return self._of_domains(*best)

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

    def _of_domains(self, best: Floats, alike: Floats) -> Features:
        floor = np.float32(self._state.background)
        return {
            "best_contact": np.log(np.maximum(best, floor)),
            "known_contact": best == 1,
            "shared_domain": alike,
        }

    @cached_property
    def _closeness(self) -> Closeness:
        return Closeness(self._network.listed, self._incidence.shape[0])

    @cached_property
    def _between_different(self) -> csr_array:
        """Domains × domains of chances, with none on the diagonal."""
        return self.pairs.symmetric(self._chance[:-1] * (self.pairs.first != self.pairs.second))

    @cached_property
    def _owners(self) -> Ints:
        return np.arange(self._incidence.shape[0]).repeat(np.diff(self._incidence.indptr))

    @cached_property
    def _diagonal(self) -> Ints:
        return np.flatnonzero(self.pairs.first == self.pairs.second)


def _greatest(incidence: csr_array, domains: Ints, values: NDArray[Any]) -> NDArray[Any]:
    """For each protein, the greatest of its domains' rows. `values` has the rows of `domains`."""
    counts, places = np.diff(incidence.indptr), domains.searchsorted(incidence.indices)
    greatest = np.zeros((len(counts), values.shape[1]), dtype=values.dtype)
    for number in range(counts.max(initial=0)):
        having = np.flatnonzero(counts > number)
        rows = values[places[incidence.indptr[having] + number]]
        greatest[having] = np.maximum(greatest[having], rows) if number else rows
    return greatest


def _rounded(chances: Floats) -> Floats:
    """To the precision in which chances are stored, so that equals are equal by every route."""
    return chances.astype(np.float32).astype(float)


def _of_prediction(probability: Floats, itself: np.ndarray) -> Features:
    return {"prediction": np.log(probability + 1e-9), "homodimer": itself}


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
    features |= contacts.domain_features(first, second)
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
