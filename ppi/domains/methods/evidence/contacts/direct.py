"""Which protein pairs touch, and through which of their domain pairs."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints, Mask, entries_of, pair_keys, positions
from ppi.domains.methods.by_screen import Tables
from ppi.domains.methods.evidence.contacts.protein_pairs import (
    AgainstAll,
    Closeness,
    PairList,
    ProteinPairs,
)
from ppi.domains.methods.evidence.contacts.sites import MotifSites, SiteOdds, ranked, rounded
from ppi.domains.methods.evidence.contacts.weights import Features, Weights, expit
from ppi.domains.model.contacts import MOST_UNSOLVED, Basis, Sites
from ppi.domains.network.domain_pairs import DomainPairs
from ppi.domains.network.motifs import MATCHES
from ppi.domains.network.network import Network
from ppi.domains.network.structures import OUTSIDE

CONTACTS, DIRECT, TOLD = "contacts", "direct", "pair_evidence"
# Above log odds of minus this, more closeness adds less to `direct`.
_BEND = 4.0
# Likelihood ratios of a confident and of a failed prediction. AlphaFold 3 is confident for 22% of
# established yeast pairs and 2% of random ones (Lambourne et al. 2026).
_CONFIDENT, _FAILED = 10.0, 0.8
# By judgement, a cross-link is worth a confident prediction, and makes a contact this likely at
# least.
_LEAST_LINKED = 0.5
# The odds of the interface that the residues show. A contact of two families has under 100.
_SOLVED_ODDS, _PREDICTED_ODDS = 10_000.0, 200.0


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
        # The probability for two different domains, that times their rarity, and for one domain.
        same, self._kinds = table["first"] == table["second"], np.zeros((3, len(self._pairs) + 1))
        for row, factor in zip(self._kinds, (~same, ~same * table["rarity"], same), strict=True):
            row[:-1] = self._probability[:-1] * factor
        self._motifs = MotifSites(tables, count) if MATCHES in tables else None
        self._told = _Told(tables[TOLD], network.annotation.proteins) if TOLD in tables else None

    def pair_features(self, pairs: ProteinPairs) -> Features:
        """What is known of two proteins apart from the network, for listed pairs and unlisted."""
        best, rare, shared = pairs.max_over_domains(
            self._network.annotation, self._pairs, self._kinds
        )
        return {
            "best_contact": np.log(np.maximum(best, self._probability[-1])),
            "known_contact": best == 1,
            "rare_contact": rare,
            "shared_domain": shared,
        }

    def listed_features(self, screens: Sequence[Features]) -> Features:
        """From each screen's `interaction_features`. A pair that several list is as close as the
        most favourable makes it, and one that interacts in none has a closeness of NaN."""
        network, listed = self._network, self._network.listed
        best, (count, clustering) = np.full(len(listed), np.nan), np.zeros((2, len(listed)))
        for screen, places, features in zip(network.screens, network.places, screens, strict=True):
            own = places[screen.counted & screen.listed.positive]
            best[own] = np.fmax(best[own], self._weights.closeness.log_odds(features))
            clustering[own] += features["clustering"]
            count[own] += 1
        return self.pair_features(pairs := PairList(listed.first, listed.second)) | {
            "closeness": best,
            "saturation": np.log1p(np.exp(best + _BEND)),
            "clustering": clustering / count.clip(1),
            "screens": np.log(count.clip(1)),
            "homodimer": pairs.itself,
        }

    def direct_table(self, screens: Sequence[Features]) -> pd.DataFrame:
        log_odds = self._weights.listed.log_odds(self.listed_features(screens))
        pairs = PairList(self._network.listed.first, self._network.listed.second)
        direct = np.where(np.isnan(log_odds), np.nan, self._as_told(pairs, log_odds))
        return pd.DataFrame({"direct": direct.astype(np.float32)})

    def unlisted_features(self, pairs: ProteinPairs, probability: Floats) -> Features:
        features = self.pair_features(pairs) | self._closeness.features(pairs)
        # That a screen would miss two proteins says little if only they could use a contact.
        return features | {
            "prediction": (1 - features["rare_contact"]) * np.log(probability + 1e-9)
        }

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

    def told(self, first: Ints, second: Ints) -> list[dict[str, Any]]:
        return self._told.rows(first, second) if self._told else []

    def told_log_odds(self, proteins: Ints) -> Floats:
        return self._told.log_odds_among(proteins) if self._told else np.zeros((len(proteins),) * 2)

    def sites(self, first: Ints, second: Ints) -> Sites:
        pair, entries = entries_of(self._incidence, first)
        between = self._between_domains(pair, self._incidence.indices[entries], second)
        told = [self._told.sites(first, second)] if self._told else []
        motifs = self._motifs.between(first, second) if self._motifs else []
        return ranked([self._once([*told, between]), *motifs])

    def sites_with(self, domains: Ints, partners: Ints, protein: int | None = None) -> Sites:
        if protein is not None:
            return self.sites(np.full(len(partners), protein), partners)
        ours = np.arange(len(partners)).repeat(len(domains)), np.tile(domains, len(partners))
        motifs = self._motifs.with_domains(domains, partners) if self._motifs else []
        return ranked([self._once([self._between_domains(*ours, partners)]), *motifs])

    def _direct(self, pairs: ProteinPairs, probability: Floats) -> Floats:
        log_odds = self._weights.unlisted.log_odds(self.unlisted_features(pairs, probability))
        places = pairs.places(self._network.listed_ids.numbers_from_one)
        listed = np.where(places >= 0, self.listed_direct[places], np.nan)
        return np.where(listed > 0, listed, self._as_told(pairs, log_odds))

    def _as_told(self, pairs: ProteinPairs, log_odds: Floats) -> Floats:
        direct = expit(log_odds)
        return rounded(self._told.direct(pairs, direct) if self._told else direct)

    def _between_domains(self, pair: Ints, ours: Ints, partners: Ints) -> SiteOdds:
        """Each of our domains with each domain of its pair's partner."""
        row, entries = entries_of(self._incidence, partners[pair])
        pair, ours, theirs = pair[row], ours[row], self._incidence.indices[entries]
        numbers, none = self._pairs.find(ours, theirs), np.full(len(pair), -1)
        return SiteOdds(pair, ours, theirs, self._site[numbers], self._basis[numbers], none, none)

    def _once(self, parts: list[SiteOdds]) -> SiteOdds:
        """The first entry of each domain pair, which two proteins can hold in both orders."""
        found, count = SiteOdds.joined(parts), self._pairs.domain_count + 1
        keys = found.pair * count**2 + pair_keys(found.domain_a + 1, found.domain_b + 1, count)
        return found[np.unique(keys, return_index=True)[1]]

    @cached_property
    def _closeness(self) -> Closeness:
        return Closeness(self._network.listed, self._size)


