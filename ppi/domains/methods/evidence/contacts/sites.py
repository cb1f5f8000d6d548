"""Two proteins' possible interfaces: their odds, and from those their order and confidence."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ppi.domains.arrays import Aligned, Floats, Ints, ranges, sum_by
from ppi.domains.model.contacts import Basis, Sites
from ppi.domains.network.motifs import BINDERS, MATCHES

# The most odds that anything but a known contact gets. Structures cannot fit this.
_MOST_UNSEEN_ODDS = 4.0
# A site is tied with the best if it has this share of its confidence.
_TIE_SHARE = 2 / 3
_OFFER = "motif", "domain", "probability"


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


class MotifSites:
    """The matches of motifs through which given proteins could touch."""

    def __init__(self, tables: Mapping[str, pd.DataFrame], domain_count: int) -> None:
        self._matches = {name: column.to_numpy() for name, column in tables[MATCHES].items()}
        self._binders = {name: column.to_numpy() for name, column in tables[BINDERS].items()}
        self._keys = _keys(self._matches["protein"], self._matches["motif"])
        self._table, self._domain_count = tables[BINDERS], domain_count

    def between(self, first: Ints, second: Ints) -> list[SiteOdds]:
        """The matches in each of two proteins that the other may bind."""
        found = []
        for matched, binders in (first, second), (second, first):
            pair, rows = _equal(self._binders["protein"], binders)
            found.append(self._bound(matched, pair, *(self._binders[x][rows] for x in _OFFER)))
        # In a protein's pair with itself, the two directions are one.
        return [found[0], found[1][(first != second)[found[1].pair]].mirrored()]

    def with_domains(self, domains: Ints, partners: Ints) -> list[SiteOdds]:
        """The same for a new protein, which binds as the known ones with its domains do."""
        table = self._table[np.isin(self._binders["domain"], domains)]
        usual = table.groupby("motif").agg({"domain": "min", "probability": "mean"}).reset_index()
        pair = np.arange(len(partners)).repeat(len(usual))
        offers = (np.tile(usual[name], len(partners)) for name in _OFFER)
        return [self._bound(partners, pair, *offers).mirrored()]

    def _bound(self, ours: Ints, pair: Ints, motif: Ints, domain: Ints, binds: Floats) -> SiteOdds:
        """Overlapping matches that one domain binds are one site, under its likeliest class."""
        offer, match = _equal(self._keys, _keys(ours[pair], motif))
        own = {name: values[match] for name, values in self._matches.items()}
        odds = own["share"] * levelled(binds[offer].astype(float) * own["odds"])
        owner = np.unique(_keys(pair, domain)[offer], return_inverse=True)[1]
        start, end = _keys(owner, own["start"]), _keys(owner, own["end"])
        order = np.argsort(start, kind="stable")
        site = np.cumsum(start[order] > np.maximum.accumulate(np.append(-1, end[order]))[:-1]) - 1
        best = order[np.lexsort((order, -odds[order], site))][np.diff(site, prepend=-1) > 0]
        offer, none = offer[best], np.full(len(best), -1)
        sides = pair[offer], self._domain_count + motif[offer], domain[offer]
        basis = np.full(len(best), Basis.MOTIF, dtype=np.int8)
        return SiteOdds(*sides, sum_by(site, odds[order]), basis, match[best], none)


def _keys(major: Ints, minor: Ints) -> Ints:
    return (major.astype(np.int64) << 32) + minor


def _equal(keys: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """For each of the sorted keys that equals a wanted one: that one's place, and its own."""
    return ranges(keys.searchsorted(wanted), keys.searchsorted(wanted, "right"))
