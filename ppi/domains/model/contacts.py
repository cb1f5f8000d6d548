"""What a model that knows about contacts must offer: which proteins touch, and where."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol, Self

import numpy as np

from ppi.core.frames import Columns
from ppi.domains.arrays import Floats, Ints, Mask
from ppi.domains.model.losses import LossRates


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


BASIS_WORDS = np.array([basis.name.lower().replace("_", " ") for basis in Basis], dtype=object)
# `evidence` is solved, predicted or cross-link. `touch` is false for two chains that do not meet,
# and for a prediction that is not confident.
NOTHING_TOLD: Columns = {
    **dict.fromkeys(["evidence", "source", "residues_a", "residues_b"], ""),
    "touch": False,
    "ipsae": np.nan,
    "iptm": np.nan,
}


@dataclass(frozen=True, eq=False)
class Sites:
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

    def __len__(self) -> int:
        return len(self.pair)

    def __getitem__(self, chosen: Ints | Mask) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))

    @property
    def rank(self) -> Ints:
        """0 for a pair's best entry, 1 for the runner-up, and so on."""
        return np.arange(len(self)) - self.pair.searchsorted(self.pair)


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

    def told(self, first: Ints, second: Ints) -> Columns:
        """The columns of `NOTHING_TOLD`: the best evidence that was given for each protein pair."""

    def sites(self, first: Ints, second: Ints) -> Sites: ...

    def sites_with(self, domains: Ints, partners: Ints, protein: int | None = None) -> Sites:
        """`sites` for a protein, or a bare set of domains, with each partner."""