class _Told:
    """How a pair's own evidence, from `pair_evidence`, bears on its `direct` and its interface."""

    def __init__(self, table: pd.DataFrame, proteins: pd.Index) -> None:
        self._table = {name: column.to_numpy() for name, column in table.items()}
        ends = tuple(positions(proteins, table[f"protein_{side}"]) for side in "ab")
        self._numbers = csr_array((np.arange(len(table)) + 1, ends), (len(proteins),) * 2)

    def rows(self, first: Ints, second: Ints) -> list[dict[str, Any]]:
        rows = PairList(first, second).places(self._numbers)
        return [
            {name: column[rows[place]] for name, column in self._table.items()} | {"place": place}
            for place in np.flatnonzero(rows >= 0).tolist()
        ]

    def direct(self, pairs: ProteinPairs, direct: Floats) -> Floats:
        """A solved pair has 1 or 0. Other evidence multiplies the odds."""
        rows, direct = pairs.places(self._numbers), direct.copy()
        told = np.flatnonzero(rows >= 0)
        solved, touch, linked, ratio = self._weighed(rows[told])
        weighed = direct[told] * ratio
        moved = (weighed / (weighed + 1 - direct[told])).clip(_LEAST_LINKED * linked, MOST_UNSOLVED)
        direct[told] = np.where(solved, touch, moved)
        return direct

    def log_odds_among(self, proteins: Ints) -> Floats:
        numbers = self._numbers[proteins][:, proteins].astype(int)
        solved, touch, _, ratio = self._weighed(numbers.data - 1)
        numbers.data = np.where(solved, np.where(touch, np.inf, -np.inf), np.log(ratio))
        return numbers.toarray()

    def _weighed(self, rows: Ints) -> tuple[Mask, Mask, Mask, Floats]:
        """Whether each row is solved, touches and is cross-linked, and its likelihood ratio."""
        kind, touch, linked = (self._table[x][rows] for x in ("evidence", "touch", "linked"))
        ratio = np.where(kind == "predicted", np.where(touch, _CONFIDENT, _FAILED), 1)
        return kind == "solved", touch, linked, ratio * _CONFIDENT**linked

    def sites(self, first: Ints, second: Ints) -> SiteOdds:
        rows = PairList(first, second).places(self._numbers)
        ours, theirs = self._table["domain_a"][rows], self._table["domain_b"][rows]
        pair = np.flatnonzero((rows >= 0) & (np.minimum(ours, theirs) >= OUTSIDE))
        solved, none = self._table["evidence"][rows[pair]] == "solved", np.full(len(pair), -1)
        odds = np.where(solved, _SOLVED_ODDS, _PREDICTED_ODDS)
        basis = np.where(solved, Basis.SOLVED, Basis.PREDICTED).astype(np.int8)
        return SiteOdds(pair, ours[pair], theirs[pair], odds, basis, none, none)
