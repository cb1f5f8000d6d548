"""From the odds of two proteins' possible interfaces to their order and confidence."""

from dataclasses import dataclass

import numpy as np

from ppi.domains.arrays import Aligned, Floats, Ints, sum_by
from ppi.domains.model.contacts import Sites

# The most odds that anything but a known contact gets. Structures cannot fit this.
_MOST_UNSEEN_ODDS = 4.0
# A site is tied with the best if it has this share of its confidence.
_TIE_SHARE = 2 / 3


@dataclass(frozen=True, eq=False)
class SiteOdds(Aligned):
    """`Sites` in any order, with the odds of each against an interface that cannot be named."""

    pair: Ints
    domain_a: Ints
    domain_b: Ints
    odds: Floats
    basis: Ints
    match_a: Ints
    match_b: Ints

    def mirrored(self) -> "SiteOdds":
        pair, domain_a, domain_b, odds, basis, match_a, match_b = vars(self).values()
        return SiteOdds(pair, domain_b, domain_a, odds, basis, match_b, match_a)


def levelled(odds: Floats) -> Floats:
    return odds / (1 + odds / _MOST_UNSEEN_ODDS)


def ranked(parts: list[SiteOdds]) -> Sites:
    """confidence = odds / (1 + Σ odds of the protein pair's sites)."""
    found = SiteOdds.joined(parts)
    # Equals stand in one order, whichever of the two proteins is the first.
    order = np.lexsort((np.maximum(found.match_a, found.match_b), -found.odds, found.pair))
    pair, ours, theirs, odds, *rest = vars(found[order]).values()
    close = odds >= _TIE_SHARE * odds[pair.searchsorted(pair)]
    tied = close & (sum_by(pair, close)[pair] > 1)
    return Sites(pair, ours, theirs, rounded(odds / (1 + sum_by(pair, odds)[pair])), tied, *rest)


def rounded(probabilities: Floats) -> Floats:
    """To the precision in which they are stored, so that equals are equal by every route."""
    return probabilities.astype(np.float32).astype(float)
