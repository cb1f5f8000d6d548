"""The probability that a variant loses a partner. benchmarks/variants.py fits the rates."""

import msgspec
import numpy as np

from ppi.domains.arrays import Floats


class LossRates(msgspec.Struct, frozen=True):
    """A partner is kept if its interface is whole and nothing else that it needs is gone."""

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
