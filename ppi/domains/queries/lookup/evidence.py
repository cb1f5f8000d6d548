"""A ranking with its evidence: what explains each partner, and which interactions support it."""

import functools

import numpy as np
import pandas as pd

from ppi.core.frames import Columns, frame_of
from ppi.domains.arrays import Ints, Mask, sum_by
from ppi.domains.model.contacts import BASIS_WORDS, Basis, Sites
from ppi.domains.model.prediction import Explanation
from ppi.domains.queries.lookup.findings import partner_columns
from ppi.domains.queries.lookup.gathering import gather, through
from ppi.domains.queries.lookup.index import LookupIndex, Region
from ppi.domains.queries.lookup.partners import Partners
from ppi.domains.queries.lookup.query import LookupQuery, can_predict
from ppi.domains.queries.sites import site_texts, spread

DOMAIN_PAIR, MOTIF = "domain pair", "motif"
# Of a pair's matches of motifs, the best and those with this confidence are listed.
_LEAST_MATCH = 0.01


class Evidence:
    """A term is one domain pair's part in one partner's prediction. Where the method knows about
    contacts, the terms are the possible interfaces, which divide the domains' share among them."""

    def __init__(self, index: LookupIndex, asked: LookupQuery, ranking: Partners) -> None:
        self._index, self._asked, self._ranking = index, asked, ranking
        self._terms, self.sites = _explain(index, asked, ranking), None
        self._texts, query = index.model.cached(site_texts), asked.query
        if contacts := index.model.contacts:
            self.sites = contacts.sites_with(query.domains, ranking.partners, query.protein)
            self._terms = through(self.sites, self._terms, len(ranking))
        self._own = None if query.protein is None else np.full(len(ranking), query.protein)

    def partners(self) -> Columns:
        index, ranking = self._index, self._ranking
        found = gather(index, self._own, ranking, self._terms, self.sites)
        predictable = can_predict(index.model, self._asked.query)
        columns = partner_columns(found, index.proteins, self._texts, predictable)
        if self._asked.changes and self.sites is not None:
            columns["lost"] = ranking.lost
        if (threshold := index.model.setup.threshold) is not None:
            above, unknown = ranking.probability >= threshold, np.isnan(ranking.probability)
            columns["above_threshold"] = pd.arrays.BooleanArray(above, unknown)
        return columns

    def causes(self) -> pd.DataFrame:
        """A row for each share of each partner's prediction, domain pairs first."""
        index, terms = self._index, self._terms
        rows, paired = np.full(len(terms.share), -1), self._between_domains
        find = index.model.domain_pair_ids.find
        rows[paired] = find(terms.query_domain[paired], terms.partner_domain[paired])
        of_pairs = {
            "cause": np.where(paired, DOMAIN_PAIR, MOTIF).astype(object),
            "share": terms.share,
            "domain_a": self._texts.ids[terms.query_domain],
            "domain_b": self._texts.ids[terms.partner_domain],
            "name_a": self._texts.names[terms.query_domain],
            "name_b": self._texts.names[terms.partner_domain],
            "support": index.observed.supporting(terms.query_domain, terms.partner_domain, 0)[0],
            "score": np.where(rows >= 0, index.model.fitted.column("score")[rows], np.nan),
        }
        if (sites := self.sites) is not None:
            of_pairs |= {
                "confidence": sites.confidence,
                "basis": BASIS_WORDS[sites.basis],
                "tie": sites.tied,
            }
            if self._texts.has_motifs:
                spans = np.zeros((len(sites), 2), dtype=np.int64)
                spans[~paired] = self._spans_of(sites[~paired])
                of_pairs |= {"motif_start": spans[:, 0], "motif_end": spans[:, 1]}
        other = np.array(list(terms.other.values())).reshape(len(terms.other), len(self._ranking))
        cause, partner = np.nonzero(other > 0)
        owners = np.concatenate([terms.partner, partner])
        of_pair = np.arange(len(terms.share))
        columns = {name: spread(values, of_pair, len(owners)) for name, values in of_pairs.items()}
        columns["cause"][len(of_pair) :] = np.array(list(terms.other), dtype=object)[cause]
        columns["share"][len(of_pair) :] = other[cause, partner]
        is_term = np.arange(len(owners)) < len(of_pair)
        weight = np.where(is_term, columns.get("confidence", columns["share"]), columns["share"])
        order = np.lexsort((-weight, ~is_term, owners))
        order = order[np.append(self._listed, np.ones(len(partner), dtype=bool))[order]]
        for name in columns.keys() & {"motif_start", "motif_end"}:
            columns[name] = pd.arrays.IntegerArray(columns[name], columns[name] == 0)
        columns = {"protein": index.proteins.ids[self._ranking.partners[owners]], **columns}
        return frame_of({name: values[order] for name, values in columns.items()})

    def interactions(self, limit: int) -> pd.DataFrame:
        """Up to `limit` observed interactions for each term, those of the pair's own proteins
        first. `protein_a` has `domain_a`, and `protein_b` has `domain_b`."""
        index, terms = self._index, self._terms
        parts = [np.zeros((5, 0), dtype=int)]
        for term in np.flatnonzero(self._between_domains).tolist():
            domain = int(terms.query_domain[term])
            support = index.observed.support_of(domain)
            (start,), (stop,) = support.with_domains(terms.partner_domain[term : term + 1])
            other, (holder, partner), listed = (part[..., start:stop] for part in support)
            own = np.array([self._asked.query.protein, self._ranking.partners[terms.partner[term]]])
            closeness = np.isin(holder, own).astype(int) + np.isin(partner, own)
            rows = np.array([holder, partner, np.full(len(other), domain), other, listed])
            parts.append(rows[:, np.argsort(-closeness, kind="stable")[:limit]])
        first, second, domain_a, domain_b, listed = np.hstack(parts)
        columns = _pair_columns(index, first, second, listed)
        domains = {"domain_a": index.domains.ids[domain_a], "domain_b": index.domains.ids[domain_b]}
        return frame_of(columns | domains)

    def matches(self, side: str) -> list[Region]:
        """The listed matches of motifs in the query ("a") or in its partners ("b")."""
        if (sites := self.sites) is None or not self._texts.has_motifs:
            return []
        own = sites[self._listed & ((sites.match_a if side == "a" else sites.match_b) >= 0)]
        motifs, texts = np.maximum(own.domain_a, own.domain_b), self._texts
        ends = self._spans_of(own).T.tolist()
        return list(map(Region, texts.ids[motifs], texts.names[motifs], *ends))

    def links(self) -> pd.DataFrame:
        """The known interactions among the partners."""
        observed = self._index.observed
        among = observed.among(self._ranking.partners)
        ends = observed.listed.first[among], observed.listed.second[among]
        return frame_of(_pair_columns(self._index, *ends, among))

    def shared_partners(self) -> pd.DataFrame:
        """The partners that the query shares with each of its partners, the most telling first."""
        proteins, partners = self._index.proteins, self._ranking.partners
        # A new protein shares none, and neither does a protein with itself.
        own = partners if self._own is None else self._own
        offsets, shared = self._index.observed.shared_partners(own, partners)
        return frame_of(
            {
                "protein": proteins.ids[partners.repeat(np.diff(offsets))],
                "shared": proteins.ids[shared],
                "name": proteins.names[shared],
                "known_partners": proteins.partner_counts[shared],
            }
        )

    def _spans_of(self, matched: Sites) -> Ints:
        return self._texts.spans[np.maximum(matched.match_a, matched.match_b)]

    @functools.cached_property
    def _between_domains(self) -> Mask:
        """The terms that are not a motif's."""
        sites = self.sites
        return (
            np.ones(len(self._terms.share), bool) if sites is None else sites.basis != Basis.MOTIF
        )

    @functools.cached_property
    def _listed(self) -> Mask:
        listed = self._between_domains.copy()
        if self.sites is not None:
            matched = self.sites[~listed]
            listed[~listed] = (matched.rank == 0) | (matched.confidence >= _LEAST_MATCH)
        return listed


def _pair_columns(index: LookupIndex, first: Ints, second: Ints, listed: Ints) -> Columns:
    """Observed interactions by id and name, with their strengths if the network has any."""
    proteins, strength = index.proteins, index.observed.listed.strength
    columns: Columns = {
        "protein_a": proteins.ids[first],
        "protein_b": proteins.ids[second],
        "name_a": proteins.names[first],
        "name_b": proteins.names[second],
    }
    if "strength" in index.model.fitted.tables["interactions"]:
        columns["strength"] = strength[listed]
    return columns


def _explain(index: LookupIndex, asked: LookupQuery, ranking: Partners) -> Explanation:
    """The predictor's explanation, widened to the partners that it cannot predict."""
    covered = (ranking.probability >= 0).nonzero()[0]
    if not len(covered):
        return Explanation.of_causes({})
    found = index.model.predictor.explain(asked.query, ranking.partners[covered])
    if len(covered) == len(ranking):
        return found
    other = {cause: sum_by(covered, part, len(ranking)) for cause, part in found.other.items()}
    domains = found.query_domain, found.partner_domain
    return Explanation(covered[found.partner], *domains, found.share, other)
