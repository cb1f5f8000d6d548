"""What a model that knows about contacts must offer: which proteins touch, and where."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Protocol

import msgspec
import numpy as np

from ppi.domains.arrays import Aligned, Floats, Ints, Mask


class LossRates(msgspec.Struct, frozen=True):
    """A partner is kept if its interface is whole and nothing else that it needs is gone.

    benchmarks/variants.py fits the rates.
    """

    # Hazards, fitted to two-hybrid tests of human transcription factors' isoforms (Lambourne et
    # al. 2025): of any change, of losing every residue, and of losing the last `tail_length`.
    any_change: float = 0.03
    all_residues: float = 4.23
    tail: float = 0.44
    tail_length: int = 10
    # A residue counts by this power of the share of its window that is none of these, which mark
    # the disordered linkers that a protein can best do without.
    linker_residues: str = "GPS"
    window: int = 21
    power: int = 4
    # A domain that lacks this share of its residues no longer folds.
    fatal_share: float = 0.2
    # A partner's interface counts in full from this `direct` on, and in proportion below it.
    full_contact: float = 0.2
    # For models without positions or lengths, medians of yeast's proteins: the share of a protein
    # that its domains cover, and how far along it the last of them ends.
    covered: float = 0.6
    last_domain_end: float = 0.9

    def probability(self, missing: float, tail: float, at_stake: Floats) -> Floats:
        """1 − (1 − at_stake) exp(−hazard), with a hazard that is linear in the shares lost."""
        hazard = self.any_change + self.all_residues * missing + self.tail * tail
        return 1 - (1 - at_stake) * np.exp(-hazard)

    def residue_weights(self, sequence: str) -> Floats:
        """They add up to 1."""
        letters = np.frombuffer(sequence.encode(), np.uint8)
        ordered = np.append(0, np.cumsum(~np.isin(letters, list(self.linker_residues.encode()))))
        places, reach = np.arange(len(letters)), self.window // 2
        low, high = np.maximum(places - reach, 0), np.minimum(places + reach + 1, len(letters))
        weights = ((ordered[high] - ordered[low]) / (high - low)) ** self.power + 1e-9
        return weights / weights.sum()


class Basis(IntEnum):
    """What speaks most for a domain pair. The numbers are stored."""

    NONE = 0
    NETWORK = 1
    KINSHIP = 2
    FUSION = 3
    RELATED_STRUCTURES = 4
    STRUCTURE = 5
    MOTIF = 6
    # For these two proteins, whereas STRUCTURE is for their families.
    SOLVED = 7
    PREDICTED = 8


# Only a solved structure makes a contact more probable than this.
MOST_UNSOLVED = 0.99


@dataclass(frozen=True, eq=False)
class Sites(Aligned):
    """The ways in which some protein pairs could touch: an entry for each, by pair, best first."""

    # A place in the protein pairs that were asked about.
    pair: Ints
    # A domain of the first protein, and one of the second. One of the two may be a class of motifs
    # instead, whose numbers follow on the domains'. A SOLVED or PREDICTED site has -1 for a side
    # that lies outside any domain.
    domain_a: Ints
    domain_b: Ints
    # The probability that this is the interface, given that the proteins touch. What is left of 1
    # is the probability that they touch elsewhere, or where no structure shows it yet.
    confidence: Floats
    # Whether it cannot be told from the pair's best, which is itself tied if any other is.
    tied: Mask
    basis: Ints
    # Each side's row in the model's table of motif matches, or -1 for a domain.
    match_a: Ints
    match_b: Ints

    @property
    def rank(self) -> Ints:
        """0 for a pair's best entry, 1 for the runner-up, and so on."""
        return np.arange(len(self)) - self.pair.searchsorted(self.pair)

    def first(self, count: int, among: Mask | None = None) -> "Sites":
        """For each of `count` pairs, its best entry or its best among these, or else a blank."""
        entries = np.full(count, -1)
        chosen = (self.rank == 0 if among is None else among).nonzero()[0][::-1]
        entries[self.pair[chosen]] = chosen
        return self.at(entries)

    def at(self, entries: Ints) -> "Sites":
        """An entry of -1 gives a blank site, whose numbers are -1 and whose confidence is NaN."""
        blank, columns = {"confidence": np.nan, "tied": False}, vars(self).items()
        return Sites(*(np.concatenate((c, [blank.get(name, -1)]))[entries] for name, c in columns))


class Contacts(Protocol):
    """Proteins and domains are ids of the model's annotation."""

    @property
    def listed_direct(self) -> Floats:
        """For each of the network's listed pairs that interacts, the probability of a contact."""

    @property
    def loss_rates(self) -> LossRates: ...

    def direct(self, first: Ints, second: Ints, probability: Floats) -> Floats:
        """The probability that two proteins touch, listed or not. `probability` is the
        predictor's, and is read only for the pairs that `listed_direct` has no figure for."""

    def direct_against_all(self, domains: Ints, protein: int | None, probability: Floats) -> Floats:
        """`direct` for a protein, or a bare set of domains, with every protein."""

    def probability(self, first: Ints, second: Ints) -> Floats:
        """That each of these domain pairs touches, candidate or not."""

    def told(self, first: Ints, second: Ints) -> list[dict[str, Any]]:
        """The row of `pair_evidence` for each pair that has one, with the pair's `place`."""

    def told_log_odds(self, proteins: Ints) -> Floats:
        """For each pair among these, what that evidence adds to the log odds: ±inf if solved."""

    def sites(self, first: Ints, second: Ints) -> Sites: ...

    def sites_with(self, domains: Ints, partners: Ints, protein: int | None = None) -> Sites:
        """`sites` for a protein, or a bare set of domains, with each partner."""
