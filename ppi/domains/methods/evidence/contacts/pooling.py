"""The features of domain pairs, pooled over all screens and all proteins' domains."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import triu

from ppi.domains.arrays import Floats, Ints, Mask, pair_keys, positions, sum_by
from ppi.domains.methods.evidence.contacts.counts import ScreenCounts
from ppi.domains.methods.evidence.contacts.weights import Features, Weights
from ppi.domains.network.domain_pairs import DomainPairs, combinations
from ppi.domains.network.network import Network
from ppi.domains.network.rows import find_architectures
from ppi.domains.network.structures import UNPLACED, known_contacts, pair_evidence
from ppi.domains.products import scaled

# The probability of being direct that the pseudocount of interactions has.
_USUAL_DIRECT = 0.05
# Before a network says otherwise, this many families met themselves where this many were expected.
_PRIOR_MEETINGS = 8.0, 2.0


class Pool:
    """Every domain pair of which anything is known: the candidates, the pairs that are fused or
    in a structure, and each domain with itself. Arrays have a value for each of `pairs`."""

    def __init__(self, network: Network, screens: Sequence[ScreenCounts], weights: Weights) -> None:
        annotation, self.network, self.weights = network.annotation, network, weights
        count, incidence, clans = len(annotation.domains), annotation.incidence, annotation.clans
        # Fusions are the architectures with both domains, one of k domains counting 1/√(k − 1).
        architectures = find_architectures(incidence)[0]
        others = (np.diff(architectures.indptr) - 1).clip(1)
        fusions = triu(scaled(architectures, others**-0.5).T @ architectures, 1).tocoo()
        self._holders = holders = incidence.sum(axis=0).clip(1)
        both = (incidence.T @ incidence)[fusions.coords] if fusions.nnz else 0
        fused_share = np.sqrt(both / np.sqrt(holders[fusions.row] * holders[fusions.col]))
        del both
        listed = [known_contacts(network), *(screen.candidates for screen in screens)]
        *told, shares = _told_domain_pairs(network)
        ends = [fusions.coords, told, *((p.first, p.second) for p in listed)]
        keys = [pair_keys(first, second, count) for first, second in ends]
        self.pairs = DomainPairs.of_keys([*keys, np.arange(count) * (count + 1)], count)
        first, second = self.pairs.first, self.pairs.second
        fused, taught, known, *places = map(pair_keys(first, second, count).searchsorted, keys)
        del keys

        self.known, self.candidate = np.zeros((2, len(first)), dtype=bool)
        self.known[known], self.expected = True, np.zeros(len(first))
        self._supports, least_q = np.zeros((3, len(first))), np.ones(len(first))
        # A pair that was seen to touch is one more interaction, and certainly a direct one.
        self._supports[:2] += sum_by(taught, shares, len(first))
        self.same: Mask = first == second
        self._same_clan = self.same | ((clans[first] == clans[second]) & (clans[first] >= 0))
        met, expected_to_meet = _PRIOR_MEETINGS
        for screen, own in zip(screens, places, strict=True):
            supports = screen.supports(weights)
            self.candidate[own] = True
            for total, support in zip(self._supports, supports, strict=True):
                total[own] += support
            self.expected[own] += screen.expected
            least_q[own] = np.minimum(least_q[own], screen.q_value)
            met += (supports[0] > 0)[self.same[own]].sum()
            expected_to_meet += screen.families_meeting
        # Bonferroni's correction for taking the best of the screens.
        self.q_value: Floats = np.minimum(least_q * len(screens), 1)
        # How far clans and fusions count: 1 where families meet themselves at least twice as often
        # as expected, as in real networks, and 0 where no more often.
        self.homology_weight = float(np.clip(np.log2(met / expected_to_meet), 0, 1))

        self._fusions, self._fused_share = np.zeros((2, len(first)))
        self._fusions[fused], self._fused_share[fused] = fusions.data, fused_share
        self._companions = np.log((annotation.domain_counts @ incidence / holders).clip(1))

    @property
    def rarity(self) -> Floats:
        """1/∛n, where n protein pairs could use it. Another organism's proteins are no rivals."""
        own = self.network.main.members @ self.network.annotation.incidence
        rivals = np.where(own > 0, own, self._holders)
        return (rivals[self.pairs.first] * rivals[self.pairs.second]) ** (-1 / 3)

    @property
    def single_domain_share(self) -> Floats:
        annotation = self.network.annotation
        singles = (annotation.domain_counts == 1) @ annotation.incidence
        alone = np.log((singles + 0.5) / (self._holders + 1))
        return alone[self.pairs.first] + alone[self.pairs.second]

    def log_odds(self, clans: bool = True, fusions: bool = True) -> Floats:
        features = self.features(clans, fusions)
        log_odds, same = self.weights.contact.log_odds(features), self.same & clans
        alike = {name: values[same] for name, values in features.items()}
        log_odds[same] = self.weights.self_contact.log_odds(alike)
        return log_odds

    def evidence(self, clans: bool = True, fusions: bool = True) -> Floats:
        """Interactions, fusions and a shared clan, in typical interactions."""
        fused, related = self.weights.fusion * fusions, self.weights.same_clan * clans
        total = self._supports[0] + self._supports[2] + fused * self._fusions
        return np.add(total, related, out=total, where=self._same_clan)

    def features(self, clans: bool = True, fusions: bool = True) -> Features:
        """As they are, or as they would be without families and clans, or without fusions."""
        pairs, prior = self.pairs, self.weights.pseudocount
        (between, direct, homodimers), total = self._supports, self.evidence(clans, fusions)
        evidence = np.log(total + prior) - self.weights.expected_power * np.log1p(self.expected)
        directness = np.log((direct + prior * _USUAL_DIRECT) / (between + prior))
        # Each domain's best pair with another domain.
        best, mixed = np.full(pairs.domain_count, -np.inf), np.where(self.same, -np.inf, evidence)
        for end in pairs.first, pairs.second:
            np.maximum.at(best, end, mixed)
        gap = np.minimum(evidence - np.maximum(best[pairs.first], best[pairs.second]), 0)
        directness *= between + homodimers
        directness /= total.clip(1e-9)
        del mixed, total
        fused = (self._fusions > 0) & fusions
        companions = self._companions[pairs.first] + self._companions[pairs.second]
        return {
            "evidence": evidence,
            "gap_to_best": gap,
            "directness": directness,
            "significance": 1 - self.q_value,
            "candidate": self.candidate,
            "fused_share": self._fused_share if fusions else fused,
            "fused_companions": np.multiply(companions, fused, out=companions),
            "homodimer": homodimers > 0,
        }


def _told_domain_pairs(network: Network) -> tuple[Ints, Ints, Floats]:
    """The domain pairs of proteins that were solved or predicted in contact, and each one's share:
    all for the one whose residues meet, or else equal parts."""
    if (told := pair_evidence(network)) is None:
        return np.zeros(0, dtype=int), np.zeros(0, dtype=int), np.zeros(0)
    told = told.query("touch and evidence != 'cross-link' and protein_a <= protein_b")
    ends = (positions(network.annotation.proteins, told[f"protein_{side}"]) for side in "ab")
    parts = zip(*combinations(network.annotation.incidence, *ends), strict=True)
    pair, *domains = map(np.concatenate, parts)
    placed = told[["domain_a", "domain_b"]].to_numpy()[pair].T
    possible = ((placed == domains) | (placed == UNPLACED)).all(axis=0)
    pair = pair[possible]
    return domains[0][possible], domains[1][possible], 1 / np.bincount(pair)[pair]
