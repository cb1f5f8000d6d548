"""The matches of motifs through which given proteins could touch."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ppi.domains.arrays import Floats, Ints, ranges, sum_by
from ppi.domains.methods.evidence.contacts.sites import SiteOdds, levelled
from ppi.domains.model.contacts import Basis
from ppi.domains.model.motifs import BINDERS, MATCHES

_OFFER = "motif", "domain", "probability"


class MotifSites:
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
