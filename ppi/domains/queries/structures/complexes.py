"""A structure as far as contacts go: its protein chains, and the residues at which they meet."""

from dataclasses import dataclass, field

import numpy as np

from ppi.domains.arrays import Floats, Ints

# Two residues are in contact if they have heavy atoms within this many ångströms.
CONTACT_DISTANCE = 5.0
# Two chains or domains touch if so many pairs of their residues are in contact, as in 3did.
FEWEST_CONTACTS = 5
_PAE_CUT = 10.0


@dataclass(frozen=True, eq=False)
class Complex:
    source: str
    # Each chain's sequence by its name, with X for residues that are numbered but not seen.
    chains: dict[str, str]
    # The file's number for each place in those sequences.
    numbers: dict[str, Ints]
    # For two chains in the order above, rows of the places in their sequences that are in contact.
    contacts: dict[tuple[str, str], Ints]
    # Of a prediction, each pair's ipSAE and ipTM, which are NaN where the predictor gave none.
    scores: dict[tuple[str, str], tuple[float, float]] = field(default_factory=dict)


def ipsae(forward: Floats, backward: Floats) -> float:
    """Dunbrack's (2025) score of an interface, from the two blocks of predicted aligned errors.

    For each residue of one chain, take the n residues of the other with an error under 10 Å, and
    average 1 / (1 + (error / d₀)²) with d₀ = max(1, 1.24 ∛(n − 15) − 1.8). The best residue counts.
    """
    best = 0.0
    for errors in (forward, backward):
        good = errors < _PAE_CUT
        count = good.sum(axis=1)
        scale = np.maximum(1.24 * np.cbrt(count - 15) - 1.8, 1)
        terms = good / (1 + (errors / scale[:, None]) ** 2)
        best = max(best, (terms.sum(axis=1) / count.clip(1)).max())
    return float(best)
